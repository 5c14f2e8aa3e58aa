/* Answers are the pairs (query, entity), so `pairs` finds and writes them once the options are
 * known to make sense. */
#include "commands.h"

static bool check_options(const options *chosen, failure *why)
{
    const query_options *query = &chosen->query;
    const npr_query_kind kind = query->kind;
    if (query->nearest && kind != NPR_QUERY_NEAREST)
        return query->file ? FAIL(why, "--nearest takes --points, not --%s", query->option)
                           : FAIL(why, "--nearest needs --points Q, the file of points");
    if (!query->file)
        return FAIL(why, "give the queries: --in-spheres Q, --in-boxes Q, --nearest K --points Q, "
                         "--rays Q or --frusta Q");
    if (kind == NPR_QUERY_NEAREST && !query->nearest)
        return FAIL(why, "--points needs --nearest K, the number of centres to find");
    if (query->first_hit && kind != NPR_QUERY_RAY) return FAIL(why, "--first-hit is for --rays");
    if (query->has_within && kind != NPR_QUERY_NEAREST && kind != NPR_QUERY_SPHERE)
        return FAIL(why, "--within is for --nearest and --in-spheres");
    if ((query->has_depth || query->column_major) && kind != NPR_QUERY_FRUSTUM)
        return FAIL(why, "--depth and --column-major are for --frusta");
    if (chosen->images == NPR_IMAGES_ALL && (kind != NPR_QUERY_SPHERE || chosen->read.boxes))
        return FAIL(why, "--images all is for --in-spheres among spheres, not for --%s",
                    kind == NPR_QUERY_SPHERE ? "boxes" : query->option);
    if (chosen->shifts && chosen->images != NPR_IMAGES_ALL)
        return FAIL(why, "queries have --shifts only with --images all");
    if (chosen->distances && (kind == NPR_QUERY_BOX || kind == NPR_QUERY_FRUSTUM))
        return FAIL(why, "--%s has no --distances", query->option);
    return true;
}

bool command_query(const options *chosen, failure *why)
{
    options plan = *chosen;
    plan.sorted |= plan.output != NULL;
    /* Any other method would build its own index beside the tree that answers. */
    if (plan.set.method == NPR_METHOD_AUTO) plan.set.method = NPR_METHOD_TREE;
    return check_options(&plan, why) && command_pairs(&plan, why);
}
