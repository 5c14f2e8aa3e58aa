/* Neighbour scan and pair emission.
 *
 * In:  the sorted shapes and items, the cell starts and the scheduled plan.
 * Out: the pairs and the tally.
 *
 * The first kernel gives each entity a work-item, and lists those with too much to do. The second
 * gives each of those a team. */
#include "search_gpu.cl"

#define TEAM_TESTS (16 * SOLO_TESTS) /* More than this, and a warp is too small a team. */

FUNCTION Searcher new_searcher(__local HitBuffer *buffer, Sink sink, bool is_in_team)
{
    return (Searcher){
        .hits = {.buffer = buffer, .has_steps = is_in_team, .is_closed = sink.kind == SINK_COUNT},
        .is_stopped = sink.counters->is_stopped};
}

FUNCTION void report_counts(const Searcher *own, __global Counters *counters)
{
    __local uint *sums = own->hits.buffer->scratch;
    group_fill(sums, 0);
    atomic_add(&sums[0], own->pairs);
    atomic_add(&sums[1], own->tests);
    group_wait();
    if (member() < 2 && sums[member()])
        add_wide(member() ? &counters->tests : &counters->pairs, sums[member()]);
}

/* A job is a position and the levels that it has left to a team. `jobs` has room for one for each
 * entity: those for a warp fill it from the front, and larger ones from the back. */
FUNCTION uint job_slot(bool large, uint number, uint count)
{
    return large ? count - 1 - number : number;
}

KERNEL(scan_entities, SEARCH)
{
    __local HitBuffer buffer;
    Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), SINK_FROM_PARAMETERS};
    Searcher own = new_searcher(&buffer, scan.sink, false);
    const uint position = get_global_id(0);
    if (position < count) begin_entity(&own, scan, position);
    uint deferred = 0;
    float deferred_tests = 0;
    for (; own.targets; own.targets &= own.targets - 1) {
        const uint level = lowest_bit(own.targets);
        const float tests = search_level(&own, scan, level, (Team){1, 0});
        deferred |= (uint)(tests > 0) << level;
        deferred_tests += tests;
    }
    if (deferred) {
        bool large = deferred_tests > TEAM_TESTS;
        uint number = atomic_inc(&counters->job_counts[pass.side][large]);
        ((__global uint2 *)jobs)[job_slot(large, number, count)] = (uint2)(position, deferred);
    }
    write_hits(&own.hits, scan);
    report_counts(&own, counters);
}

/* The launch size is a power of two. The fewer the large jobs, the more groups share each. */
KERNEL(scan_in_teams, SEARCH)
{
    __local HitBuffer buffer;
    Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other), SINK_FROM_PARAMETERS};
    Searcher own = new_searcher(&buffer, scan.sink, true);
    uint workers = get_global_size(0);
    for (uint large = 0; large < 2; large++) {
        uint job_count = counters->job_counts[pass.side][large];
        uint size = large ? max(workers >> highest_bit(job_count | 1), (uint)GROUP_SIZE) : WARP;
        Team team = {size, get_global_id(0) & (size - 1)};
        for (uint first = get_group_id(0) * GROUP_SIZE / size; first < job_count;
             first += workers / size) {
            uint number = first + member() / size;
            if (number < job_count) {
                uint2 job = ((__global uint2 *)jobs)[job_slot(large, number, count)];
                begin_entity(&own, scan, job.x);
                for (uint levels = job.y; levels; levels &= levels - 1)
                    search_level(&own, scan, lowest_bit(levels), team);
            }
            write_hits(&own.hits, scan);
            if (group_sum(buffer.scratch, own.is_stopped)) break;
        }
    }
    report_counts(&own, counters);
}
