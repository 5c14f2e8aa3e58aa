/* One entity's way through its candidates: the levels that it searches, their stencils, each
 * stencil's lines of cells, and each line's positions.
 *
 * A team of work-items can share an entity. They split each stencil by lines, as far as there are
 * lines, and then each line by positions. */
#include "../sinks/hit_masks_gpu.cl"

/* More than an ordinary entity has, so that few work-items ever check in. */
#define TESTS_PER_CHECK 2048
#define TESTS_AT_ONCE 2

typedef struct {
    uint size; /* A power of two. */
    uint rank;
} Team;

/* The entity that searches, and what a work-item has found for it. */
typedef struct {
    Shapes shape;
    uint position, row;
    uint level, key; /* The key is counted from its level's first. */
    uint targets;    /* The levels that it searches. */
    HitStack hits;
    uint pairs, tests; /* That are not yet in the counters. */
    bool is_stopped;
} Searcher;

/* What the candidates of one stencil have in common. */
typedef struct {
    GLOBAL const Level *level;
    Stencil stencil;
    uint faces;     /* The periodic faces that it looks across. */
    bool may_share; /* A candidate may be in another of the entity's stencils too. */
    bool is_own_level;
} Target;

/* Takes up the entity at `position`. It has no targets if the pass does not want its pairs. */
FUNCTION void begin_entity(Searcher *own, Scan scan, uint position)
{
    const Pass pass = scan.sink.pass;
    const uint2 item = scan.own.items[position];
    own->shape = read_sorted(scan.own.sorted, position);
    own->targets = 0;
    if (item.x >= scan.own.plan->key_count) return;
    GLOBAL const Level *level = scan.own.plan->levels;
    while (item.x - level->first_key > level->key_mask) level++;

    own->position = position;
    own->row = item.y;
    own->level = level - scan.own.plan->levels;
    own->key = item.x - level->first_key;
    own->targets = level->targets;
    own->hits.owner = scan.sink.kind == SINK_CANDIDATES ? position : item.y;
    if (pass.partial && !is_in_pass(pass, own->row)) {
        if (own_is_always_i(pass, false)) own->targets = 0;
        if (pass.side == SIDE_WITHIN) own->targets &= ~(1U << own->level);
    }
}

/* True if earlier cells and positions are left to the entities there: see accept.h. For lists, an
 * entity finds its whole level's part of its own, which it can then write in one piece. */
FUNCTION bool looks_only_ahead(Scan scan, const Target *target)
{
    return target->is_own_level && !scan.sink.pass.partial && !makes_lists(scan.sink);
}

/* Tests `count` candidates, 32 at most. Several loads are in flight at a time, so the last
 * candidate may be tested again, in bits that are then dropped. */
FUNCTION uint overlap_mask(const Searcher *own, Scan scan, Hits hits, uint count)
{
    const InSpace space = space_of(scan.own.plan);
    uint mask = 0;
    NOT_UNROLLED for (uint done = 0; done < count; done += TESTS_AT_ONCE)
    {
        Shapes others[TESTS_AT_ONCE];
        UNROLLED for (uint k = 0; k < TESTS_AT_ONCE; k++)
        {
            const uint bit = k ? min_uint(done + k, count - 1) : done;
            others[k] = read_sorted(scan.other.sorted, hits.first + (bit << hits.step_bits));
        }
        uint found = 0;
        UNROLLED for (uint k = 0; k < TESTS_AT_ONCE; k++) found |=
            overlap(space, &own->shape, &others[k]) << k;
        mask |= found << done;
    }
    return mask & UINT32_MAX >> (MASK_BITS - count);
}

/* An entity of another level does not search this one's, so its list gets the hit from here. */
FUNCTION void mirror_hit(Sink sink, uint own_row, uint other_row)
{
    const uint slot = reserve_entries(sink, other_row, 1);
    if (sink.kind == SINK_LISTS) sink.pairs[slot] = own_row;
}

/* The hits that go to the sink. */
FUNCTION uint accepted_mask(const Searcher *own, Scan scan, const Target *target, Hits hits)
{
    const InSpace space = space_of(scan.own.plan);
    const Filter filter = FILTER_BETWEEN(scan.sink.pass, scan.own, scan.other);
    const bool may_share = space && target->may_share;
    const bool mirrors = makes_lists(scan.sink) && !target->is_own_level;
    const uint own_bit = (own->position - hits.first) >> hits.step_bits;
    if (makes_lists(scan.sink) && own_bit < MASK_BITS &&
        hits.first + (own_bit << hits.step_bits) == own->position)
        hits.mask &= ~(1U << own_bit);
    for (uint left = may_share || mirrors || !accepts_all(filter) ? hits.mask : 0; left;) {
        const uint bit = highest_bit(left);
        const uint position = hits.first + (bit << hits.step_bits);
        const uint row = rows_at(scan.other, position);
        const Shapes other = read_sorted(scan.other.sorted, position);
        const bool is_accepted =
            (!may_share || nearest_across(space, &own->shape, &other, target->faces)) &&
            accept_hit(filter, own->row, row, target->is_own_level);
        if (mirrors && is_accepted) mirror_hit(scan.sink, own->row, row);
        hits.mask ^= (uint)!is_accepted << bit;
        left ^= 1U << bit;
    }
    return hits.mask;
}

/* Adds the work-item's counts to the counters, and learns whether the scan is to end: see stop.h.
 */
FUNCTION void check_in(Searcher *own, Sink sink)
{
    own->is_stopped = is_cancelled(sink);
    own->is_stopped |= passes_max_pairs(sink, own->pairs);
    own->is_stopped |= passes_max_tests(sink, own->tests);
    if (own->is_stopped) stop_scan(sink.counters);
    own->pairs = own->tests = 0;
}

/* Tests every 2^step_bits-th position of `run`. */
FUNCTION void search_run(Searcher *own, Scan scan, const Target *target, Range run, uint step_bits)
{
    for (; run.begin < run.end && !own->is_stopped; run.begin += MASK_BITS << step_bits) {
        const uint count = min_uint(((run.end - run.begin - 1) >> step_bits) + 1, (uint)MASK_BITS);
        Hits hits = {run.begin, step_bits, 0};
        hits.mask = overlap_mask(own, scan, hits, count);
        hits.mask = accepted_mask(own, scan, target, hits);
        own->tests += count;
        own->pairs += count_bits(hits.mask);
        if (hits.mask && !own->hits.is_closed) push_hits(&own->hits, scan, hits);
        if (own->tests >= TESTS_PER_CHECK && !makes_lists(scan.sink)) check_in(own, scan.sink);
    }
}

/* A work-item's place among a stencil's lines, which are counted back from the last. Where a level
 * is laid out in order, the lines that are skipped then come last for the whole warp. */
typedef struct {
    uint y, z;
    uint wrapped_keys; /* The rest of the last line, which lies at the start of the table. */
} LineCursor;

FUNCTION void skip_lines(LineCursor *cursor, const Stencil *stencil, uint lines)
{
    cursor->y += lines;
    if (cursor->y <= stencil->span[1]) return;
    const uint layers = lines == 1 ? 1 : cursor->y / (stencil->span[1] + 1);
    cursor->y -= layers * (stencil->span[1] + 1);
    cursor->z += layers;
}

/* The keys of the next line that reaches `least_key`, going `step` lines at a time; or none. */
FUNCTION Range next_keys(LineCursor *cursor, const Target *target, uint least_key, uint step)
{
    const Stencil *stencil = &target->stencil;
    Range keys = {0, cursor->wrapped_keys};
    cursor->wrapped_keys = 0;
    while (keys.end == 0 && cursor->z <= stencil->span[2]) {
        const uint first = line_key(target->level, stencil, stencil->span[1] - cursor->y,
                                    stencil->span[2] - cursor->z);
        const uint end = first + stencil->span[0] + 1;
        skip_lines(cursor, stencil, step);
        if (end <= least_key) continue;
        keys = (Range){first, min_uint(end, target->level->key_mask + 1)};
        cursor->wrapped_keys = end - keys.end;
    }
    return keys;
}

FUNCTION uint lines_of(const Stencil *stencil)
{
    return (stencil->span[1] + 1) * (stencil->span[2] + 1);
}

FUNCTION void search_stencil(Searcher *own, Scan scan, const Target *target, Team team)
{
    GLOBAL const uint *starts = scan.other.cell_starts + target->level->first_key;
    const uint least_key = looks_only_ahead(scan, target) ? own->key : 0;
    const uint least_position = looks_only_ahead(scan, target) ? own->position + 1 : 0;
    /* 2^step_bits of the team share each line. */
    const uint step_bits =
        team.size == 1 ? 0 : highest_bit(team.size >> highest_bit(lines_of(&target->stencil)) | 1);
    const uint rank_in_line = team.rank & ((1U << step_bits) - 1);
    LineCursor cursor = {0, 0, 0};
    skip_lines(&cursor, &target->stencil, team.rank >> step_bits);
    for (;;) {
        const Range keys = next_keys(&cursor, target, least_key, team.size >> step_bits);
        if (keys.end == 0) return;
        const Range run = {max_uint(starts[keys.begin], least_position) + rank_in_line,
                           starts[keys.end]};
        search_run(own, scan, target, run, step_bits);
    }
}

/* About how many tests the stencil holds, going by its middle line. */
FUNCTION float stencil_tests(IndexView index, GLOBAL const Level *level, const Stencil *stencil)
{
    if (!stencil->open) return 0;
    GLOBAL const uint *starts = index.cell_starts + level->first_key;
    uint first = line_key(level, stencil, stencil->span[1] / 2, stencil->span[2] / 2);
    uint length = starts[min_uint(first + stencil->span[0], level->key_mask) + 1] - starts[first];
    return (float)lines_of(stencil) * (float)(length + 4);
}

/* Searches one level, and returns zero. One work-item by itself leaves out a level that is too
 * heavy, and returns about how many tests it holds. */
FUNCTION float search_level(Searcher *own, Scan scan, uint number, Team team)
{
    const InSpace space = space_of(scan.own.plan);
    GLOBAL const Level *level = &scan.other.plan->levels[number];
    const Bounds bounds = bounds_of(level);
    const QueryBounds query = query_bounds_of(space, &bounds, proxies_of(space, own->shape), 1);
    const uint shift = group_shifts(scan.own.tags, own->row, 1);
    Target target = {.level = level,
                     .stencil = stencil_across(space, level, &bounds, &query, 0, shift),
                     .may_share = query.faces && stencils_may_share(space, level),
                     .is_own_level = scan.sink.pass.side == SIDE_WITHIN && number == own->level};
    if (team.size == 1) {
        float tests = stencil_tests(scan.other, level, &target.stencil);
        for (uint faces = query.faces; faces; faces = (faces - 1) & query.faces) {
            const Stencil stencil = stencil_across(space, level, &bounds, &query, faces, shift);
            tests += stencil_tests(scan.other, level, &stencil);
        }
        /* Lists leave the same levels to teams as the scan for their pairs did. */
        if (target.is_own_level && !scan.sink.pass.partial) tests *= 0.5F;
        if (tests > SOLO_TESTS) return tests;
    }
    /* The stencil that crosses no face comes first, so that a warp searches those together. */
    for (;;) {
        if (target.stencil.open) search_stencil(own, scan, &target, team);
        target.faces = (target.faces - query.faces) & query.faces;
        if (!target.faces) return 0;
        target.stencil = stencil_across(space, level, &bounds, &query, target.faces, shift);
    }
}
