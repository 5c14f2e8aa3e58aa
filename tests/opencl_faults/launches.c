/* What a frame asks of the driver. */
#include "crystal_scene.h"
#include "faults.h"

START_TEST(most_frames_time_no_launch_and_still_report_their_stages)
{
    enum { FRAMES = 40 };
    finder f = finder_with_tuning(_i ? "stage_times=1" : NULL);
    scene s = scene_cloud(SPHERES_3D, 3000, 1);
    int timed_frames = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        const uint64_t before = layer.timed_launches;
        expect_status(f.context, finder_run(&f, &s, ANY_ORDER), NPR_OK);
        timed_frames += layer.timed_launches > before;
        ck_assert(f.result.stage_ms[NPR_STAGE_SORT] > 0 && f.result.stage_ms[NPR_STAGE_SCAN] > 0);
        ck_assert(f.result.stage_ms[NPR_STAGE_ORDER] == 0);
    }
    ck_assert_int_eq(timed_frames, _i ? FRAMES : 3);
    expect_status(f.context, finder_run(&f, &s, SORTED), NPR_OK);
    ck_assert(f.result.stage_ms[NPR_STAGE_ORDER] > 0);
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

START_TEST(a_frame_with_a_bvh_takes_few_launches)
{
    finder f = finder_open_on(open_context(context_options()),
                              (npr_set_options){.method = NPR_METHOD_TREE});
    scene s = scene_cloud(SPHERES_3D, 20000, 1);
    expect_status(f.context, finder_run(&f, &s, ANY_ORDER), NPR_OK);
    const uint64_t before = layer.launches;
    expect_frame(&f, &s, ANY_ORDER);
    ck_assert_uint_le(layer.launches - before, 32);
    destroy_releasing_all(f.context);
    scene_free(&s);
}
END_TEST

/* The same entities, in a few cells and then in many. */
START_TEST(launches_do_not_grow_with_the_groups)
{
    finder f = finder_open_on(open_context(context_options()),
                              (npr_set_options){.method = NPR_METHOD_GRID});
    uint64_t launches[2];
    for (int k = 0; k < 2; k++) {
        scene s = k ? scene_batch(SPHERES_3D, 500, 4) : scene_batch(SPHERES_3D, 20, 100);
        s.images = NPR_IMAGES_ALL;
        expect_status(f.context, finder_run(&f, &s, everything_about(&s)), NPR_OK);
        const uint64_t before = layer.launches;
        expect_status(f.context, finder_run(&f, &s, everything_about(&s)), NPR_OK);
        ck_assert_uint_gt(f.result.count, 0);
        launches[k] = layer.launches - before;
        scene_free(&s);
    }
    ck_assert_uint_le(launches[1], launches[0]);
    destroy_releasing_all(f.context);
}
END_TEST

Suite *launches_suite(void)
{
    Suite *suite = suite_create("launches");
    TCase *medium = add_group(suite, "medium");
    tcase_add_loop_test(medium, most_frames_time_no_launch_and_still_report_their_stages, 0, 2);
    if (on_gpu_profile()) tcase_add_test(medium, a_frame_with_a_bvh_takes_few_launches);
    if (on_gpu_profile()) tcase_add_test(medium, launches_do_not_grow_with_the_groups);
    return suite;
}
