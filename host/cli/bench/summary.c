#include "summary.h"

#include "compare.h"
#include "progress.h"
#include "result_lines.h"

static double mebibytes_in(const json_t *result, const char *field)
{
    return result_number(result, field) / (1 << 20);
}

static const char *word_for(const json_t *result, const char *field, const char *singular,
                            const char *plural)
{
    return result_number(result, field) == 1 ? singular : plural;
}

static void print_heading(FILE *to, const json_t *result)
{
    const char *against = result_text(result, "against");
    fprintf(to, "%s: %s %s %s %s %s", result_text(result, "scene"), count_in(result, "pairs").text,
            word_for(result, "pairs", "pair", "pairs"), *against ? "between" : "among",
            count_in(result, "entities").text, word_for(result, "entities", "entity", "entities"));
    if (*against) fprintf(to, " and %s of %s", count_in(result, "against_entities").text, against);
    if (result_number(result, "skipped") > 0)
        fprintf(to, ", of which %s %s invalid and left out", count_in(result, "skipped").text,
                word_for(result, "skipped", "is", "are"));
    if (*result_text(result, "checksum"))
        fprintf(to, ", checksum %s", result_text(result, "checksum"));
    fputc('\n', to);
}

static void print_caller(FILE *to, const json_t *result)
{
    fprintf(
        to, "    caller  %.3f ms median, %.3f mean in the library; CPU %.3f median, %.3f mean\n",
        result_number(result, "caller_wall_median_ms"),
        result_number(result, "caller_wall_mean_ms"), result_number(result, "caller_cpu_median_ms"),
        result_number(result, "caller_cpu_mean_ms"));
}

static void print_stages(FILE *to, const json_t *result)
{
    const char *stage;
    json_t *ms;
    size_t printed = 0;
    json_object_foreach (json_object_get(result, "stage_ms"), stage, ms)
        if (json_number_value(ms) > 0)
            fprintf(to, "%s  %s %.3f", printed++ ? "" : "    stages", stage, json_number_value(ms));
    if (printed) fputc('\n', to);
}

static void print_rates(FILE *to, const json_t *result)
{
    fprintf(to, "    rate    %.1f M pairs/s, %.2f%% of the copy bandwidth of %.1f GB/s",
            result_number(result, "pairs_per_second") / 1e6,
            result_number(result, "bandwidth_share") * 100,
            result_number(result, "copy_bytes_per_second") / 1e9);
    if (result_number(result, "speedup") > 0)
        fprintf(to, ", %.2fx the one-thread C path's speed", result_number(result, "speedup"));
    fputc('\n', to);
}

void summary_print_result(FILE *to, const json_t *results, size_t index)
{
    const json_t *result = json_array_get(results, index);
    progress_clear();
    if (index == 0 || !results_match(result, json_array_get(results, index - 1),
                                     "scene entities against checksum"))
        print_heading(to, result);
    fprintf(to, "  %s\n", result_text(result, "setup"));
    if (*result_text(result, "method"))
        fprintf(to, "    method  %s\n", result_text(result, "method"));
    fprintf(to, "    time    %.3f ms best, %.3f median, %.3f mean of %zu; %.1f cold\n",
            result_number(result, "min_ms"), result_number(result, "median_ms"),
            result_number(result, "mean_ms"), json_array_size(json_object_get(result, "frame_ms")),
            result_number(result, "cold_ms"));
    if (json_is_true(json_object_get(result, "async"))) print_caller(to, result);
    print_stages(to, result);
    if (json_is_true(json_object_get(result, "events")))
        fprintf(to, "    events  %s began and %s ended in the last frame\n",
                count_in(result, "began").text, count_in(result, "ended").text);
    if (result_number(result, "margin") > 0)
        fprintf(to, "    margin  %s of the frames stayed within it\n",
                count_in(result, "frames_within_margin").text);
    print_rates(to, result);
    fprintf(to, "    tests   %s, where brute force makes %s\n", count_in(result, "tests").text,
            count_in(result, "possible_pairs").text);
    fprintf(to, "    memory  %.1f MiB set, %.1f pairs, %.1f staging\n",
            mebibytes_in(result, "set_bytes"), mebibytes_in(result, "pair_bytes"),
            mebibytes_in(result, "staging_bytes"));
    fflush(to);
}

static void print_overtaking(FILE *to, const json_t *result)
{
    bool overtakes = result_number(result, "speedup") > 1;
    fprintf(to, "  %-12s %6s %-12s %s\n", result_text(result, "scene"),
            overtakes ? "from" : "not at",
            count_in(result, overtakes ? "overtakes_at" : "entities").text,
            result_text(result, "setup"));
}

static void print_best_tuning(FILE *to, const json_t *result)
{
    fprintf(to, "  %-12s %13s %10.3f ms  %s\n", result_text(result, "scene"),
            count_in(result, "entities").text, result_number(result, "median_ms"),
            result_text(result, "setup"));
}

static void print_section(FILE *to, const char *title, const json_t *results,
                          bool (*belongs)(const json_t *results, const json_t *result),
                          void (*print)(FILE *to, const json_t *result))
{
    size_t index;
    const json_t *result;
    json_array_foreach (results, index, result) {
        if (!belongs(results, result)) continue;
        if (title) fprintf(to, "\n%s\n", title);
        title = NULL;
        print(to, result);
    }
}

void summary_print_findings(FILE *to, const json_t *results)
{
    progress_clear();
    print_section(
        to,
        "Faster than the one-thread C path with the same --method, among the sizes timed:", results,
        is_last_comparison, print_overtaking);
    print_section(to, "The fastest tunings:", results, is_best_tuning, print_best_tuning);
}
