/* Cutting the Z-curve into equal parts, with no sort of the entities.
 *
 * An entity is undecided while it lies in a stretch of the curve that has a cut inside. Each round
 * draws pivots from the undecided ones of all ranks, and counts the entities between them. Few of
 * those shorter stretches have a cut, so a round leaves about an eighth. */
#include "cuts.h"

#include <stdlib.h>

enum { PIVOTS_PER_RANK = 16 };

typedef struct {
    Place place;
    uint64_t stretch;
} Pivot;

/* What lies between two pivots, or a pivot and the end of a stretch. */
typedef struct {
    int next; /* Its rank if it is decided, and otherwise its stretch in the next round. */
    bool is_decided;
} Bucket;

typedef struct {
    npr_mpi_context *context;
    int *destinations;   /* An undecided row has its stretch here, or during a round its bucket. */
    uint32_t *undecided; /* Rows. */
    size_t undecided_count;
    uint64_t undecided_total;
    uint64_t *starts, *next_starts; /* Of the stretches: the entities before each on the curve. */
    size_t stretch_count;
    Pivot *pivots;
    size_t pivot_count;
    uint64_t *tallies;
    Bucket *buckets;
    int *drawn, *drawn_before; /* Bytes of pivots, for each rank. */
} Selection;

/* The lower ranks get one more where the count does not divide. */
static int rank_at(const npr_mpi_context *context, uint64_t position)
{
    const uint64_t ranks = (uint64_t)context->team.size;
    const uint64_t least = context->total_count / ranks;
    const uint64_t extras = context->total_count % ranks;
    return (int)(position < extras * (least + 1) ? position / (least + 1)
                                                 : (position - extras) / least);
}

/* Collective. Each rank draws its share, rounded up. Pivots travel as bytes, since an error in
 * making a datatype would go to the caller's error handler, and not to the team's. */
static void draw_pivots(Selection *s)
{
    const Team *team = &s->context->team;
    const uint64_t wanted = (uint64_t)team->size * PIVOTS_PER_RANK * s->undecided_count;
    const int own =
        (int)smaller((wanted + s->undecided_total - 1) / s->undecided_total, s->undecided_count);
    const int own_bytes = own * (int)sizeof(Pivot);
    MPI_Allgather(&own_bytes, 1, MPI_INT, s->drawn, 1, MPI_INT, team->comm);
    int bytes = 0;
    for (int rank = 0; rank < team->size; bytes += s->drawn[rank++]) s->drawn_before[rank] = bytes;
    s->pivot_count = (size_t)bytes / sizeof(Pivot);
    Pivot *own_pivots = s->pivots + (size_t)s->drawn_before[team->rank] / sizeof(Pivot);
    for (int k = 0; k < own; k++) {
        const uint32_t row = s->undecided[sampled_row(k, own, s->undecided_count)];
        own_pivots[k] = (Pivot){place_of_row(&s->context->table, &s->context->space, row),
                                (uint64_t)s->destinations[row]};
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, s->pivots, s->drawn, s->drawn_before, MPI_BYTE,
                   team->comm);
    qsort(s->pivots, s->pivot_count, sizeof *s->pivots, compare_places);
}

static size_t pivots_up_to(const Selection *s, const Place *place)
{
    size_t first = 0;
    for (size_t left = s->pivot_count + 1; left > 1; left -= left / 2)
        first += left / 2 * !comes_before(place, &s->pivots[first + left / 2 - 1].place);
    return first;
}

/* Collective. Every pivot and every stretch starts a bucket. */
static void fill_buckets(Selection *s)
{
    const size_t bucket_count = s->pivot_count + s->stretch_count;
    memset(s->tallies, 0, bucket_count * sizeof *s->tallies);
    const Table *table = &s->context->table;
    Extents extents;
    for (size_t first = 0; first < s->undecided_count; first += BLOCK) {
        npr_mpi_measure(table, &s->context->space, s->undecided, first, s->undecided_count,
                        &extents);
        for (size_t k = 0; k < extents.count; k++) {
            const uint32_t row = s->undecided[first + k];
            const Place place = place_in(&extents, k, table->first_id + row);
            int *bucket = &s->destinations[row];
            *bucket += (int)pivots_up_to(s, &place);
            s->tallies[*bucket]++;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, s->tallies, (int)bucket_count, MPI_UINT64_T, MPI_SUM,
                  s->context->team.comm);
}

static Bucket judge_bucket(Selection *s, uint64_t start, uint64_t count, size_t *stretches)
{
    if (count == 0) return (Bucket){0};
    const int rank = rank_at(s->context, start);
    if (rank == rank_at(s->context, start + count - 1)) return (Bucket){rank, true};
    s->undecided_total += count;
    s->next_starts[*stretches] = start;
    return (Bucket){(int)(*stretches)++, false};
}

static void judge_buckets(Selection *s)
{
    size_t stretches = 0;
    s->undecided_total = 0;
    for (size_t stretch = 0, pivot = 0; stretch < s->stretch_count; stretch++) {
        for (uint64_t start = s->starts[stretch];; start += s->tallies[stretch + pivot++]) {
            const size_t bucket = stretch + pivot;
            s->buckets[bucket] = judge_bucket(s, start, s->tallies[bucket], &stretches);
            if (pivot == s->pivot_count || s->pivots[pivot].stretch != stretch) break;
        }
    }
    memcpy(s->starts, s->next_starts, stretches * sizeof *s->starts);
    s->stretch_count = stretches;
}

static void keep_undecided(Selection *s)
{
    size_t kept = 0;
    for (size_t k = 0; k < s->undecided_count; k++) {
        const uint32_t row = s->undecided[k];
        const Bucket bucket = s->buckets[s->destinations[row]];
        s->destinations[row] = bucket.next;
        if (!bucket.is_decided) s->undecided[kept++] = row;
    }
    s->undecided_count = kept;
}

/* All entities start undecided, in one stretch. */
static npr_status begin_selection(npr_mpi_context *context, Array *destinations, Selection *s)
{
    Team *team = &context->team;
    const size_t count = context->table.count;
    const size_t ranks = (size_t)team->size;
    const size_t most = (PIVOTS_PER_RANK + 2) * ranks;
    *s = (Selection){.context = context,
                     .undecided_count = count,
                     .undecided_total = ranks > 1 ? context->total_count : 0,
                     .stretch_count = 1};
    s->destinations = refill(team, destinations, count, sizeof *s->destinations);
    s->undecided = refill(team, &context->cuts.undecided, count, sizeof *s->undecided);
    s->starts = refill(team, &context->cuts.starts, 2 * ranks, sizeof *s->starts);
    s->pivots = refill(team, &context->cuts.pivots, most, sizeof *s->pivots);
    s->tallies = refill(team, &context->cuts.tallies, most, sizeof *s->tallies);
    s->buckets = refill(team, &context->cuts.buckets, most, sizeof *s->buckets);
    s->drawn = refill(team, &context->cuts.drawn, 2 * ranks, sizeof *s->drawn);
    if (!s->destinations || !s->undecided || !s->starts || !s->pivots || !s->tallies ||
        !s->buckets || !s->drawn)
        return NPR_ERROR_MEMORY;
    s->next_starts = s->starts + ranks;
    s->drawn_before = s->drawn + ranks;
    s->starts[0] = 0;
    memset(s->destinations, 0, count * sizeof *s->destinations);
    for (uint32_t row = 0; row < count; row++) s->undecided[row] = row;
    return NPR_OK;
}

npr_status npr_mpi_choose_destinations(npr_mpi_context *context, Array *destinations)
{
    Selection selection;
    const npr_status own = begin_selection(context, destinations, &selection);
    const npr_status status = npr_mpi_agree(&context->team, own);
    while (own == NPR_OK && status == NPR_OK && selection.undecided_total > 0) {
        draw_pivots(&selection);
        fill_buckets(&selection);
        judge_buckets(&selection);
        keep_undecided(&selection);
    }
    return status;
}
