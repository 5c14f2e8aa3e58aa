/* The kernels that compare a frame's pairs with the previous frame's, in the order of launch. */
#include "../platform/kernel.h"
#include "contact_events.h"
#include "id_maps.h"
#include "matching.h"

#define COMPARISON_FROM_PARAMETERS(is_first_step)                                                  \
    comparison_of(now, &now_layout, then, &then_layout, counters, is_first_step)

KERNEL(open_contacts, CONTACT)
{
    const Comparison comparison = COMPARISON_FROM_PARAMETERS(true);
    open_cache(&comparison, first_ids, second_ids);
}

KERNEL(map_ids, CONTACT)
{
    const Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    map_ids_of_sets(&comparison);
}

KERNEL(match_contacts, CONTACT)
{
    SHARED uint32_t scratch[GROUP_SCRATCH];
    const Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    match_pairs(scratch, &comparison, pairs, previous_slots);
}

KERNEL(count_events, CONTACT)
{
    SHARED uint32_t scratch[GROUP_SCRATCH];
    const Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    count_ended(scratch, &comparison);
}

KERNEL(write_events, CONTACT)
{
    SHARED uint32_t scratch[PREFIX_SCRATCH];
    const Comparison comparison = COMPARISON_FROM_PARAMETERS(false);
    list_events(scratch, &comparison, previous_slots, began, ended);
}

/* Puts the lower id first. It comes before the sort, whether or not there is a history. */
KERNEL(orient_pairs, CONTACT)
{
    const Range share = own_share(complete_pairs(counters));
    FOR_MEMBERS (k, share) {
        const Pair pair = pairs[k];
        const uint32_t swap = first_ids[pair.j] < first_ids[pair.i] ? pair.i ^ pair.j : 0;
        pairs[k] = (Pair){pair.i ^ swap, pair.j ^ swap};
    }
}
