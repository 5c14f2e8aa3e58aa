#include "neighbour_oracle.h"

#include "memory.h"
#include "oracle.h"
#include "rule.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static int compare_rows(const void *first, const void *second)
{
    const neighbour *a = first, *b = second;
    return (a->row > b->row) - (a->row < b->row);
}

static int compare_squares(const void *first, const void *second)
{
    const neighbour *a = first, *b = second;
    return a->square == b->square ? compare_rows(a, b) : a->square < b->square ? -1 : 1;
}

static neighbour measured(const rule *r, const shape *own, const shape *other, uint32_t row)
{
    return (neighbour){row, rule_shift(r, own, other), r->boxes ? 0 : rule_square(r, own, other),
                       r->boxes ? 0 : rule_distance(r, own, other)};
}

neighbour_lists oracle_lists(const scene *s)
{
    pair_list found = oracle_pairs(s);
    const uint64_t entries = s->against ? found.count : 2 * found.count;
    neighbour_lists lists = {s, found.count, zeroed_array(s->count + 2, sizeof(uint64_t)),
                             zeroed_array(entries, sizeof(neighbour)),
                             zeroed_array(entries, sizeof(neighbour))};
    for (uint64_t k = 0; k < found.count; k++) {
        lists.offsets[found.pairs[k].i + 2]++;
        if (!s->against) lists.offsets[found.pairs[k].j + 2]++;
    }
    for (uint32_t i = 0; i < s->count; i++) lists.offsets[i + 2] += lists.offsets[i + 1];

    /* The pairs are sorted, so each list fills in the order of its rows. */
    const rule r = rule_of(s);
    uint64_t *next = lists.offsets + 1;
    for (uint64_t k = 0; k < found.count; k++) {
        const npr_pair pair = found.pairs[k];
        const shape a = shape_of(s, pair.i), b = shape_of(s->against ? s->against : s, pair.j);
        lists.by_row[next[pair.i]++] = measured(&r, &a, &b, pair.j);
        if (!s->against) lists.by_row[next[pair.j]++] = measured(&r, &b, &a, pair.i);
    }
    memcpy(lists.by_distance, lists.by_row, entries * sizeof(neighbour));
    for (uint32_t i = 0; i < s->count && !s->boxes; i++)
        qsort(lists.by_distance + lists.offsets[i], list_length(&lists, i, 0), sizeof(neighbour),
              compare_squares);
    pair_list_free(&found);
    return lists;
}

void neighbour_lists_free(neighbour_lists *lists)
{
    free(lists->offsets);
    free(lists->by_row);
    free(lists->by_distance);
}

uint32_t list_length(const neighbour_lists *lists, uint32_t row, uint32_t max_neighbours)
{
    const uint32_t length = (uint32_t)(lists->offsets[row + 1] - lists->offsets[row]);
    return max_neighbours && max_neighbours < length ? max_neighbours : length;
}

uint64_t *oracle_histogram(const neighbour_lists *lists, const npr_request *request)
{
    const double *edges = request->bin_edges;
    const uint32_t bins = request->bin_count;
    uint64_t *histogram = zeroed_array(bins, sizeof *histogram);
    for (uint32_t i = 0; i < lists->scene->count; i++) {
        uint32_t bin = 0;
        for (uint64_t k = lists->offsets[i]; k < lists->offsets[i + 1]; k++) {
            const neighbour *n = &lists->by_distance[k];
            while (bin + 1 < bins && edges[bin + 1] <= n->distance) bin++;
            histogram[bin] += (lists->scene->against || i < n->row) && edges[0] <= n->distance &&
                              n->distance <= edges[bins];
        }
    }
    return histogram;
}

static const char *fault_in_entry(const scene *s, const npr_neighbourhood *found, uint32_t k,
                                  const neighbour *right)
{
    if (!right || right->row != found->neighbours[k]) return "a wrong neighbour";
    if (found->shifts && memcmp(&found->shifts[k], &right->shift, sizeof right->shift) != 0)
        return "a wrong shift";
    if (!found->distances.float32) return NULL;
    const double distance = s->float64 ? found->distances.float64[k] : found->distances.float32[k];
    return distance == right->distance && !signbit(distance) ? NULL : "a wrong distance";
}

const char *fault_in_list(const neighbour_lists *lists, const npr_request *request,
                          const npr_neighbourhood *found)
{
    if (found->row >= lists->scene->count) return "no such row";
    const uint32_t count = list_length(lists, found->row, request->max_neighbours);
    if (found->count != count) return "a wrong length";
    if (count && (!found->shifts != !request->shifts ||
                  !found->distances.float32 != !(request->distances || request->max_neighbours)))
        return "an array that is missing, or was not asked for";
    const neighbour *right =
        (request->max_neighbours ? lists->by_distance : lists->by_row) + lists->offsets[found->row];
    bool *is_seen = zeroed_array(count, sizeof *is_seen);
    const char *fault = NULL;
    for (uint32_t k = 0; k < count && !fault; k++) {
        const neighbour *match = request->sorted || request->max_neighbours
                                     ? &right[k]
                                     : bsearch(&(neighbour){.row = found->neighbours[k]}, right,
                                               count, sizeof *right, compare_rows);
        fault = match && is_seen[match - right] ? "a repeated neighbour"
                                                : fault_in_entry(lists->scene, found, k, match);
        if (match) is_seen[match - right] = true;
    }
    free(is_seen);
    return fault;
}
