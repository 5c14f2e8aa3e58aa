/* From a row's candidates, which are ghosts, to its pairs. The rule decides each, on the caller's
 * own numbers and the ghost's shift, and gives the same answer from both ends.
 *
 * A CPU takes the candidates in blocks, each step of which has no branch on what it finds. */
#ifndef NPR_IMAGE_PAIRS_H
#define NPR_IMAGE_PAIRS_H

#include "../neighbourhoods/histogram.h"
#include "../neighbourhoods/list_heap.h"
#include "homes.h"

#define BLOCK (BATCH == 1 ? 1 : 64)

typedef struct {
    Tables tables;
    ImageSpec spec;
    GLOBAL const Home *own_homes, *other_homes;
    GLOBAL const Tag *own_tags, *other_tags;
    Exclusions own_exclusions, other_exclusions;
    GLOBAL const uint64_t *ids; /* If pairs are oriented by them. */
    GLOBAL const Ghost *ghosts;
    GLOBAL const uint32_t *candidates;
    uint32_t candidate_count; /* Of all rows. */
} ImageSearch;

/* The entity whose candidates they are. */
typedef struct {
    uint32_t row, label;
    Tag tag;
    InSpace space;
    Shapes shape;
    int32_t shift[3];
} Searcher;

typedef struct {
    uint32_t count;
    uint32_t ghosts[BLOCK], rows[BLOCK];
    int32_t shifts[3 * BLOCK];
    Real vectors[DIMS * BLOCK], squares[BLOCK];
} Images;

FUNCTION Searcher searcher_at(const ImageSearch *search, uint32_t row)
{
    GLOBAL const Home *home = &search->own_homes[row];
    const Tag tag = tag_of(search->own_tags, row);
    const Searcher own = {row,
                          home->label,
                          tag,
                          space_in(cell_for(search->tables, tag.group)),
                          shape_at(home->at, 0),
                          {home->shift[0], home->shift[1], home->shift[2]}};
    return own;
}

/* False for the half of a set's pairs that belong to their other end. An entity's own images are
 * left to is_positive. */
FUNCTION bool is_own_half(const ImageSearch *search, uint32_t own, uint32_t other)
{
    if (!search->ids) return own <= other;
    return search->ids[own] < search->ids[other] ||
           (search->ids[own] == search->ids[other] && own <= other);
}

FUNCTION bool is_positive(const int32_t *shift)
{
    return (shift[0] ? shift[0] : shift[1] ? shift[1] : shift[2]) > 0;
}

FUNCTION bool passes_filters(const ImageSearch *search, const Searcher *own, uint32_t row)
{
    const Tag other = tag_of(search->other_tags, row);
    if (search->spec.are_queries) return row != own->label && (other.category & own->tag.mask);
    return tags_agree(own->tag, other) &&
           !share_a_key(search->own_exclusions, own->row, search->other_exclusions, row);
}

/* A ghost names its home, so it is fetched a block before that. */
FUNCTION void prefetch_candidates(const ImageSearch *search, uint32_t first, size_t length)
{
    if (BLOCK == 1 || first + 3 * BLOCK > search->candidate_count) return;
    GLOBAL const uint32_t *next = search->candidates + first + BLOCK;
    for (size_t k = 0; k < length; k++) {
        PREFETCH_FOR_READING(search->ghosts + next[BLOCK + k]);
        PREFETCH_FOR_READING(search->other_homes[search->ghosts[next[k]].row].shift);
    }
}

/* Takes the candidates from `first` that the filters allow, at most a block of them. */
FUNCTION void take_candidates(const ImageSearch *search, const Searcher *own, uint32_t first,
                              uint32_t end, Images *images)
{
    const bool filters = search->own_tags || search->other_tags || search->own_exclusions.keys ||
                         search->spec.are_queries;
    const uint32_t length = BLOCK == 1 ? 1 : min_uint(end - first, BLOCK);
    for (size_t k = 0; k < length; k++) images->ghosts[k] = search->candidates[first + k];
    images->count = length;
    prefetch_candidates(search, first, length);
    if (!filters && !search->spec.is_half) return;
    uint32_t count = 0;
    for (uint32_t k = 0; k < length; k++) {
        const uint32_t ghost = images->ghosts[BLOCK > 1 ? count : 0] = images->ghosts[k];
        const uint32_t row = search->ghosts[ghost].row;
        count += (!search->spec.is_half || is_own_half(search, own->row, row)) &
                 (!filters || passes_filters(search, own, row));
    }
    images->count = count;
}

FUNCTION bool is_nearest(InSpace space, const Shapes *own, const Shapes *other, const Image *image)
{
    const Image nearest = image_between(space, own, other);
    bool is_same = true;
    FOR_AXES (k) is_same &= nearest.periods[k] == image->periods[k];
    return is_same;
}

/* Gives each of the first `length` ghosts its row and its shift. False if every shift is zero. */
FUNCTION bool name_ghosts(const ImageSearch *search, const Searcher *own, Images *images,
                          size_t length)
{
    int32_t any = 0;
    for (size_t k = 0; k < length; k++) {
        const Ghost ghost = search->ghosts[images->ghosts[k]];
        GLOBAL const int32_t *wrap = search->other_homes[ghost.row].shift;
        images->rows[k] = ghost.row;
        UNROLLED for (size_t edge = 0; edge < 3; edge++) any |= images->shifts[3 * k + edge] =
            ghost.shift[edge] + wrap[edge] - own->shift[edge];
    }
    return any;
}

/* Measures image k, and returns whether it makes a pair. */
FUNCTION bool meet_ghost(const ImageSearch *search, World world, bool is_shifted,
                         const Searcher *own, Images *images, size_t k)
{
    const int32_t *shift = images->shifts + 3 * k;
    GLOBAL const Home *home = &search->other_homes[images->rows[k]];
    const Shapes other = shape_at(home->at, 0);
    const Image image = image_at(own->space, shift);
    Real vector[DIMS];
    FOR_AXES (axis) {
        vector[axis] = other.at[axis] - own->shape.at[axis];
        if (is_shifted) vector[axis] += image.offset[axis];
        images->vectors[DIMS * k + (size_t)axis] = vector[axis];
    }
    const Real squares = images->squares[k] = sum_of_squares(vector);

    if (images->rows[k] == own->row && search->spec.is_within) {
        const bool is_itself = !(shift[0] | shift[1] | shift[2]);
        if (is_itself || (search->spec.is_half && !is_positive(shift))) return false;
    }
    if (!world.all_images && !is_nearest(own->space, &own->shape, &other, &image)) return false;
    if (BOXES) return overlap_at(false, &own->shape, &other, image.offset);
    if (world.type_count) {
        const Real cutoff = search->tables.cutoffs[own->label * world.type_count + home->label];
        return (squares <= cutoff * cutoff) & (cutoff > 0);
    }
    const Real reach = reach_of(world.reach_is_max, own->shape.at[RADIUS], other.at[RADIUS]);
    return squares <= reach * reach;
}

/* Lists the images that make no pair, and returns how many they are. */
FUNCTION uint32_t find_misses(const ImageSearch *search, World world, bool is_shifted,
                              const Searcher *own, Images *images, size_t length, uint32_t *misses)
{
    uint32_t count = 0;
    for (size_t k = 0; k < length; k++) {
        misses[count] = (uint32_t)k;
        count += !meet_ghost(search, world, is_shifted, own, images, k);
    }
    return count;
}

FUNCTION void move_image(Images *images, size_t from, size_t to)
{
    images->ghosts[to] = images->ghosts[from];
    images->rows[to] = images->rows[from];
    images->squares[to] = images->squares[from];
    UNROLLED for (size_t k = 0; k < 3; k++) images->shifts[3 * to + k] =
        images->shifts[3 * from + k];
    UNROLLED for (size_t k = 0; k < DIMS; k++) images->vectors[DIMS * to + k] =
        images->vectors[DIMS * from + k];
}

/* Keeps those of the candidates that make pairs, in their order if that was asked for. */
FUNCTION void meet_ghosts(const ImageSearch *search, const Searcher *own, Images *images)
{
    const size_t length = BLOCK > 1 ? images->count : images->count > 0;
    uint32_t misses[BLOCK + 1];
    const World world = search->tables.world;
    const bool is_shifted = name_ghosts(search, own, images, length);
    /* A CPU has copies of the loop for a graph's usual rule, within the cell and near its faces. */
    const World usual = {.all_images = true};
    const bool has_copies = !BOXES & (BLOCK > 1);
    const bool is_usual =
        has_copies && world.all_images && !world.type_count && !world.reach_is_max;
    const uint32_t miss_count =
        !is_usual    ? find_misses(search, world, true, own, images, length, misses)
        : is_shifted ? find_misses(search, usual, true, own, images, length, misses)
                     : find_misses(search, usual, false, own, images, length, misses);
    images->count = (uint32_t)length - miss_count;
    if (BLOCK == 1) return;
    misses[miss_count] = (uint32_t)length;
    for (uint32_t miss = 0; miss < miss_count; miss++) {
        if (search->spec.is_sorted) {
            for (size_t k = misses[miss] + 1; k < misses[miss + 1]; k++)
                move_image(images, k, k - miss - 1);
        } else {
            move_image(images, length - 1 - miss, misses[miss_count - 1 - miss]);
        }
    }
}

/* As measure_pair has it. */
FUNCTION Real square_of(const Images *images, size_t k)
{
    return images->squares[k] >= 4 * MIN_RADIUS * MIN_RADIUS ? images->squares[k] : 0;
}

FUNCTION Real distance_of(const Images *images, size_t k)
{
    return exact_root(square_of(images, k));
}

/* Any of these may be NULL. */
typedef struct {
    GLOBAL Pair *pairs;
    GLOBAL uint32_t *neighbours;
    GLOBAL int32_t *shifts;
    GLOBAL Real *distances, *vectors;
    GLOBAL uint64_t *edge_i, *edge_j;
    uint64_t room; /* In entries. */
} ImageArrays;

/* A constant on a GPU, so that a block's arrays stay in registers. */
#define FOR_FITTING(k, array, width)                                                               \
    if (array)                                                                                     \
        for (size_t(k) = 0; (k) < (BLOCK > 1 ? count : 1) * (width); (k)++)

#define SLOTS_AHEAD 256
#define PREFETCH_SLOTS(array, width)                                                               \
    for (size_t k = 0; (array) && k < count * (width) * sizeof *(array); k += 64)                  \
    PREFETCH_IF_ALONE((array) + (slot + SLOTS_AHEAD) * (width), k)

/* A CPU writes each array in bursts, which its own prefetcher would wait for. */
FUNCTION void prefetch_slots(const ImageArrays *to, uint64_t slot, size_t count)
{
    PREFETCH_SLOTS(to->neighbours, 1);
    PREFETCH_SLOTS(to->shifts, 3);
    PREFETCH_SLOTS(to->distances, 1);
    PREFETCH_SLOTS(to->vectors, DIMS);
    PREFETCH_SLOTS(to->edge_i, 1);
    PREFETCH_SLOTS(to->edge_j, 1);
}

/* Stores those that fit, from `slot` on. */
FUNCTION void store_images(const ImageArrays *to, uint64_t slot, uint32_t row, const Images *images)
{
    if (slot >= to->room || !images->count) return;
    const size_t count = min_uint(images->count, (uint32_t)(to->room - slot));
    FOR_FITTING(k, to->pairs, 1) to->pairs[slot + k] = (Pair){row, images->rows[k]};
    FOR_FITTING(k, to->neighbours, 1) to->neighbours[slot + k] = images->rows[k];
    FOR_FITTING(k, to->shifts, 3) to->shifts[3 * slot + k] = images->shifts[k];
    FOR_FITTING(k, to->distances, 1) to->distances[slot + k] = distance_of(images, k);
    FOR_FITTING(k, to->vectors, DIMS) to->vectors[DIMS * slot + k] = images->vectors[k];
    FOR_FITTING(k, to->edge_i, 1) to->edge_i[slot + k] = row;
    FOR_FITTING(k, to->edge_j, 1) to->edge_j[slot + k] = images->rows[k];
}

/* While the nearest are chosen, the list holds ghosts in place of rows, and squares in place of
 * distances. */
FUNCTION void offer_images(List *nearest, const Images *images)
{
    for (uint32_t k = 0; k < BLOCK && k < images->count; k++) {
        const Entry entry = {images->ghosts[k], square_of(images, k), {0, 0, 0}};
        offer_to_heap(nearest, entry);
    }
}

FUNCTION void store_nearest(const ImageSearch *search, const Searcher *own, const List *nearest,
                            const ImageArrays *to, uint64_t slot, Images *images)
{
    sort_list(nearest);
    for (uint32_t k = 0; k < nearest->count; k++) {
        images->ghosts[0] = nearest->rows[k];
        name_ghosts(search, own, images, 1);
        images->count = meet_ghost(search, search->tables.world, true, own, images, 0);
        store_images(to, slot + k, own->row, images);
    }
}

FUNCTION void add_to_bins(const Histogram *histogram, const Images *images)
{
    for (uint32_t k = 0; k < BLOCK && k < images->count; k++) {
        const Real distance = distance_of(images, k);
        if (distance >= histogram->edges[0] && distance < histogram->edges[histogram->bin_count])
            add_wide(&histogram->totals[bin_of(histogram, distance)], 1);
    }
}

/* Hands the pairs among a row's candidates to the sink, and returns the length of its list. */
FUNCTION uint32_t visit_row(const ImageSearch *search, uint32_t row, Range candidates,
                            const ImageArrays *to, uint64_t slot, const Histogram *histogram)
{
    const ImageSpec spec = search->spec;
    if (candidates.begin == candidates.end) return 0;
    const Searcher own = searcher_at(search, row);
    const bool ranks = spec.nearest && spec.sink == IMAGES_TO_SLOTS;
    List nearest = {ranks ? to->neighbours + slot : 0, ranks ? to->distances + slot : 0, 0, 0,
                    spec.nearest};
    Images images;
    uint32_t length = 0;
    for (uint32_t first = candidates.begin; first < candidates.end; first += BLOCK) {
        take_candidates(search, &own, first, candidates.end, &images);
        if (BLOCK > 1) prefetch_slots(to, slot + length, images.count);
        meet_ghosts(search, &own, &images);
        if (ranks)
            offer_images(&nearest, &images);
        else if (spec.sink == IMAGES_TO_HISTOGRAM)
            add_to_bins(histogram, &images);
        else if (spec.sink != IMAGES_TO_LENGTHS)
            store_images(to, slot + length, row, &images);
        length += images.count;
    }
    if (ranks) store_nearest(search, &own, &nearest, to, slot, &images);
    return spec.nearest ? min_uint(length, spec.nearest) : length;
}

#endif
