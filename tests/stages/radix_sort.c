/* The radix sort of two-word items, against qsort. Passes over the second word come first, so the
 * result is right only if every later pass is stable. */
#include "base/numbers.h"
#include "pipeline/sort.h"
#include "random.h"
#include "rig.h"
#include "stages.h"

#include <stdlib.h>

static int compare_items(const void *first, const void *second)
{
    const uint32_t *a = first, *b = second;
    int word = a[0] == b[0];
    return (a[word] > b[word]) - (a[word] < b[word]);
}

/* The words are drawn from the `spread` values below `limit`. */
static void expect_sorted(uint32_t count, uint32_t limit, uint32_t spread)
{
    Rig rig;
    rig_open(&rig);

    const size_t words = 2 * (size_t)count;
    uint32_t *expected = malloc(2 * words * sizeof *expected), *found = expected + words;
    rng random = {count};
    for (size_t k = 0; k < words; k++) expected[k] = limit - 1 - random_below(&random, spread);

    Buffer items = rig_put(&rig, expected, words), spare = {0}, counts = {0};
    uint64_t counter_bytes = npr_counter_bytes(count, &rig.engine->tuning);
    ck_assert_int_eq(npr_buffer_resize(rig.engine, &spare, items.bytes, MEMORY_WORKING), NPR_OK);
    ck_assert_int_eq(npr_buffer_resize(rig.engine, &counts, counter_bytes, MEMORY_WORKING), NPR_OK);
    const SortArguments arguments = {.from = address_of(&items),
                                     .to = address_of(&spare),
                                     .room = count,
                                     .counts = address_of(&counts)};
    sort_items(&rig.chain, (PairSort){arguments, npr_radix_passes(limit - 1, &rig.engine->tuning)});
    rig_take(&rig, &items, found);

    qsort(expected, count, 2 * sizeof *expected, compare_items);
    ck_assert_msg(!memcmp(found, expected, words * sizeof *found), "%u items below %u", count,
                  limit);
    npr_buffer_release(rig.engine, &spare);
    npr_buffer_release(rig.engine, &counts);
    free(expected);
}

START_TEST(any_count_is_sorted)
{
    const uint32_t counts[] = {1, 2, 31, 33, 255, 257, 2047, 2048, 2049, 4095, 4097, 10007};
    for (size_t k = 0; k < LENGTH(counts); k++) expect_sorted(counts[k], 3000, 3000);
}
END_TEST

START_TEST(keys_of_any_width_are_sorted)
{
    const uint32_t limits[] = {1, 2, 256, 257, 2048, 2049, 65537, 1U << 30};
    for (size_t k = 0; k < LENGTH(limits); k++) expect_sorted(4500, limits[k], limits[k]);
}
END_TEST

START_TEST(the_highest_keys_are_not_taken_for_padding)
{
    expect_sorted(4500, 1U << 16, 1);
    expect_sorted(4500, 1U << 16, 3);
}
END_TEST

Suite *radix_sort_suite(void)
{
    Suite *suite = suite_create("radix_sort");
    TCase *medium = add_group(suite, "medium");
    tcase_add_test(medium, any_count_is_sorted);
    tcase_add_test(medium, keys_of_any_width_are_sorted);
    tcase_add_test(medium, the_highest_keys_are_not_taken_for_padding);
    return suite;
}
