/* An invalid entity fails the frame with its row and the reason, or is left out on request. */
#include "suites.h"

typedef struct fault {
    bool boxes;
    int column; /* From the end of the row if negative. */
    float value;
    npr_invalid_reason reason;
} fault;

static const fault faults[] = {
    {false, 0, NAN, NPR_INVALID_NAN},
    {false, -2, -NAN, NPR_INVALID_NAN},
    {false, -1, NAN, NPR_INVALID_NAN},
    {false, 1, INFINITY, NPR_INVALID_CENTRE},
    {false, -2, -INFINITY, NPR_INVALID_CENTRE},
    {false, -1, -FLT_MIN, NPR_INVALID_RADIUS},
    {false, -1, 0x1.000002p62f, NPR_INVALID_RADIUS},
    {false, -1, INFINITY, NPR_INVALID_RADIUS},
    {true, 0, NAN, NPR_INVALID_NAN},
    {true, -1, NAN, NPR_INVALID_NAN},
    {true, 1, 1000, NPR_INVALID_BOX},
    {true, 0, INFINITY, NPR_INVALID_BOX},
    {true, -1, -1000, NPR_INVALID_BOX},
};

/* The k-th fault that suits the scene, starting again after the last. */
static const fault *fault_for(const scene *s, size_t k)
{
    for (size_t at = 0;; at = (at + 1) % LENGTH(faults))
        if (faults[at].boxes == s->boxes && k-- == 0) return &faults[at];
}

static void spoil(scene *s, uint32_t i, const fault *how)
{
    scene_row(s, i)[how->column < 0 ? (int)s->width + how->column : how->column] = how->value;
}

START_TEST(the_lowest_invalid_row_is_reported_and_the_next_frame_works)
{
    const npr_method methods[] = {NPR_METHOD_GRID, NPR_METHOD_BRUTE};
    for (size_t m = 0; m < LENGTH(methods); m++) {
        finder f = finder_open_on(shared_context(), (npr_set_options){.method = methods[m]});
        scene good = scene_cloud(_i, 701, 1);
        for (uint32_t k = 0; k < 8; k++) {
            scene s = scene_cloud(_i, 701, 1);
            uint32_t row = 100 * k;
            for (uint32_t later = row + 1; later < s.count; later += 130)
                spoil(&s, later, fault_for(&s, later));
            spoil(&s, row, fault_for(&s, k));
            expect_invalid(&f, &s, row, fault_for(&s, k)->reason);
            scene_free(&s);
        }
        ck_assert_ptr_nonnull(strstr(npr_message(f.context), "700"));
        expect_frame(&f, &good, ANY_ORDER);
        ck_assert_int_eq(f.result.invalid_reason, NPR_VALID);
        finder_close(&f);
        scene_free(&good);
    }
}
END_TEST

START_TEST(a_lone_entity_is_validated)
{
    scene s = scene_pile(_i, 1);
    spoil(&s, 0, fault_for(&s, 0));
    finder f = finder_open();
    npr_request request = {.output = NPR_OUTPUT_COUNT};
    expect_status(f.context, finder_run(&f, &s, request), NPR_ERROR_ENTITY);
    ck_assert_int_eq(f.result.invalid_reason, NPR_INVALID_NAN);
    finder_close(&f);
    scene_free(&s);
}
END_TEST

START_TEST(skipped_entities_are_counted_and_the_rest_keep_their_rows)
{
    const uint32_t intervals[] = {1, 2, 7, 700};
    const npr_method methods[] = {NPR_METHOD_GRID, NPR_METHOD_BRUTE};
    for (size_t m = 0; m < LENGTH(methods); m++) {
        npr_set_options options = {.method = methods[m], .skip_invalid = true};
        finder f = finder_open_on(shared_context(), options);
        for (size_t k = 0; k < LENGTH(intervals); k++) {
            scene s = scene_cloud(_i, 700, k);
            scene_resize(&s, 1, 50);
            for (uint32_t i = 0; i < s.count; i += intervals[k]) spoil(&s, i, fault_for(&s, i));
            expect_frame(&f, &s, SORTED);
            ck_assert_uint_eq(f.result.skipped, s.count / intervals[k]);
            scene_free(&s);
        }
        finder_close(&f);
    }
}
END_TEST

START_TEST(radii_at_the_edge_of_the_range_are_valid)
{
    const float radii[] = {0, -0.0f, -FLT_TRUE_MIN, 0x1p62f};
    scene s = scene_pile(SPHERES_3D, LENGTH(radii));
    for (uint32_t i = 0; i < s.count; i++) scene_resize(&s, i, radii[i]);
    ck_assert_uint_eq(expect_scene(s).count, 6);
}
END_TEST

Suite *invalid_entities_suite(void)
{
    Suite *suite = suite_create("invalid_entities");
    TCase *small = add_group(suite, "small");
    add_for_each_variant(small, the_lowest_invalid_row_is_reported_and_the_next_frame_works);
    add_for_each_variant(small, a_lone_entity_is_validated);
    add_for_each_variant(small, skipped_entities_are_counted_and_the_rest_keep_their_rows);
    tcase_add_test(small, radii_at_the_edge_of_the_range_are_valid);
    return suite;
}
