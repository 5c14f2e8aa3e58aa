#include "compare.h"

#include "result_lines.h"

#include <math.h>

#define TASK                                                                                       \
    "scene entities against requested_method events async type periodic reach lists distances "    \
    "sorted margin drift images"

static bool is_c_path(const json_t *result)
{
    return strcmp(result_text(result, "backend"), "cpu") == 0;
}

/* Older results have no `threads`. */
static bool is_reference(const json_t *result)
{
    return is_c_path(result) && result_number(result, "threads") <= 1;
}

/* Zero if there is nothing to compare with. */
static double speedup_of(const json_t *results, const json_t *result)
{
    size_t index;
    const json_t *other;
    if (is_reference(result)) return 0;
    const char *alike = is_c_path(result) ? TASK " simd tuning" : TASK;
    json_array_foreach (results, index, other)
        if (is_reference(other) && results_match(other, result, alike))
            return result_number(other, "median_ms") / result_number(result, "median_ms");
    return 0;
}

/* The size of `result` counts as one at which it wins. */
static double first_of_winning_sizes(const json_t *results, const json_t *result)
{
    size_t index;
    const json_t *other;
    double first = result_number(result, "entities");
    double last_loss = -1;
    json_array_foreach (results, index, other) {
        double size = result_number(other, "entities");
        if (size >= first || !results_match(other, result, "scene setup")) continue;
        if (speedup_of(results, other) <= 1) last_loss = fmax(last_loss, size);
    }
    json_array_foreach (results, index, other) {
        double size = result_number(other, "entities");
        if (size > last_loss && results_match(other, result, "scene setup"))
            first = fmin(first, size);
    }
    return first;
}

void compare_with_c_path(const json_t *results, json_t *result)
{
    double speedup = speedup_of(results, result);
    json_object_set_new(result, "speedup", speedup > 0 ? json_real(speedup) : json_null());
    json_object_set_new(result, "overtakes_at",
                        speedup > 1 ? json_integer(llround(first_of_winning_sizes(results, result)))
                                    : json_null());
}

bool is_last_comparison(const json_t *results, const json_t *result)
{
    size_t index;
    const json_t *other;
    json_array_foreach (results, index, other)
        if (result_number(other, "entities") > result_number(result, "entities") &&
            result_number(other, "speedup") > 0 && results_match(other, result, "scene setup"))
            return false;
    return result_number(result, "speedup") > 0;
}

bool is_best_tuning(const json_t *results, const json_t *result)
{
    static const char PLACE[] = TASK " backend device kernels simd compute_units resident";
    size_t index;
    const json_t *other;
    bool has_rival = false;
    json_array_foreach (results, index, other) {
        if (!results_match(other, result, PLACE) || results_match(other, result, "tuning"))
            continue;
        if (result_number(other, "median_ms") < result_number(result, "median_ms")) return false;
        has_rival = true;
    }
    return has_rival;
}
