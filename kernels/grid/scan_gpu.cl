/* The neighbour scan of a grid.
 *
 * In:  the sorted shapes and items, the cell starts and the scheduled plan.
 * Out: the hits, in the sink, and the counters.
 *
 * The first kernel gives each entity a work-item, and lists those with too much to do. The second
 * gives each of those a team. A scan for lists repeats one for pairs, and leaves that list of jobs
 * and the counters as they are. */
#include "search_gpu.cl"

#define TEAM_TESTS (16 * SOLO_TESTS) /* More than this, and a warp is too small a team. */

FUNCTION Searcher new_searcher(LOCAL HitBuffer *buffer, Sink sink, bool is_in_team)
{
    const bool only_counts = sink.kind == SINK_COUNT || sink.kind == SINK_LIST_LENGTHS;
    const bool is_stopped =
        makes_lists(sink) ? !complete_pairs(sink.counters) : sink.counters->is_stopped != 0;
    return (Searcher){.hits = {.buffer = buffer, .has_steps = is_in_team, .is_closed = only_counts},
                      .is_stopped = is_stopped};
}

/* Every member calls this when it is done with an entity, or had none. */
FUNCTION void end_entity(Searcher *own, Scan scan)
{
    if (scan.sink.kind == SINK_LIST_LENGTHS && own->pairs)
        reserve_entries(scan.sink, own->row, own->pairs);
    if (makes_lists(scan.sink)) own->pairs = own->tests = 0;
    write_hits(&own->hits, scan);
}

FUNCTION void report_counts(const Searcher *own, GLOBAL Counters *counters)
{
    uint counts[2] = {own->pairs, own->tests};
    group_sums(own->hits.buffer->scratch, counts, 2);
    const uint count = member() ? counts[1] : counts[0];
    if (member() < 2 && count) add_wide(member() ? &counters->tests : &counters->pairs, count);
}

/* A job is a position and the levels that it has left to a team. `jobs` has room for one for each
 * entity: those for a warp fill it from the front, and larger ones from the back. */
FUNCTION uint job_slot(bool large, uint number, uint count)
{
    return large ? count - 1 - number : number;
}

FUNCTION void scan_alone(LOCAL HitBuffer *buffer, Scan scan, uint position, uint end, uint count,
                         GLOBAL uint2 *jobs)
{
    Searcher own = new_searcher(buffer, scan.sink, false);
    if (position < end) begin_entity(&own, scan, position);
    uint deferred = 0;
    float deferred_tests = 0;
    for (; own.targets; own.targets &= own.targets - 1) {
        const uint level = lowest_bit(own.targets);
        const float tests = search_level(&own, scan, level, (Team){1, 0});
        deferred |= (uint)(tests > 0) << level;
        deferred_tests += tests;
    }
    if (deferred && !makes_lists(scan.sink)) {
        const bool large = deferred_tests > TEAM_TESTS;
        const uint number =
            fetch_add(&scan.sink.counters->job_counts[scan.sink.pass.side][large], 1);
        jobs[job_slot(large, number, count)] = make_uint2(position, deferred);
    }
    end_entity(&own, scan);
    report_counts(&own, scan.sink.counters);
}

KERNEL(scan_entities, SEARCH)
{
    SHARED HitBuffer buffer;
    const Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                       SINK_FROM_PARAMETERS};
    scan_alone(&buffer, scan, owners.begin + worker(), owners.end, count, jobs);
}

/* The same for all pairs of one set with no filters. The compiler drops all that those do not need.
 */
KERNEL(scan_plain_pairs, SEARCH)
{
    SHARED HitBuffer buffer;
    IndexView index = INDEX_FROM_PARAMETERS(own);
    index.tags = 0;
    index.exclusions = no_exclusions();
    Sink sink = SINK_FROM_PARAMETERS;
    sink.kind = SINK_PAIRS;
    sink.pass.side = SIDE_WITHIN;
    sink.pass.partial = false;
    scan_alone(&buffer, (Scan){index, index, sink}, owners.begin + worker(), owners.end, count,
               jobs);
}

/* The launch size is a power of two. The fewer the large jobs, the more groups share each. The
 * launches of a pass take the jobs in turn. */
FUNCTION void scan_jobs(LOCAL HitBuffer *buffer, Scan scan, uint count,
                        GLOBAL const uint2 *job_list)
{
    const Pass pass = scan.sink.pass;
    GLOBAL Counters *counters = scan.sink.counters;
    Searcher own = new_searcher(buffer, scan.sink, true);
    for (uint large = 0; large < 2; large++) {
        const uint job_count =
            (counters->job_counts[pass.side][large] + pass.launches - 1 - pass.launch) /
            pass.launches;
        const uint size =
            large ? max_uint(workers() >> highest_bit(job_count | 1), GROUP_SIZE) : WARP;
        const Team team = {size, worker() & (size - 1)};
        for (uint first = group_number() * GROUP_SIZE / size; first < job_count;
             first += workers() / size) {
            const uint number = first + member() / size;
            if (number < job_count) {
                const uint2 job =
                    job_list[job_slot(large, number * pass.launches + pass.launch, count)];
                begin_entity(&own, scan, job.x);
                for (uint levels = job.y; levels; levels &= levels - 1)
                    search_level(&own, scan, lowest_bit(levels), team);
            }
            end_entity(&own, scan);
            if (group_sum(buffer->scratch, own.is_stopped)) break;
        }
    }
    report_counts(&own, counters);
}

KERNEL(scan_in_teams, SEARCH)
{
    SHARED HitBuffer buffer;
    const Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                       SINK_FROM_PARAMETERS};
    scan_jobs(&buffer, scan, count, jobs);
}

/* The same two for sets without exclusion keys, whose check takes registers even where it never
 * runs. */
FUNCTION Scan without_keys(Scan scan)
{
    scan.own.exclusions = scan.other.exclusions = no_exclusions();
    return scan;
}

KERNEL(scan_keyless_entities, SEARCH)
{
    SHARED HitBuffer buffer;
    const Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                       SINK_FROM_PARAMETERS};
    scan_alone(&buffer, without_keys(scan), owners.begin + worker(), owners.end, count, jobs);
}

KERNEL(scan_keyless_in_teams, SEARCH)
{
    SHARED HitBuffer buffer;
    const Scan scan = {INDEX_FROM_PARAMETERS(own), INDEX_FROM_PARAMETERS(other),
                       SINK_FROM_PARAMETERS};
    scan_jobs(&buffer, without_keys(scan), count, jobs);
}
