/* A list where it is delivered, and a heap in that memory, for lists that are too long to be put in
 * order at once. */
#ifndef NPR_LIST_HEAP_H
#define NPR_LIST_HEAP_H

#include "../geometry/rule.h"

typedef struct {
    GLOBAL uint32_t *rows;
    GLOBAL Real *distances; /* These two may be NULL. */
    GLOBAL int32_t *shifts;
    uint32_t count;
    uint32_t nearest; /* Unless zero, it keeps only this many, and their order is by distance. */
} List;

typedef struct {
    uint32_t row;
    Real distance;
    int32_t shift[3];
} Entry;

FUNCTION Entry entry_at(const List *list, size_t k)
{
    Entry entry = {list->rows[k], list->distances ? list->distances[k] : 0, {0, 0, 0}};
    FOR_AXES (axis) entry.shift[axis] = list->shifts ? list->shifts[3 * k + (size_t)axis] : 0;
    return entry;
}

FUNCTION void put_entry(const List *list, size_t k, Entry entry)
{
    list->rows[k] = entry.row;
    if (list->distances) list->distances[k] = entry.distance;
    if (!list->shifts) return;
    UNROLLED for (size_t axis = 0; axis < 3; axis++) list->shifts[3 * k + axis] = entry.shift[axis];
}

FUNCTION bool comes_before(const List *list, Entry a, Entry b)
{
    return list->nearest && a.distance != b.distance ? a.distance < b.distance : a.row < b.row;
}

/* The first `count` entries are a heap with the last in order at its top, but for a hole at `k`.
 * Fills that, so that the heap has `entry` too. */
OUTLINED void sift_down(const List *list, uint32_t count, uint32_t k, Entry entry)
{
    for (uint32_t child = 2 * k + 1; child < count; k = child, child = 2 * k + 1) {
        child += child + 1 < count &&
                 comes_before(list, entry_at(list, child), entry_at(list, child + 1));
        if (!comes_before(list, entry, entry_at(list, child))) break;
        put_entry(list, k, entry_at(list, child));
    }
    put_entry(list, k, entry);
}

FUNCTION void make_heap(const List *list)
{
    for (uint32_t k = list->count / 2; k-- > 0;) sift_down(list, list->count, k, entry_at(list, k));
}

/* A list of the nearest becomes a heap once it is full. */
FUNCTION void offer_to_heap(List *list, Entry entry)
{
    if (list->count < list->nearest) {
        put_entry(list, list->count++, entry);
        if (list->count == list->nearest) make_heap(list);
    } else if (comes_before(list, entry, entry_at(list, 0))) {
        sift_down(list, list->count, 0, entry);
    }
}

FUNCTION void sort_list(const List *list)
{
    make_heap(list);
    for (uint32_t count = list->count; count-- > 1;) {
        const Entry last = entry_at(list, count);
        put_entry(list, count, entry_at(list, 0));
        sift_down(list, count, 0, last);
    }
}

#endif
