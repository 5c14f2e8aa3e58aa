/* Which pointers a CUDA context reads. A kernel that read a wrong one would lose the device. */
#include "on_device.h"
#include "with_cuda.h"

static finder f;
static scene s;
static npr_shapes shapes;
static void *rows;

static void begin(void)
{
    f = finder_open();
    s = scene_cloud(SPHERES_3D, 200, 1);
    rows = upload(f.context, &s, &shapes);
}

static void end(void)
{
    device()->release(f.context, rows);
    finder_close(&f);
    scene_free(&s);
}

static size_t row_bytes(void)
{
    return sizeof(float) * s.count * s.width;
}

static npr_shapes shapes_at(void *address)
{
    npr_shapes moved = shapes;
    moved.centres[0].buffer = moved.radii.buffer = address;
    moved.radii.offset -= moved.centres[0].offset;
    moved.centres[0].offset = 0;
    return moved;
}

static void expect_to_be_read(npr_shapes given)
{
    f.result.size = sizeof f.result;
    expect_status(f.context, npr_set_update(f.set, &given), NPR_OK);
    expect_status(f.context, npr_search_run(f.search, f.set, NULL, &f.result), NPR_OK);
    expect_result(&s, ANY_ORDER, &f.result);
}

static void expect_refusal(npr_shapes given, const char *words)
{
    expect_error(f.context, npr_set_update(f.set, &given), NPR_ERROR_ARGUMENT, words);
    expect_to_be_read(shapes);
}

START_TEST(a_stray_pointer_is_refused)
{
    expect_refusal(shapes_at(s.rows), "first value of a view's buffer is not in memory that CUDA");
    npr_shapes with_labels = shapes;
    with_labels.groups.buffer = s.rows;
    expect_refusal(with_labels, "first value");
    npr_shapes too_long = shapes;
    too_long.radii.stride = (size_t)1 << 31; /* Far from any other allocation. */
    expect_refusal(too_long, "last value");
}
END_TEST

START_TEST(a_pointer_into_an_array_needs_only_the_alignment_of_a_value)
{
    expect_to_be_read(shapes_at((char *)rows + shapes.centres[0].offset));
    expect_refusal(shapes_at((char *)rows + 2), "not a multiple of 4 bytes");
}
END_TEST

START_TEST(pinned_memory_is_read_in_place)
{
    void *pinned = NULL;
    enter(f.context);
    CU(cuMemAllocHost_v2, &pinned, row_bytes());
    memcpy(pinned, s.rows, row_bytes());
    expect_to_be_read(shapes_at(pinned));
    CU(cuMemFreeHost, pinned);
    leave();
}
END_TEST

/* With one GPU, both are its own. */
START_TEST(another_gpus_memory_is_refused_unless_it_is_managed)
{
    CUdevice own = 0;
    enter(f.context);
    CU(cuCtxGetDevice, &own);
    leave();
    const CUdevice other = (own + 1) % (CUdevice)npr_cuda_device_count();
    CUcontext context = NULL;
    CUdeviceptr plain = 0, managed = 0;
    CU(cuDevicePrimaryCtxRetain, &context, other);
    CU(cuCtxPushCurrent_v2, context);
    CU(cuMemAlloc_v2, &plain, row_bytes());
    CU(cuMemAllocManaged, &managed, row_bytes(), CU_MEM_ATTACH_GLOBAL);
    memcpy(address_of(managed), s.rows, row_bytes());
    expect_to_be_read(shapes_at(address_of(managed)));
    if (other != own) expect_refusal(shapes_at(address_of(plain)), "on another GPU");
    CU(cuMemFree_v2, plain);
    CU(cuMemFree_v2, managed);
    leave();
    CU(cuDevicePrimaryCtxRelease_v2, other);
}
END_TEST

Suite *cuda_pointers_suite(void)
{
    Suite *suite = suite_create("cuda_pointers");
    if (!on_cuda()) return suite;
    TCase *small = add_stream_group(suite);
    tcase_add_checked_fixture(small, begin, end);
    tcase_add_test(small, a_stray_pointer_is_refused);
    tcase_add_test(small, a_pointer_into_an_array_needs_only_the_alignment_of_a_value);
    tcase_add_test(small, pinned_memory_is_read_in_place);
    tcase_add_test(small, another_gpus_memory_is_refused_unless_it_is_managed);
    return suite;
}
