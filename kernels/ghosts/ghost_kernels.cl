/* The kernels that make ghosts, and that turn their candidates into pairs, in both profiles. */
#include "../platform/kernel.h"
#include "copies.h"
#include "image_pairs.h"

#define ENTITIES_FROM_PARAMETERS                                                                   \
    {                                                                                              \
        side, shapes, labels, tags, homes, skins, counters                                         \
    }

/* Spheres that have types have no radii. */
KERNEL(copy_by_row, SET)
{
    const Input input = INPUT_FROM_PARAMETERS;
    const Range share = own_share(count);
    FOR_MEMBERS (row, share) {
        Shapes shape;
        FOR_COMPONENTS (c) shape.at[c] = input.first[c] ? input_value(&input, row, c) : 0;
        put_shape(to, row, &shape);
    }
}

KERNEL(clear_bounds, GHOST)
{
    const Range share = own_share(max_uint(world.cell_count, 1));
    FOR_MEMBERS (cell, share) {
        for (size_t k = 0; k < BOUNDS_WORDS; k++)
            bounds[(size_t)BOUNDS_WORDS * cell + k] = UINT32_MAX;
    }
}

KERNEL(wrap_entities, GHOST)
{
    const Entities entities = ENTITIES_FROM_PARAMETERS;
    const Range share = own_share(side.count);
    FOR_MEMBERS (row, share) {
        wrap_entity(TABLES_FROM_PARAMETERS, &entities, row);
        bound_entity(TABLES_FROM_PARAMETERS, &entities, row, bounds);
    }
}

KERNEL(follow_entities, GHOST)
{
    const Entities entities = ENTITIES_FROM_PARAMETERS;
    const Range share = own_share(side.count);
    bool serves = true;
    FOR_MEMBERS (row, share) serves &= follow_entity(TABLES_FROM_PARAMETERS, &entities, row);
    if (!serves) compare_and_swap(&counters->is_outgrown[0], false, true);
}

/* Each row's count follows MAX_SHARES totals, as the length of a list does in csr_lists.h. */
KERNEL(count_ghosts, GHOST)
{
    GLOBAL const Skin *own_skins = skins;
    const Range share = own_share(side.count);
    uint64_t total = 0;
    FOR_MEMBERS (row, share) {
        total += totals[MAX_SHARES + row] =
            ghost_count(steps_of(TABLES_FROM_PARAMETERS, own_skins + row, bounds));
    }
    if (total) add_wide(&counters->pairs, total);
}

KERNEL(write_proxies, GHOST)
{
    const Tables tables = TABLES_FROM_PARAMETERS;
    const Proxies to = {proxies, groups, ghosts};
    GLOBAL const Skin *own_skins = skins;
    const Range share = own_share(side.count);
    FOR_MEMBERS (row, share) {
        if (side.is_searching)
            copy_searcher(tables, own_skins + row, row, to);
        else
            copy_ghosts(tables, own_skins + row, row, steps_of(tables, own_skins + row, bounds),
                        totals[MAX_SHARES + row], to);
    }
}

KERNEL(clear_bins, IMAGE)
{
    const Range bins = own_share(spec.bin_count);
    FOR_MEMBERS (bin, bins) histogram[bin] = (WideCount){0, 0};
}

/* Without candidates, every list is empty. */
KERNEL(visit_images, IMAGE)
{
    const ImageSearch search = {TABLES_FROM_PARAMETERS,
                                spec,
                                own_homes,
                                other_homes,
                                own_tags,
                                other_tags,
                                {own_exclusions, own_exclusion_count},
                                {other_exclusions, other_exclusion_count},
                                ids,
                                ghosts,
                                candidates,
                                candidates ? (uint32_t)candidate_offsets[spec.count] : 0};
    const ImageArrays to = {
        pairs,   neighbours, shifts, distances,
        vectors, edge_i,     edge_j, (uint64_t)spec.capacity * spec.entries_per_pair};
    const Histogram bins = {spec.bin_count, 0, bin_edges, 0, histogram};
    const Range share = own_share(spec.count);
    const bool is_repeat = spec.sink == IMAGES_TO_SLOTS;
    uint64_t entries = 0;
    if (is_repeat && load_shared(&counters->status) != STATUS_OK) return;
    FOR_MEMBERS (row, share) {
        Range list = {0, 0};
        if (cancels && *cancels > spec.cancels_before)
            stop_scan(counters);
        else if (candidates)
            list = (Range){(uint32_t)candidate_offsets[row], (uint32_t)candidate_offsets[row + 1]};
        if (offsets) offsets[row] = entries;
        const uint32_t length = visit_row(&search, row, list, &to,
                                          is_repeat ? totals[MAX_SHARES + row] : entries, &bins);
        if (row_counts) row_counts[row] = length;
        if (totals && !is_repeat) totals[MAX_SHARES + row] = length;
        entries += length;
    }
    if (offsets) offsets[spec.count] = counters->entries = (uint32_t)entries;
    if (entries && !is_repeat) add_wide(&counters->pairs, entries);
}

KERNEL(settle_images, IMAGE)
{
    if (worker() == 0) settle_entries(counters, spec.entries_per_pair, spec.stores, spec.capacity);
}
