/* Finds the splitters between the ranks' parts by histogramming, with no sort of the entities.
 *
 * An entity is undecided while it lies in an interval of the curve that contains a splitter. Each
 * round samples pivots from the undecided entities of all ranks, and counts those between the
 * pivots. Few of these shorter intervals contain a splitter, so about an eighth stay undecided. */
#include "splitters.h"

#include <stdlib.h>

enum { PIVOTS_PER_RANK = 16 };

typedef struct {
    CurvePoint point;
    uint64_t interval;
} Pivot;

/* What lies between two pivots, or a pivot and the end of an interval. */
typedef struct {
    int next; /* Its rank if it is decided, and otherwise its interval in the next round. */
    bool is_decided;
} Bucket;

typedef struct {
    npr_mpi_context *context;
    int *destinations;   /* An undecided row has its interval here, or during a round its bucket. */
    uint32_t *undecided; /* Rows. */
    size_t undecided_count;
    uint64_t undecided_total;
    uint64_t *starts, *next_starts; /* Of the intervals: the entities before each on the curve. */
    size_t interval_count;
    Pivot *pivots;
    size_t pivot_count;
    uint64_t *histogram;
    Bucket *buckets;
    int *drawn, *drawn_before; /* Bytes of pivots, for each rank. */
} Selection;

/* The lower ranks get one more where the count does not divide. */
static int rank_at(const npr_mpi_context *context, uint64_t position)
{
    const uint64_t ranks = (uint64_t)context->comm.size;
    const uint64_t least = context->total_count / ranks;
    const uint64_t extras = context->total_count % ranks;
    return (int)(position < extras * (least + 1) ? position / (least + 1)
                                                 : (position - extras) / least);
}

/* Collective. Each rank draws its share, rounded up. Pivots travel as bytes, since an error in
 * making a datatype would go to the caller's error handler, and not to the context's. */
static void draw_pivots(Selection *s)
{
    const Communicator *comm = &s->context->comm;
    const uint64_t wanted = (uint64_t)comm->size * PIVOTS_PER_RANK * s->undecided_count;
    const int own =
        (int)smaller((wanted + s->undecided_total - 1) / s->undecided_total, s->undecided_count);
    const int own_bytes = own * (int)sizeof(Pivot);
    MPI_Allgather(&own_bytes, 1, MPI_INT, s->drawn, 1, MPI_INT, comm->handle);
    int bytes = 0;
    for (int rank = 0; rank < comm->size; bytes += s->drawn[rank++]) s->drawn_before[rank] = bytes;
    s->pivot_count = (size_t)bytes / sizeof(Pivot);
    Pivot *own_pivots = s->pivots + (size_t)s->drawn_before[comm->rank] / sizeof(Pivot);
    for (int k = 0; k < own; k++) {
        const uint32_t row = s->undecided[sampled_row(k, own, s->undecided_count)];
        own_pivots[k] = (Pivot){point_of_row(&s->context->table, &s->context->space, row),
                                (uint64_t)s->destinations[row]};
    }
    MPI_Allgatherv(MPI_IN_PLACE, 0, MPI_BYTE, s->pivots, s->drawn, s->drawn_before, MPI_BYTE,
                   comm->handle);
    qsort(s->pivots, s->pivot_count, sizeof *s->pivots, compare_points);
}

static size_t pivots_up_to(const Selection *s, const CurvePoint *point)
{
    size_t first = 0;
    for (size_t left = s->pivot_count + 1; left > 1; left -= left / 2)
        first += left / 2 * !comes_before(point, &s->pivots[first + left / 2 - 1].point);
    return first;
}

/* Collective. Every pivot and every interval starts a bucket. */
static void fill_buckets(Selection *s)
{
    const size_t bucket_count = s->pivot_count + s->interval_count;
    memset(s->histogram, 0, bucket_count * sizeof *s->histogram);
    const EntityTable *table = &s->context->table;
    Extents extents;
    for (size_t first = 0; first < s->undecided_count; first += BLOCK) {
        npr_mpi_measure(table, &s->context->space, s->undecided, first, s->undecided_count,
                        &extents);
        for (size_t k = 0; k < extents.count; k++) {
            const uint32_t row = s->undecided[first + k];
            const CurvePoint point = point_in(&extents, k, table->first_id + row);
            int *bucket = &s->destinations[row];
            *bucket += (int)pivots_up_to(s, &point);
            s->histogram[*bucket]++;
        }
    }
    MPI_Allreduce(MPI_IN_PLACE, s->histogram, (int)bucket_count, MPI_UINT64_T, MPI_SUM,
                  s->context->comm.handle);
}

static Bucket decide_bucket(Selection *s, uint64_t start, uint64_t count, size_t *intervals)
{
    if (count == 0) return (Bucket){0};
    const int rank = rank_at(s->context, start);
    if (rank == rank_at(s->context, start + count - 1)) return (Bucket){rank, true};
    s->undecided_total += count;
    s->next_starts[*intervals] = start;
    return (Bucket){(int)(*intervals)++, false};
}

static void decide_buckets(Selection *s)
{
    size_t intervals = 0;
    s->undecided_total = 0;
    for (size_t interval = 0, pivot = 0; interval < s->interval_count; interval++) {
        for (uint64_t start = s->starts[interval];; start += s->histogram[interval + pivot++]) {
            const size_t bucket = interval + pivot;
            s->buckets[bucket] = decide_bucket(s, start, s->histogram[bucket], &intervals);
            if (pivot == s->pivot_count || s->pivots[pivot].interval != interval) break;
        }
    }
    memcpy(s->starts, s->next_starts, intervals * sizeof *s->starts);
    s->interval_count = intervals;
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

/* All entities start undecided, in one interval. */
static npr_status begin_selection(npr_mpi_context *context, Array *destinations, Selection *s)
{
    Communicator *comm = &context->comm;
    const size_t count = context->table.count;
    const size_t ranks = (size_t)comm->size;
    const size_t most = (PIVOTS_PER_RANK + 2) * ranks;
    *s = (Selection){.context = context,
                     .undecided_count = count,
                     .undecided_total = ranks > 1 ? context->total_count : 0,
                     .interval_count = 1};
    s->destinations = refill(comm, destinations, count, sizeof *s->destinations);
    s->undecided = refill(comm, &context->splitters.undecided, count, sizeof *s->undecided);
    s->starts = refill(comm, &context->splitters.starts, 2 * ranks, sizeof *s->starts);
    s->pivots = refill(comm, &context->splitters.pivots, most, sizeof *s->pivots);
    s->histogram = refill(comm, &context->splitters.histogram, most, sizeof *s->histogram);
    s->buckets = refill(comm, &context->splitters.buckets, most, sizeof *s->buckets);
    s->drawn = refill(comm, &context->splitters.drawn, 2 * ranks, sizeof *s->drawn);
    if (!s->destinations || !s->undecided || !s->starts || !s->pivots || !s->histogram ||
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
    const npr_status status = npr_mpi_agree(&context->comm, own);
    while (own == NPR_OK && status == NPR_OK && selection.undecided_total > 0) {
        draw_pivots(&selection);
        fill_buckets(&selection);
        decide_buckets(&selection);
        keep_undecided(&selection);
    }
    return status;
}
