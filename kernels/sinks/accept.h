/* Which hits become pairs, and which way round.
 *
 * Within a level, a hit belongs to the entity that comes first in sorted order, so each entity only
 * tests later positions. A partial pass gives it to the lower row, so that only the rows asked for
 * have to search; they then test every position, and meet each other from both sides. */
#ifndef NPR_ACCEPT_H
#define NPR_ACCEPT_H

#include "../geometry/tags.h"
#include "sink.h"

typedef struct {
    Pass pass;
    GLOBAL const Tag *own_tags;
    GLOBAL const Tag *other_tags;
    Exclusions own_exclusions, other_exclusions;
} Filter;

/* All that decides the pairs of two IndexViews, besides their shapes. */
#define FILTER_BETWEEN(pass, own, other)                                                           \
    ((Filter){pass, (own).tags, (other).tags, (own).exclusions, (other).exclusions})

/* Here and below, `own` is the row that searched, and `other` the row that it hit. */
FUNCTION bool other_is_i(Pass pass, uint32_t own, uint32_t other)
{
    return pass.side == SIDE_WITHIN ? other < own : pass.side == SIDE_SECOND;
}

#ifdef GPU_PROFILE
FUNCTION void put_pair(Sink sink, uint32_t slot, uint32_t own, uint32_t other)
{
    ((GLOBAL uint2 *)sink.pairs)[slot] =
        other_is_i(sink.pass, own, other) ? make_uint2(other, own) : make_uint2(own, other);
}
#endif

/* If true, rows outside a partial pass's range need not search. */
FUNCTION bool own_is_always_i(Pass pass, bool same_level)
{
    return same_level || pass.side == SIDE_FIRST;
}

FUNCTION bool accepts_all(Filter filter)
{
    return !filter.pass.partial && !filter.own_tags && !filter.other_tags &&
           !may_exclude(filter.own_exclusions, filter.other_exclusions);
}

FUNCTION bool is_in_pass(Pass pass, uint32_t row)
{
    return row - pass.first_row < pass.end_row - pass.first_row;
}

FUNCTION bool pass_wants(Pass pass, uint32_t i, uint32_t j)
{
    return !pass.partial || is_in_pass(pass, i) || (pass.wants_both_ends && is_in_pass(pass, j));
}

FUNCTION bool accept_ignoring_keys(Filter filter, uint32_t own, uint32_t other, bool same_level)
{
    const Pass pass = filter.pass;
    const bool swapped = other_is_i(pass, own, other);
    const bool is_repeat = pass.partial && same_level && other <= own && is_in_pass(pass, other);
    const bool wanted =
        !is_repeat && pass_wants(pass, swapped ? other : own, swapped ? own : other);
    return wanted & tags_agree(tag_of(filter.own_tags, own), tag_of(filter.other_tags, other));
}

FUNCTION bool is_excluded(Filter filter, uint32_t own, uint32_t other)
{
    return share_a_key(filter.own_exclusions, own, filter.other_exclusions, other);
}

FUNCTION bool accept_hit(Filter filter, uint32_t own, uint32_t other, bool same_level)
{
    return accept_ignoring_keys(filter, own, other, same_level) && !is_excluded(filter, own, other);
}

#endif
