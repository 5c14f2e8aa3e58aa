#include "options.h"

#include "values.h"
#include "write/output.h"

#include <getopt.h>
#include <string.h>
#include <strings.h>

typedef enum option_id {
    OPTION_IN_SPHERES,
    OPTION_IN_BOXES,
    OPTION_NEAREST,
    OPTION_POINTS,
    OPTION_RAYS,
    OPTION_FIRST_HIT,
    OPTION_FRUSTA,
    OPTION_WITHIN,
    OPTION_EXCLUDE_SELF,
    OPTION_DEPTH,
    OPTION_COLUMN_MAJOR,
    OPTION_QUERY_COLUMNS,
    OPTION_RADIUS,
    OPTION_CUTOFF,
    OPTION_BOXES,
    OPTION_DIMS,
    OPTION_COLUMNS,
    OPTION_FRAME,
    OPTION_SKIP_INVALID,
    OPTION_AGAINST,
    OPTION_PERIODIC,
    OPTION_IMAGES,
    OPTION_REACH,
    OPTION_FLOAT64,
    OPTION_MARGIN,
    OPTION_EVENTS,
    OPTION_SCENE,
    OPTION_N,
    OPTION_SEED,
    OPTION_FRAMES,
    OPTION_SWEEP,
    OPTION_RESIDENT,
    OPTION_ASYNC,
    OPTION_TRANSFERS,
    OPTION_CORES,
    OPTION_MOVE,
    OPTION_DRIFT,
    OPTION_LISTS,
    OPTION_COUNT,
    OPTION_SORTED,
    OPTION_SHIFTS,
    OPTION_DISTANCES,
    OPTION_OUTPUT,
    OPTION_PLOT,
    OPTION_JSON,
    OPTION_BACKEND,
    OPTION_DEVICE,
    OPTION_KERNELS,
    OPTION_SIMD,
    OPTION_THREADS,
    OPTION_METHOD,
    OPTION_MEMORY_LIMIT,
    OPTION_TUNING,
    OPTION_CACHE,
    OPTION_HELP
} option_id;

static const struct {
    const char *name;
    const char *value; /* Empty for a flag. */
    unsigned groups;
    const char *help;
} OPTIONS[] = {
    [OPTION_IN_SPHERES] = {"in-spheres", "Q", GROUP_QUERY,
                           "what overlaps each row of Q: centre, radius"},
    [OPTION_IN_BOXES] = {"in-boxes", "Q", GROUP_QUERY,
                         "what overlaps each row: min corner, max corner"},
    [OPTION_NEAREST] = {"nearest", "K", GROUP_QUERY, "the K nearest centres to each of --points"},
    [OPTION_POINTS] = {"points", "Q", GROUP_QUERY, "the points for --nearest"},
    [OPTION_RAYS] = {"rays", "Q", GROUP_QUERY,
                     "what each row hits: origin, direction[, greatest t]"},
    [OPTION_FIRST_HIT] = {"first-hit", "", GROUP_QUERY, "only what each ray hits first"},
    [OPTION_FRUSTA] = {"frusta", "Q", GROUP_QUERY, "what each 4x4 view-projection matrix can see"},
    [OPTION_WITHIN] = {"within", "R", GROUP_QUERY,
                       "how far --nearest looks, or all --in-spheres reach"},
    [OPTION_EXCLUDE_SELF] = {"exclude-self", "", GROUP_QUERY, "query i does not find entity i"},
    [OPTION_DEPTH] = {"depth", "-1..1|0..1", GROUP_QUERY,
                      "as in OpenGL (default), or Direct3D and Vulkan"},
    [OPTION_COLUMN_MAJOR] = {"column-major", "", GROUP_QUERY,
                             "matrices are written column by column"},
    [OPTION_QUERY_COLUMNS] = {"query-columns", "A,B,...", GROUP_QUERY,
                              "--columns for Q, also with dx dy dz tmax, or m"},
    [OPTION_RADIUS] = {"radius", "R", GROUP_INPUT, "one radius for all"},
    [OPTION_CUTOFF] = {"cutoff", "D", GROUP_INPUT, "pair centres up to D apart"},
    [OPTION_BOXES] = {"boxes", "", GROUP_INPUT, "rows are the min corner, then the max corner"},
    [OPTION_DIMS] = {"dims", "2|3", GROUP_INPUT, "with 2, a z column is ignored"},
    [OPTION_COLUMNS] = {"columns", "A,B,...", GROUP_INPUT,
                        "name each column: x y z r d id frame, or - to skip"},
    [OPTION_FRAME] = {"frame", "K", GROUP_INPUT, "only the K-th frame, from 0"},
    [OPTION_SKIP_INVALID] = {"skip-invalid", "", GROUP_INPUT,
                             "leave invalid entities out and count them"},
    [OPTION_AGAINST] = {"against", "FILE2", GROUP_PAIRING,
                        "only pairs of i in FILE and j in FILE2"},
    [OPTION_PERIODIC] = {"periodic", "LX,LY[,LZ]", GROUP_WORLD,
                         "periods (0 is open), none, or box for the input's own"},
    [OPTION_IMAGES] = {"images", "nearest|all", GROUP_IMAGES,
                       "all: a pair, and its shift, for each image in reach"},
    [OPTION_REACH] = {"reach", "sum|max", GROUP_REACH, "pair within ra + rb, or within the larger"},
    [OPTION_FLOAT64] = {"float64", "", GROUP_WORLD, "widen a float32 scene or file"},
    [OPTION_MARGIN] = {"margin", "M", GROUP_PAIRING,
                       "keep pairs within M of touching for later frames"},
    [OPTION_EVENTS] = {"events", "", GROUP_PAIRING,
                       "also the pairs that began and ended, matched by id"},
    [OPTION_SCENE] = {"scene", "NAME,...", GROUP_SCENE,
                      "built-in scenes in place of a file, or all"},
    [OPTION_N] = {"n", "N", GROUP_SIZE, "entities in a scene: 5000, 10k,1M or 1k..max"},
    [OPTION_SEED] = {"seed", "S", GROUP_SIZE, "the scene's seed (default 0)"},
    [OPTION_FRAMES] = {"frames", "K", GROUP_FRAMES, "frames to time after the warm-up (default 5)"},
    [OPTION_SWEEP] = {"sweep", "", GROUP_TIMING,
                      "every size, transfer, core and thread count, and brute force"},
    [OPTION_RESIDENT] = {"resident", "", GROUP_TIMING,
                         "time from a device buffer to a device buffer"},
    [OPTION_ASYNC] = {"async", "", GROUP_TIMING, "submit and poll, and time the calling thread"},
    [OPTION_TRANSFERS] = {"transfers", "with,without", GROUP_TIMING,
                          "either or both; without is --resident"},
    [OPTION_CORES] = {"cores", "N,...|all", GROUP_TIMING, "run a CPU device on this many cores"},
    [OPTION_MOVE] = {"move", "D", GROUP_TIMING, "move each entity by D a frame, out and back"},
    [OPTION_DRIFT] = {"drift", "D", GROUP_TIMING, "move each entity by D a frame, ever further"},
    [OPTION_LISTS] = {"lists", "half|full", GROUP_TIMING, "find neighbour lists in place of pairs"},
    [OPTION_COUNT] = {"count", "", GROUP_COUNT, "count the pairs without storing them"},
    [OPTION_SORTED] = {"sorted", "", GROUP_SORTED, "order the pairs by i, then j"},
    [OPTION_SHIFTS] = {"shifts", "", GROUP_SHIFTS, "add the periodic image of j to the CSV"},
    [OPTION_DISTANCES] = {"distances", "", GROUP_DISTANCES,
                          "also find each pair's distance, or a ray's t"},
    [OPTION_OUTPUT] = {"output", "FILE", GROUP_OUTPUT,
                       "(or -o) write FILE.npy, or CSV; - is stdout"},
    [OPTION_PLOT] = {"plot", "FILE", GROUP_PLOT, "draw FILE.png or FILE.svg with gnuplot"},
    [OPTION_JSON] = {"json", "", GROUP_JSON, "one JSON object a line, in place of the summary"},
    [OPTION_BACKEND] = {"backend", "NAME", GROUP_ENGINE | GROUP_BACKEND,
                        "cpu (the C path), opencl, cuda, or auto: an OpenCL GPU, else cpu"},
    [OPTION_DEVICE] = {"device", "N|TEXT", GROUP_ENGINE,
                       "by index or name: OpenCL's, or with --backend cuda CUDA's"},
    [OPTION_KERNELS] = {"kernels", "auto|gpu|cpu", GROUP_ENGINE, "the OpenCL kernel profile"},
    [OPTION_SIMD] = {"simd", "VARIANT", GROUP_ENGINE,
                     "the C path's: auto, avx512, avx2 or portable"},
    [OPTION_THREADS] = {"threads", "N|all", GROUP_ENGINE,
                        "the C path's threads; nearpairs bench takes a list"},
    [OPTION_METHOD] = {"method", "METHOD", GROUP_ENGINE,
                       "auto, grid, tree, sweep (C path only) or brute"},
    [OPTION_MEMORY_LIMIT] = {"memory-limit", "BYTES", GROUP_ENGINE,
                             "the most that the search holds, such as 500M or 2G"},
    [OPTION_TUNING] = {"tuning", "NAME=VALUE,...", GROUP_ENGINE,
                       "override the tuning; nearpairs bench takes NAME=A,B,..."},
    [OPTION_CACHE] = {"cache", "FOLDER|off", GROUP_ENGINE,
                      "where a device's built programs are kept"},
    [OPTION_HELP] = {"help", "", GROUP_HELP, "(or -h) show this"},
};

static bool set_radius(const char *text, bool is_cutoff, options *out, failure *why)
{
    if (out->read.has_radius) return FAIL(why, "give one --radius or one --cutoff");
    out->has_cutoff = is_cutoff;
    out->read.has_radius = true;
    return value_length(text, &out->read.radius, why);
}

static bool set_cache(const char *text, options *out, failure *why)
{
    if (!*text) return FAIL(why, "give a folder, or off");
    out->context.cache_folder = text;
    out->context.no_cache = strcmp(text, "off") == 0;
    return true;
}

static bool add_tuning(const char *text, options *out, failure *why)
{
    if (out->tuning_count == MAX_LIST) return FAIL(why, "a list holds at most %d", MAX_LIST);
    out->context.tuning = out->tunings[out->tuning_count++] = text;
    return true;
}

static bool add_threads(const char *list, options *out, failure *why)
{
    if (!value_threads(list, out, why)) return false;
    out->context.threads = (uint32_t)out->threads.items[0];
    return true;
}

static bool set_queries(option_id id, npr_query_kind kind, const char *file, query_options *out,
                        failure *why)
{
    if (out->file)
        return FAIL(why, "a run takes one file of queries, and --%s has named it", out->option);
    out->file = file;
    out->option = OPTIONS[id].name;
    out->kind = kind;
    return true;
}

/* The options whose value is one of a few words. */
static bool apply_choice(option_id id, const char *text, options *out, failure *why)
{
    static const char *const DIMS_NAMES[] = {"2", "3", NULL};
    static const char *const DEPTH_NAMES[] = {"-1..1", "0..1", NULL};
    const char *const *names[] = {
        [OPTION_DEPTH] = DEPTH_NAMES,     [OPTION_DIMS] = DIMS_NAMES,
        [OPTION_REACH] = REACH_NAMES,     [OPTION_LISTS] = LISTS_NAMES,
        [OPTION_BACKEND] = BACKEND_NAMES, [OPTION_KERNELS] = KERNELS_NAMES,
        [OPTION_SIMD] = SIMD_NAMES,       [OPTION_IMAGES] = IMAGES_NAMES};
    unsigned choice = 0;
    if (!value_choice(text, names[id], &choice, why)) return false;
    if (id == OPTION_DIMS) out->read.dims = 2 + choice;
    if (id == OPTION_IMAGES) out->images = (npr_images)choice;
    if (id == OPTION_REACH) out->reach = (npr_reach)choice;
    if (id == OPTION_LISTS) out->lists = (npr_lists)choice;
    if (id == OPTION_BACKEND) out->context.backend = (npr_backend)choice;
    if (id == OPTION_KERNELS) out->context.kernels = (npr_kernels)choice;
    if (id == OPTION_SIMD) out->context.simd = (npr_simd)choice;
    if (id == OPTION_DEPTH) out->query.depth = (npr_depth)choice;
    out->query.has_depth |= id == OPTION_DEPTH;
    out->has_backend |= id == OPTION_BACKEND;
    return true;
}

static bool apply(option_id id, const char *text, options *out, failure *why)
{
    static const char *const TRANSFERS_NAMES[] = {"with", "without", NULL};
    // clang-format off
    switch (id) {
    case OPTION_IN_SPHERES:   return set_queries(id, NPR_QUERY_SPHERE, text, &out->query, why);
    case OPTION_IN_BOXES:     return set_queries(id, NPR_QUERY_BOX, text, &out->query, why);
    case OPTION_POINTS:       return set_queries(id, NPR_QUERY_NEAREST, text, &out->query, why);
    case OPTION_RAYS:         return set_queries(id, NPR_QUERY_RAY, text, &out->query, why);
    case OPTION_FRUSTA:       return set_queries(id, NPR_QUERY_FRUSTUM, text, &out->query, why);
    case OPTION_NEAREST:      return value_count(text, 1, UINT32_MAX, &out->query.nearest, why);
    case OPTION_RADIUS:       return set_radius(text, false, out, why);
    case OPTION_CUTOFF:       return set_radius(text, true, out, why);
    case OPTION_SCENE:        return value_scenes(text, out, why);
    case OPTION_N:            return value_sizes(text, out, why);
    case OPTION_SEED:         return value_count(text, 0, UINT64_MAX, &out->seed, why);
    case OPTION_FRAMES:       return value_count(text, 1, 1000000, &out->timed_frames, why);
    case OPTION_MEMORY_LIMIT: return value_bytes(text, &out->context.memory_limit, why);
    case OPTION_TRANSFERS:    return value_choices(text, TRANSFERS_NAMES, &out->transfers, why);
    case OPTION_CORES:        return value_cores(text, out, why);
    case OPTION_THREADS:      return add_threads(text, out, why);
    case OPTION_MOVE:         return value_length(text, &out->move, why);
    case OPTION_DRIFT:        return value_length(text, &out->drift, why);
    case OPTION_MARGIN:       return value_length(text, &out->set.margin, why);
    case OPTION_PERIODIC:     return value_periodic(text, out, why);
    case OPTION_TUNING:       return add_tuning(text, out, why);
    case OPTION_CACHE:        return set_cache(text, out, why);
    case OPTION_BOXES:        out->read.boxes = true; break;
    case OPTION_COLUMNS:      out->read.columns = text; break;
    case OPTION_SKIP_INVALID: out->set.skip_invalid = out->read.allow_missing = true; break;
    case OPTION_AGAINST:      out->against = text; break;
    case OPTION_EVENTS:       out->events = true; break;
    case OPTION_ASYNC:        out->async = true; break;
    case OPTION_COUNT:        out->count_only = true; break;
    case OPTION_SORTED:       out->sorted = true; break;
    case OPTION_SHIFTS:       out->shifts = true; break;
    case OPTION_DISTANCES:    out->distances = true; break;
    case OPTION_FLOAT64:      out->float64 = true; break;
    case OPTION_OUTPUT:       out->output = text; break;
    case OPTION_JSON:         out->json = true; break;
    case OPTION_DEVICE:       out->context.device = text; break;
    case OPTION_PLOT:         out->plot = text; break;
    case OPTION_SWEEP:        out->sweep = true; break;
    case OPTION_RESIDENT:     out->transfers |= 1U << TRANSFERS_WITHOUT; break;
    case OPTION_FIRST_HIT:    out->query.first_hit = true; break;
    case OPTION_EXCLUDE_SELF: out->query.exclude_self = true; break;
    case OPTION_COLUMN_MAJOR: out->query.column_major = true; break;
    case OPTION_QUERY_COLUMNS: out->query.columns = text; break;
    case OPTION_HELP:         break;
    // clang-format on
    case OPTION_FRAME:
        out->has_frame = true;
        return value_count(text, 0, UINT32_MAX, &out->frame, why);
    case OPTION_WITHIN:
        out->query.has_within = true;
        return value_length(text, &out->query.within, why);
    case OPTION_DEPTH:
    case OPTION_DIMS:
    case OPTION_IMAGES:
    case OPTION_REACH:
    case OPTION_LISTS:
    case OPTION_BACKEND:
    case OPTION_KERNELS:
    case OPTION_SIMD:
        return apply_choice(id, text, out, why);
    case OPTION_METHOD:
        if (!value_choices(text, METHOD_NAMES, &out->methods, why)) return false;
        out->set.method = (npr_method)(ffs((int)out->methods) - 1);
        break;
    }
    return true;
}

static bool check_combinations(const options *chosen, unsigned groups, failure *why)
{
    bool has_lists = chosen->tuning_count > 1 || chosen->threads.length > 1 ||
                     (chosen->methods & (chosen->methods - 1));
    if (has_lists && !(groups & GROUP_TIMING))
        return FAIL(why, "only 'nearpairs bench' takes several methods, thread counts or tunings");
    if (chosen->read.boxes && chosen->read.has_radius)
        return FAIL(why, "--boxes have no --radius or --cutoff");
    bool measures_pairs = chosen->distances && !(groups & GROUP_QUERY);
    if (chosen->read.boxes && (chosen->reach == NPR_REACH_MAX || measures_pairs))
        return FAIL(why, "--reach max and --distances are for spheres, not --boxes");
    if (chosen->images == NPR_IMAGES_ALL && chosen->events)
        return FAIL(why, "--events knows a pair by its two ids, which --images all repeats");
    bool shifts_need_csv = chosen->shifts && !(chosen->images == NPR_IMAGES_ALL && chosen->output);
    if ((shifts_need_csv || chosen->distances) && !(groups & GROUP_TIMING) &&
        (!chosen->output || has_extension(chosen->output, ".npy")))
        return FAIL(why, "%s are columns of CSV: give -o OUT.csv or -o -",
                    shifts_need_csv ? "--shifts" : "--distances");
    if (chosen->count_only && (chosen->lists || chosen->distances))
        return FAIL(why, "--count stores no pairs, so it makes no %s",
                    chosen->lists ? "--lists" : "--distances");
    if (chosen->move > 0 && chosen->drift > 0) return FAIL(why, "give --move or --drift, not both");
    if (chosen->count_only && chosen->output && !(groups & GROUP_TIMING))
        return FAIL(why, "--count stores no pairs, so -o has nothing to write");
    if (chosen->context.device && chosen->context.backend == NPR_BACKEND_CPU)
        return FAIL(why,
                    "--device names an OpenCL or CUDA device, but --backend cpu is the C path");
    return true;
}

/* getopt_long returns an option's letter, or its id plus this. */
enum { FIRST_CODE = 256 };

static bool take_option(const char *program, int code, char **argv, unsigned groups, options *out,
                        failure *why)
{
    if (code == ':') return FAIL(why, "%s needs a value", argv[optind - 1]);
    if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
        return FAIL(why, "unknown option -%c; see '%s %s --help'", optopt, program, argv[0]);
    if (code == '?')
        return FAIL(why, "unknown option %s; see '%s %s --help'", argv[optind - 1], program,
                    argv[0]);
    option_id id = (option_id)(code - FIRST_CODE);
    if (code < FIRST_CODE) id = code == 'o' ? OPTION_OUTPUT : OPTION_HELP;
    if (!(OPTIONS[id].groups & groups))
        return FAIL(why, "'%s' does not take --%s", argv[0], OPTIONS[id].name);
    out->given |= OPTIONS[id].groups;
    return apply(id, optarg, out, why) || FAIL_AT(why, "--%s", OPTIONS[id].name);
}

bool options_parse(const char *program, int argc, char **argv, unsigned groups, options *out,
                   failure *why)
{
    struct option known[COUNT_OF(OPTIONS) + 1] = {0};
    for (size_t id = 0; id < COUNT_OF(OPTIONS); id++)
        known[id] =
            (struct option){OPTIONS[id].name, *OPTIONS[id].value ? required_argument : no_argument,
                            NULL, FIRST_CODE + (int)id};
    *out = (options){
        .context.size = sizeof out->context, .set.size = sizeof out->set, .timed_frames = 5};
    out->auto_threads = groups & GROUP_ALL_CORES ? npr_host_cores() : 1;
    for (int code; (code = getopt_long(argc, argv, ":ho:", known, NULL)) != -1;)
        if (!take_option(program, code, argv, groups | GROUP_HELP, out, why)) return false;
    if (argc - optind > 1) return FAIL(why, "unexpected argument '%s'", argv[optind + 1]);
    out->operand = argv[optind];
    if (out->has_cutoff && out->reach == NPR_REACH_SUM) out->read.radius /= 2;
    /* Only its shift tells one image from another. */
    out->shifts |= out->images == NPR_IMAGES_ALL && out->output && (groups & GROUP_SHIFTS);
    return check_combinations(out, groups, why);
}

void options_print_help(unsigned groups)
{
    enum { HELP_COLUMN = 29 };
    for (size_t id = 0; id < COUNT_OF(OPTIONS); id++) {
        if (!(OPTIONS[id].groups & (groups | GROUP_HELP))) continue;
        int used = printf("  --%s %s", OPTIONS[id].name, OPTIONS[id].value);
        printf("%*s%s\n", HELP_COLUMN - used, "", OPTIONS[id].help);
    }
}
