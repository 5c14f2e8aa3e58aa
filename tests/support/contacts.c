#include "contacts.h"

#include "memory.h"
#include "random.h"
#include "results.h"

#include <check.h>
#include <stdlib.h>

typedef struct placed {
    npr_contact contact;
    uint32_t slot;
} placed;

static int compare_contacts(const void *first, const void *second)
{
    const npr_contact *x = first, *y = second;
    return x->a != y->a ? (x->a > y->a) - (x->a < y->a) : (x->b > y->b) - (x->b < y->b);
}

static npr_contact contact_of(const scene *s, npr_pair pair)
{
    const scene *second = s->against ? s->against : s;
    uint64_t a = s->ids ? s->ids[pair.i] : pair.i, b = second->ids ? second->ids[pair.j] : pair.j;
    return s->against || a < b ? (npr_contact){a, b} : (npr_contact){b, a};
}

static void expect_listed(const npr_contact *list, uint64_t count, uint64_t k, npr_contact contact)
{
    ck_assert_msg(k < count && !compare_contacts(&list[k], &contact),
                  "event %ju of %ju is not (%ju, %ju)", (uintmax_t)k, (uintmax_t)count,
                  (uintmax_t)contact.a, (uintmax_t)contact.b);
}

void expect_changes(contacts *previous, const scene *s, const npr_result *result)
{
    placed *old = zeroed_array(previous->count, sizeof *old);
    bool *survives = zeroed_array(previous->count, sizeof *survives);
    for (uint32_t k = 0; k < previous->count; k++) old[k] = (placed){previous->items[k], k};
    qsort(old, previous->count, sizeof *old, compare_contacts);

    contacts now = {zeroed_array(result->count, sizeof(npr_contact)), result->count};
    uint64_t began = 0, ended = 0;
    for (uint64_t k = 0; k < now.count; k++) {
        now.items[k] = contact_of(s, result->pairs[k]);
        placed *found = bsearch(&now.items[k], old, previous->count, sizeof *old, compare_contacts);
        if (result->previous_slots[k] != (found ? found->slot : NPR_NO_SLOT))
            ck_abort_msg("%s: pair %ju has the wrong previous slot", s->name, (uintmax_t)k);
        if (found)
            survives[found->slot] = true;
        else
            expect_listed(result->began, result->began_count, began++, now.items[k]);
    }
    for (uint64_t k = 0; k < previous->count; k++) {
        if (!survives[k])
            expect_listed(result->ended, result->ended_count, ended++, previous->items[k]);
    }
    ck_assert_uint_eq(result->began_count, began);
    ck_assert_uint_eq(result->ended_count, ended);
    free(old);
    free(survives);
    free(previous->items);
    *previous = now;
}

void expect_events(contacts *previous, const scene *s, const npr_result *result)
{
    expect_pairs(s, result->pairs, result->count, false);
    expect_changes(previous, s, result);
}

scene scene_at_frame(variant kind, uint32_t count, uint32_t frame, bool with_ids)
{
    scene all = scene_cloud(kind, count, 7);
    for (uint32_t i = 0; i < count; i++)
        scene_move(&all, i, i % 2, 0.1f * (float)(frame * (i % 3)));
    if (!with_ids) return all;

    scene s = scene_pile(kind, count);
    uint32_t *order = zeroed_array(count, sizeof *order);
    rng random = {frame};
    s.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (random_below(&random, 10) == 0) continue;
        uint32_t place = random_below(&random, s.count + 1);
        order[s.count++] = order[place];
        order[place] = i;
    }
    s.ids = zeroed_array(s.count, sizeof *s.ids);
    for (uint32_t row = 0; row < s.count; row++) {
        scene_copy_row(&s, row, &all, order[row]);
        /* Half differ only in their high words, and one is all ones. */
        s.ids[row] = order[row] % 2 ? (uint64_t)order[row] << 40 : ~(uint64_t)order[row];
    }
    free(order);
    scene_free(&all);
    return s;
}
