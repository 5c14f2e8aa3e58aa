#include "input.h"

#include "id_table.h"
#include "progress.h"
#include "queries.h"
#include "report.h"
#include "values.h"
#include "world.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A file at one of its frames. A zeroed one is safe to close. */
typedef struct input_file {
    byte_stream bytes;
    source *frames;
    id_table ids;
    double *widened;
    bool warned_of_box, warned_of_rows;
    uint64_t matched_frames, matched_rows; /* With --events: those so far that are not empty. */
    input_frame item;
} input_file;

static void warn(const input_file *file, const char *text)
{
    failure doubt;
    failure_set(&doubt, STATUS_OK, "warning: %s: %s", file->item.name, text);
    report_failure(&doubt);
}

static void show_reading(const byte_stream *in)
{
    if (in->file_bytes)
        progress_show("reading: %.0f%%", 100 * stream_share_read(in));
    else
        progress_show("reading: %s MB", grouped(in->bytes_read / 1000000).text);
}

static bool open_file(input_file *file, const char *path, const read_options *how, failure *why)
{
    const char *name = file->item.name = strcmp(path, "-") == 0 ? "standard input" : path;
    progress_show("reading");
    if (!stream_open_path(&file->bytes, path, why)) return FAIL_AT(why, "%s", name);
    file->bytes.on_block = show_reading;
    file->frames = source_open(&file->bytes, path, how, why);
    if (!file->frames) return FAIL_AT(why, "%s", name);
    if (*file->frames->warning) warn(file, file->frames->warning);
    return true;
}

static void close_file(input_file *file)
{
    id_table_free(&file->ids);
    free(file->widened);
    if (file->frames) file->frames->destroy(file->frames);
    stream_close(&file->bytes);
}

static bool advance(input_file *file, bool is_wanted, failure *why)
{
    input_frame *item = &file->item;
    if (!file->frames->next(file->frames, is_wanted, &item->data, why))
        return FAIL_AT(why, "%s", item->name);
    if (file->bytes.may_be_cut)
        warn(file, "the last line has no end, so its last number may have been cut short");
    item->is_only_frame = item->data.is_last && item->data.index == 0;
    return true;
}

static bool check_match(const input_frame *first, const input_frame *second, failure *why)
{
    const char *rule = first->against
                           ? "--against takes one frame, or the same frames as the first file"
                           : "queries have one frame, or the same frames as the entities";
    const frame *a = &first->data;
    const frame *b = &second->data;
    if (second->is_only_frame) return true;
    if (a->is_last != b->is_last)
        return FAIL(why, "%s has %" PRIu64 " %s, but %s has more: %s",
                    (a->is_last ? first : second)->name, a->index + 1,
                    by_count(a->index + 1, "frame", "frames"), (a->is_last ? second : first)->name,
                    rule);
    return strcmp(a->label, b->label) == 0 ||
           FAIL(why, "frame %" PRIu64 " is labelled %s in %s, but %s in %s: %s", a->index, a->label,
                first->name, b->label, second->name, rule);
}

/* A second file of one frame stays at that frame, so its first is always wanted. */
static bool advance_both(input_file *first, input_file *second, bool is_wanted, failure *why)
{
    if (!advance(first, is_wanted, why)) return false;
    if (!second->frames || second->item.is_only_frame) return true;
    return advance(second, is_wanted || first->item.data.index == 0, why) &&
           check_match(&first->item, &second->item, why);
}

/* Events are wrong if rows stand for ids while entities come and go, or if the ids are those of
 * sightings and not of entities. */
static void doubt_matching(input_file *file)
{
    const frame *data = &file->item.data;
    const uint64_t rows = data->shapes.count;
    if (!data->id_text && !file->warned_of_rows && rows &&
        file->matched_rows != file->matched_frames * rows) {
        warn(file, "there is no id column, so --events matches entities by row, but the number of "
                   "rows changes: name the id with --columns, such as --columns id,frame,x,y");
        file->warned_of_rows = true;
    }
    file->matched_frames += rows > 0;
    file->matched_rows += rows;
    if (data->id_text && data->is_last && file->matched_frames > 1 &&
        file->ids.count == file->matched_rows)
        warn(file, "no id is in two frames, so no pair stays: if another column follows the "
                   "entities, name it as the id with --columns");
}

static bool number_ids(input_file *file, failure *why)
{
    if (file->item.data.shapes.ids.data) return true;
    bool ok = id_table_number(&file->ids, &file->item.data, why);
    file->item.id_texts = file->ids.texts;
    if (ok) doubt_matching(file);
    return ok;
}

static bool prepare(input_file *file, const options *chosen, bool widen, failure *why)
{
    frame *data = &file->item.data;
    const bool lacks_an_edge = box_lacks_an_edge(&data->box, (int)data->shapes.dims);
    if ((data->box.lacks_flags || lacks_an_edge) && chosen->periodic == PERIODIC_AS_FILE &&
        !file->warned_of_box) {
        warn(file, lacks_an_edge ? "a periodic edge has no length, so it is taken to be open: give "
                                   "--periodic LX,LY,LZ"
                                 : "the box has no boundary flags, so it is taken to be open: give "
                                   "--periodic box or --periodic none");
        file->warned_of_box = true;
    }
    data->shapes.reach = chosen->reach;
    data->shapes.images = chosen->images;
    return (!widen || shapes_widen(&data->shapes, &chosen->read.radius, &file->widened, why)) &&
           (!chosen->events || number_ids(file, why));
}

/* The world is that of the entities alone. */
static bool prepare_with_queries(input_file *entities, input_file *queries, const options *chosen,
                                 failure *why)
{
    frame *data = &entities->item.data;
    npr_shapes *rows = &queries->item.data.shapes;
    bool widen = chosen->float64 || data->shapes.type != rows->type;
    return prepare(entities, chosen, widen, why) &&
           (!widen || shapes_widen(rows, &chosen->read.radius, &queries->widened, why)) &&
           (world_apply(chosen, data, NULL, why) ||
            FAIL_AT(why, "%s: frame %" PRIu64, entities->item.name, data->index));
}

/* Gives the frames what the options ask for, and the same type and periods. */
static bool prepare_both(input_file *first, input_file *second, const options *chosen, failure *why)
{
    if (first->item.queries) return prepare_with_queries(first, second, chosen, why);
    frame *a = &first->item.data;
    frame *b = second->frames ? &second->item.data : NULL;
    if (b && a->shapes.dims != b->shapes.dims)
        return FAIL(why, "%s is %" PRIu32 "D, but %s is %" PRIu32 "D; --dims 2 ignores z",
                    first->item.name, a->shapes.dims, second->item.name, b->shapes.dims);
    bool widen = chosen->float64 || (b && a->shapes.type != b->shapes.type);
    if (!prepare(first, chosen, widen, why) || (b && !prepare(second, chosen, widen, why)))
        return false;
    return world_apply(chosen, a, b, why) ||
           FAIL_AT(why, "%s: frame %" PRIu64, first->item.name, a->index);
}

static bool visit_frames(input_file *first, input_file *second, const options *chosen,
                         frame_visitor visit, void *user, failure *why)
{
    frame *data = &first->item.data;
    for (uint64_t index = 0; !data->is_last; index++) {
        bool is_wanted = !chosen->has_frame || index == chosen->frame;
        if (!advance_both(first, second, is_wanted, why)) return false;
        if (!is_wanted) continue;
        data->is_last |= chosen->has_frame;
        if (!prepare_both(first, second, chosen, why) || !visit(user, &first->item, why))
            return false;
    }
    return !chosen->has_frame || data->index == chosen->frame ||
           FAIL(why,
                "%s: there is no frame %" PRIu64 ": frames count from 0, and the last is %" PRIu64,
                first->item.name, chosen->frame, data->index);
}

bool input_visit_file(const options *chosen, frame_visitor visit, void *user, failure *why)
{
    if (!chosen->operand) return FAIL(why, "name a file to read, or - for standard input");
    const char *queries = chosen->query.file;
    const char *second_path = queries ? queries : chosen->against;
    if (second_path && strcmp(chosen->operand, "-") == 0 && strcmp(second_path, "-") == 0)
        return FAIL(why, "only one of the two files can be standard input");
    input_file second = {0};
    input_file first = {.item = {.against = chosen->against ? &second.item : NULL,
                                 .queries = queries ? &second.item : NULL}};
    read_options second_how = queries ? queries_read_options(chosen) : chosen->read;
    bool ok = open_file(&first, chosen->operand, &chosen->read, why) &&
              (!second_path || open_file(&second, second_path, &second_how, why)) &&
              visit_frames(&first, &second, chosen, visit, user, why);
    close_file(&first);
    close_file(&second);
    return ok;
}

static bool visit_scene(const scene *kind, uint64_t count, const options *chosen,
                        frame_visitor visit, void *user, failure *why)
{
    progress_show("generating %s", kind->name);
    double side = 0;
    uint64_t first = slice_start(chosen->read.piece, 0, count);
    uint64_t end = slice_start(chosen->read.piece, 1, count);
    float *rows = scene_generate_slice(kind, count, chosen->seed, first, end, &side);
    if (!rows) return FAIL_NO_MEMORY(why);
    input_file made = {
        .item = {.name = kind->name,
                 .data = {.is_last = true, .shapes = scene_shapes(kind, rows, end - first)}}};
    for (size_t axis = 0; axis < kind->dims; axis++) made.item.data.box.edges[axis][axis] = side;
    bool ok = prepare_both(&made, &(input_file){0}, chosen, why) && visit(user, &made.item, why);
    close_file(&made);
    free(rows);
    return ok;
}

bool input_visit(const options *chosen, frame_visitor visit, void *user, failure *why)
{
    if (chosen->operand && (chosen->given & (GROUP_SCENE | GROUP_SIZE)))
        return FAIL(why, "give the file '%s' or --scene, --n and --seed, not both",
                    chosen->operand);
    if (chosen->operand) return input_visit_file(chosen, visit, user, why);
    if (chosen->given & GROUP_INPUT || chosen->against)
        return FAIL(why, "options such as --radius and --dims describe a file, and none is named");

    options plan = *chosen;
    if (!plan.scene_count && !value_scenes("all", &plan, why)) return false;
    if (!plan.sizes.length && !value_sizes("1M", &plan, why)) return false;
    for (size_t s = 0; s < plan.scene_count; s++)
        for (size_t n = 0; n < plan.sizes.length; n++)
            if (!visit_scene(plan.scenes[s], plan.sizes.items[n], chosen, visit, user, why))
                return false;
    return true;
}

const char *input_noun(const input_frame *item, uint64_t count)
{
    const npr_shapes *shapes = &item->data.shapes;
    bool flat = shapes->dims == 2;
    if (shapes->min[0].data)
        return flat ? by_count(count, "rectangle", "rectangles") : by_count(count, "box", "boxes");
    return flat ? by_count(count, "circle", "circles") : by_count(count, "sphere", "spheres");
}
