#include "input.h"

#include "report.h"
#include "values.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static bool visit_frames(source *frames, const char *name, const options *chosen,
                         frame_visitor visit, void *user, failure *why)
{
    input_frame item = {.name = name};
    while (!item.data.is_last) {
        if (!frames->next(frames, &item.data, why)) return FAIL_AT(why, "%s", name);
        if (chosen->has_frame && item.data.index == chosen->frame) {
            item.data.is_last = true;
            return visit(user, &item, why);
        }
        if (!chosen->has_frame && !visit(user, &item, why)) return false;
    }
    return !chosen->has_frame ||
           FAIL(why,
                "%s: there is no frame %" PRIu64 ": frames count from 0, and the last is %" PRIu64,
                name, chosen->frame, item.data.index);
}

static void report_warnings(const source *frames, const char *name)
{
    for (size_t kind = 0; kind < WARNING_KINDS; kind++) {
        if (!*frames->warnings[kind]) continue;
        failure doubt;
        failure_set(&doubt, STATUS_OK, "warning: %s: %s", name, frames->warnings[kind]);
        report_failure(&doubt);
    }
}

bool input_visit_file(const options *chosen, frame_visitor visit, void *user, failure *why)
{
    if (!chosen->operand) return FAIL(why, "name a file to read, or - for standard input");
    bool is_stdin = strcmp(chosen->operand, "-") == 0;
    const char *name = is_stdin ? "standard input" : chosen->operand;
    FILE *stream = is_stdin ? stdin : fopen(name, "rb");
    if (!stream) return FAIL(why, "%s: %s", name, strerror(errno));

    progress_show("reading");
    source *frames = source_open(stream, &chosen->read, why);
    if (frames) report_warnings(frames, name);
    bool ok =
        frames ? visit_frames(frames, name, chosen, visit, user, why) : FAIL_AT(why, "%s", name);
    if (frames) frames->destroy(frames);
    if (!is_stdin) fclose(stream);
    return ok;
}

static bool visit_scene(const scene *kind, uint64_t count, uint64_t seed, frame_visitor visit,
                        void *user, failure *why)
{
    progress_show("generating %s", kind->name);
    float *rows = scene_generate(kind, count, seed);
    if (!rows) return FAIL_NO_MEMORY(why);
    input_frame item = {kind->name, {.is_last = true, .shapes = scene_shapes(kind, rows, count)}};
    bool ok = visit(user, &item, why);
    free(rows);
    return ok;
}

bool input_visit(const options *chosen, frame_visitor visit, void *user, failure *why)
{
    if (chosen->operand && (chosen->given & (GROUP_SCENE | GROUP_SIZE)))
        return FAIL(why, "give the file '%s' or --scene, --n and --seed, not both",
                    chosen->operand);
    if (chosen->operand) return input_visit_file(chosen, visit, user, why);
    if (chosen->given & GROUP_INPUT)
        return FAIL(why, "options such as --radius and --dims describe a file, and none is named");

    options plan = *chosen;
    if (!plan.scene_count && !value_scenes("all", &plan, why)) return false;
    if (!plan.sizes.length && !value_sizes("1M", &plan, why)) return false;
    for (size_t s = 0; s < plan.scene_count; s++)
        for (size_t n = 0; n < plan.sizes.length; n++)
            if (!visit_scene(plan.scenes[s], plan.sizes.items[n], plan.seed, visit, user, why))
                return false;
    return true;
}

span input_rows(const npr_shapes *shapes)
{
    const npr_view *first = shapes->min[0].data ? shapes->min : shapes->centres;
    return (span){first->data, shapes->count * first->stride};
}

const char *input_noun(const input_frame *item, uint64_t count)
{
    const npr_shapes *shapes = &item->data.shapes;
    bool flat = shapes->dims == 2;
    if (shapes->min[0].data)
        return flat ? by_count(count, "rectangle", "rectangles") : by_count(count, "box", "boxes");
    return flat ? by_count(count, "circle", "circles") : by_count(count, "sphere", "spheres");
}
