/* The scan in the middle of a radix pass, against a running sum. */
#include "base/numbers.h"
#include "configuration.h"
#include "random.h"
#include "rig.h"
#include "stages.h"

#include <stdlib.h>

enum { DIGITS = 3 };

/* A row for each digit: a counter for each tile, then room for the total. Rows are summed apart. */
static void scan_tiles(Rig *rig, const Buffer *buffer, uint32_t tiles, uint32_t *expected)
{
    const uint32_t width = tiles + 1;
    const SortArguments sort = {.counts = address_of(buffer), .chunks = tiles};
    LAUNCH(&rig->chain, scan_counts, DIGITS, &sort);
    for (uint32_t k = 0, sum = 0; k < DIGITS * width; k++) {
        uint32_t count = expected[k];
        expected[k] = sum;
        sum = k % width == tiles ? 0 : sum + count;
    }
}

/* A row for each chunk. The sum runs down one column after another. */
static void scan_chunks(Rig *rig, const Buffer *buffer, uint32_t chunks, uint32_t *expected)
{
    const SortArguments sort = {
        .room = 1, .digit.values = DIGITS, .counts = address_of(buffer), .chunks = chunks};
    LAUNCH(&rig->chain, place_chunks, 1, &sort);
    for (uint32_t k = 0, sum = 0; k < DIGITS * chunks; k++) {
        uint32_t *counter = &expected[k % chunks * DIGITS + k / chunks];
        sum += *counter;
        *counter = sum - *counter;
    }
}

START_TEST(counts_become_the_sums_before_them)
{
    const uint32_t lengths[] = {2, 3, 33, 257, 1024, 1025, 1026, 4098, 9001};
    const size_t words = (size_t)DIGITS * lengths[_i];
    uint32_t *expected = calloc(2 * words, sizeof *expected), *found = expected + words;
    rng random = {words};
    for (size_t k = 0; k < words; k++) expected[k] = random_below(&random, 1 << 16);

    Rig rig;
    rig_open(&rig);
    Buffer buffer = rig_put(&rig, expected, words);
    if (rig.engine->tuning.profile == PROFILE_GPU)
        scan_tiles(&rig, &buffer, lengths[_i] - 1, expected);
    else
        scan_chunks(&rig, &buffer, lengths[_i], expected);
    rig_take(&rig, &buffer, found);
    for (size_t k = 0; k < words; k++) ck_assert_uint_eq(found[k], expected[k]);
    free(expected);
}
END_TEST

Suite *prefix_scan_suite(void)
{
    Suite *suite = suite_create("prefix_scan");
    tcase_add_loop_test(add_group(suite, "small"), counts_become_the_sums_before_them, 0, 9);
    return suite;
}
