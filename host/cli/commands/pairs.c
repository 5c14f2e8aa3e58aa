/* Pairs arrive in chunks, so a result may be larger than memory. Only events need a frame's pairs
 * all at once. The answers to queries come as lists, and are written as pairs. */
#include "commands.h"
#include "engine.h"
#include "progress.h"
#include "queries.h"
#include "report.h"
#include "values.h"
#include "world.h"
#include "write/pairs_csv.h"
#include "write/pairs_npy.h"

#include <inttypes.h>

typedef struct tally {
    uint64_t frames, entities, skipped, pairs, tests, possible_pairs;
    uint64_t against_entities, queries, began, ended, periodic_frames, frames_within_margin;
    unsigned methods; /* A bit for each that some frame used. */
    double ms;
} tally;

typedef struct pairs_job {
    const options *chosen;
    engine finder;
    output file;
    uint32_t shift_columns; /* Of a .npy file. */
    FILE *summary;          /* Standard error when the pairs take standard output. */
    const char *name, *noun, *against_name, *queries_name;
    query_batch batch;
    const npr_queries *queries; /* Those of `batch`, or NULL without any. */
    tally total;
    uint64_t checksum; /* Of the latest frame. */
} pairs_job;

typedef struct chunk_sink {
    output *file;
    const options *chosen;
    const input_frame *item;
    const uint32_t *previous_slots; /* With events, when the one chunk is the whole frame. */
    uint64_t pairs, checksum;
    double ms; /* Spent here, and not in the search. */
    failure *why;
} chunk_sink;

static bool write_pairs(chunk_sink *sink, const npr_chunk *chunk)
{
    if (!sink->file->stream) return true;
    if (sink->file->is_npy)
        return pairs_npy_rows(sink->file, chunk, sink->item->data.shapes.dims, sink->why);
    return pairs_csv_rows(sink->file, sink->item, chunk, sink->previous_slots, sink->why);
}

static bool take_pairs(chunk_sink *sink, const npr_chunk *chunk)
{
    sink->pairs += chunk->count;
    sink->checksum += npr_checksum(chunk->pairs, chunk->count);
    return write_pairs(sink, chunk);
}

static bool take_lists(chunk_sink *sink, const npr_chunk *lists)
{
    npr_pair pairs[4096];
    uint32_t row = 0;
    for (uint64_t k = 0; k < lists->count;) {
        npr_chunk piece = {.pairs = pairs, .shifts = lists->shifts ? lists->shifts + k : NULL};
        if (lists->distances.float32 && sink->item->data.shapes.type == NPR_FLOAT32)
            piece.distances.float32 = lists->distances.float32 + k;
        else if (lists->distances.float64)
            piece.distances.float64 = lists->distances.float64 + k;
        for (; k < lists->count && piece.count < COUNT_OF(pairs); k++) {
            while (lists->offsets[row + 1] <= k) row++;
            pairs[piece.count++] = (npr_pair){lists->first_row + row, lists->neighbours[k]};
        }
        if (!take_pairs(sink, &piece)) return false;
    }
    return true;
}

static bool take_chunk(void *user, const npr_chunk *chunk)
{
    chunk_sink *sink = user;
    double began = now_ms();
    bool ok = chunk->offsets ? take_lists(sink, chunk) : take_pairs(sink, chunk);
    progress_show("frame %" PRIu64 ": searching, %s pairs so far", sink->item->data.index,
                  grouped(sink->pairs).text);
    sink->ms += now_ms() - began;
    return ok;
}

static bool take_events(chunk_sink *sink, const npr_result *result)
{
    sink->previous_slots = result->previous_slots;
    const npr_chunk whole = {.count = result->count,
                             .pairs = result->pairs,
                             .shifts = result->shifts,
                             .distances = result->distances};
    if (result->count && !take_chunk(sink, &whole)) return false;
    return !sink->file->stream || sink->file->is_npy ||
           pairs_csv_ended(sink->file, sink->item, sink->chosen, result, sink->why);
}

/* The header holds the count. A file gets it afterwards; a pipe needs a counting pass first. */
static bool begin_npy(pairs_job *job, const input_frame *item, failure *why)
{
    if (!item->data.is_last)
        return FAIL(why, "%s has several frames, but .npy holds one: give --frame K, or write CSV",
                    item->name);
    npr_request counting = {.size = sizeof counting,
                            .output = NPR_OUTPUT_COUNT,
                            .against = job->finder.against,
                            .queries = job->queries};
    npr_result result = {0};
    job->shift_columns = job->chosen->shifts ? item->data.shapes.dims : 0;
    progress_show("counting the pairs");
    return (job->file.target || (engine_run(&job->finder, item, &counting, &result, why) &&
                                 engine_forget(&job->finder, why))) &&
           pairs_npy_header(&job->file, result.count, job->shift_columns, why);
}

static bool begin_output(pairs_job *job, const input_frame *first, failure *why)
{
    if (!job->chosen->output) return true;
    if (!output_open(&job->file, job->chosen->output, why)) return false;
    if (job->file.stream == stdout) job->summary = stderr;
    if (job->file.is_npy) return begin_npy(job, first, why);
    return pairs_csv_header(&job->file, first, job->chosen, why);
}

static bool finish_output(pairs_job *job, failure *why)
{
    output *file = &job->file;
    if (!file->stream) return true;
    if (file->is_npy && file->target &&
        !(output_rewind(file, why) &&
          pairs_npy_header(file, job->total.pairs, job->shift_columns, why)))
        return false;
    return output_commit(file, why);
}

static bool print_json(const pairs_job *job, const input_frame *item, const npr_result *result,
                       double ms, failure *why)
{
    const frame *data = &item->data;
    phrase checksum = checksum_digits(job->checksum);
    json_t *line =
        json_pack("{sI ss* sI sI sI ss* sI sf}", "frame", (json_int_t)data->index, "frame_label",
                  *data->label ? data->label : NULL, "entities", (json_int_t)data->shapes.count,
                  "skipped", (json_int_t)result->skipped, "pairs", (json_int_t)result->count,
                  "checksum", job->chosen->count_only ? NULL : checksum.text, "tests",
                  (json_int_t)result->tests, "ms", ms);
    line = json_add_events(json_add_against(line, item), job->chosen, result->began_count,
                           result->ended_count);
    line = json_add_margin(json_add_world(line, item), job->chosen, result->within_margin);
    if (job->queries)
        line = json_merged(line, json_pack("{sI}", "queries", (json_int_t)job->queries->count));
    line = json_add_method(line, result->method);
    return report_json(job->summary, json_add_device(line, &job->finder.info), why);
}

static void print_summary(const pairs_job *job)
{
    const tally *total = &job->total;
    FILE *to = job->summary;
    progress_clear();
    fprintf(to, "%s: %s %s ", job->name, grouped(total->pairs).text,
            by_count(total->pairs, "pair", "pairs"));
    if (job->queries_name)
        fprintf(to, "between %s %s of %s and", grouped(total->queries).text,
                by_count(total->queries, "query", "queries"), job->queries_name);
    else
        fputs(job->against_name ? "between" : "among", to);
    fprintf(to, " %s %s", grouped(total->entities).text, job->noun);
    if (job->against_name)
        fprintf(to, " and %s of %s", grouped(total->against_entities).text, job->against_name);
    if (total->frames > 1) fprintf(to, " in %s frames", grouped(total->frames).text);
    if (total->skipped)
        fprintf(to, ", of which %s %s invalid and left out", grouped(total->skipped).text,
                by_count(total->skipped, "is", "are"));
    if (total->periodic_frames)
        fprintf(to, "\n  world     periodic%s",
                job->chosen->images == NPR_IMAGES_ALL ? ", all images" : "");
    if (job->chosen->events)
        fprintf(to, "\n  events    %s began, %s ended", grouped(total->began).text,
                grouped(total->ended).text);
    if (job->chosen->set.margin > 0)
        fprintf(to, "\n  margin    %s %s within it", grouped(total->frames_within_margin).text,
                by_count(total->frames_within_margin, "frame stayed", "frames stayed"));
    fprintf(to, "\n  method    %s", method_names(total->methods).text);
    fprintf(to, "\n  time      %.1f ms on %s\n", total->ms, job->finder.title);
    fprintf(to, "  tests     %s, where brute force makes %s\n", grouped(total->tests).text,
            grouped(total->possible_pairs).text);
    if (total->frames == 1 && !job->chosen->count_only)
        fprintf(to, "  checksum  %s\n", checksum_digits(job->checksum).text);
}

static void add_frame(tally *total, const input_frame *item, const npr_result *result, double ms)
{
    total->frames++;
    total->methods |= 1U << result->method;
    total->periodic_frames += world_is_periodic(&item->data.shapes);
    total->frames_within_margin += result->within_margin;
    total->entities += item->data.shapes.count;
    if (item->against) total->against_entities += item->against->data.shapes.count;
    total->began += result->began_count;
    total->ended += result->ended_count;
    total->skipped += result->skipped;
    total->pairs += result->count;
    total->tests += result->tests;
    total->possible_pairs += result->possible_pairs;
    total->ms += ms;
}

static bool prepare_queries(pairs_job *job, const input_frame *item, failure *why)
{
    if (!queries_describe(item, job->chosen, &job->batch, why)) return false;
    job->queries = &job->batch.queries;
    job->queries_name = item->queries->name;
    job->total.queries += job->queries->count;
    return true;
}

static bool find_pairs(void *user, const input_frame *item, failure *why)
{
    pairs_job *job = user;
    if (!job->finder.context && !engine_open_for(&job->finder, item, job->chosen, why))
        return false;
    if (item->queries && !prepare_queries(job, item, why)) return false;
    if (job->total.frames == 0 && !begin_output(job, item, why)) return false;
    progress_show("frame %" PRIu64 ": searching", item->data.index);
    job->name = item->name;
    if (item->against) job->against_name = item->against->name;
    job->noun = input_noun(item, job->total.entities + item->data.shapes.count);

    const options *chosen = job->chosen;
    chunk_sink sink = {.file = &job->file, .chosen = chosen, .item = item, .why = why};
    npr_request request =
        engine_request(&job->finder, chosen->count_only ? NPR_OUTPUT_COUNT : NPR_OUTPUT_CHUNKS);
    request.queries = job->queries;
    request.sorted = chosen->sorted;
    request.shifts = chosen->shifts;
    request.distances = chosen->distances;
    request.on_chunk = request.output == NPR_OUTPUT_CHUNKS ? take_chunk : NULL;
    request.user = &sink;
    npr_result result;
    double began = now_ms();
    if (!engine_run(&job->finder, item, &request, &result, why)) return false;
    double ms = now_ms() - began - sink.ms;
    if (chosen->events && !take_events(&sink, &result)) return false;

    job->checksum = sink.checksum;
    add_frame(&job->total, item, &result, ms);
    return !chosen->json || print_json(job, item, &result, ms, why);
}

bool command_pairs(const options *chosen, failure *why)
{
    pairs_job job = {.chosen = chosen, .summary = stdout};
    engine_choice choice = engine_as_chosen(chosen);
    progress_show("starting");
    bool ok = engine_check_method(chosen, why) && engine_check_threads(chosen, why) &&
              (engine_is_left_open(&choice) || engine_open(&job.finder, &choice, chosen, why)) &&
              input_visit_file(chosen, find_pairs, &job, why) && finish_output(&job, why);
    if (ok && !chosen->json) print_summary(&job);
    output_discard(&job.file);
    engine_close(&job.finder);
    return ok;
}
