/* A wrong `distinct` would report pairs twice, in tables larger than any test scene fills. */
#include "grid/strides.h"

#include "base/numbers.h"
#include "records.h"
#include "stages.h"

/* Whether two rows of a block, this far apart, have a key in common. */
static bool rows_collide(Strides strides, uint32_t table, int y, int z)
{
    uint32_t offset = ((uint32_t)y * strides.y + (uint32_t)z * strides.z) & (table - 1);
    return min_uint(offset, table - offset) < 2 * strides.distinct;
}

START_TEST(no_two_cells_of_a_block_share_a_key)
{
    const uint32_t table = 1U << (MIN_TABLE_BITS + _i);
    for (int dims = 2; dims <= 3; dims++) {
        const Strides strides = SCATTERING_STRIDES[_i][dims - 2];
        const int side = (int)strides.distinct;
        uint32_t collisions = 0;
        for (int z = 0; z < (dims == 3 ? side : 1); z++)
            for (int y = z ? 1 - side : 1; y < side; y++)
                collisions += rows_collide(strides, table, y, z);
        ck_assert_uint_eq(collisions, 0);
        ck_assert_int_ge(side, 2);
    }
}
END_TEST

Suite *strides_suite(void)
{
    Suite *suite = suite_create("strides");
    tcase_add_loop_test(add_group(suite, "small"), no_two_cells_of_a_block_share_a_key, 0,
                        LENGTH(SCATTERING_STRIDES));
    return suite;
}
