/* The caller's own kernel, looping over neighbours through the library's source. */
#include "on_device.h"
#include "own_kernels.h"

#include "rule.h"

#include <stdio.h>

#define GRID ((npr_set_options){.method = NPR_METHOD_GRID})

enum { ROOM = 400, UNTOUCHED = 0xFFFF };

/* Only the first half of a real is used in float32. */
typedef struct entry {
    uint64_t distance, square, separation[3];
    uint32_t row, row_at_position;
    npr_shift shift;
    uint32_t unused;
} entry;

typedef struct list {
    uint32_t length, is_valid;
    entry entries[ROOM];
} list;

/* Its names are ones that the library's kernels have too. */
static const char VISIT[] =
    "typedef union { npr_real value; double_word bits; } Real;\n"
    "typedef struct { Real distance, square, separation[3]; unsigned row, at; int shift[4]; } "
    "Tag;\n"
    "typedef struct { unsigned length, is_valid; Tag entries[400]; } Plan;\n"
    "enum { overlap, separate, Range, LANES, uint32_t, NO_ROW, FUNCTION };\n"
    "KERNEL void visit(GLOBAL Plan *lists, NPR_INDEX_PARAMETERS(own)) {\n"
    "    const npr_index index = NPR_INDEX(own);\n"
    "    npr_iterator it = npr_neighbours_at(index, WORKER);\n"
    "    npr_neighbour n;\n"
    "    if (WORKER >= npr_count(index)) {\n"
    "        if (npr_next(&it, &n)) lists[0].is_valid = 2;\n"
    "        return;\n"
    "    }\n"
    "    GLOBAL Plan *list = lists + npr_row_at(index, WORKER);\n"
    "    unsigned length = 0;\n"
    "    for (; length < 400 && npr_next(&it, &n); length++) {\n"
    "        GLOBAL Tag *entry = list->entries + length;\n"
    "        entry->distance.value = npr_distance(&n);\n"
    "        entry->square.value = n.squared_distance;\n"
    "        for (int k = 0; k < 3; k++) entry->separation[k].value = n.separation[k];\n"
    "        for (int k = 0; k < 3; k++) entry->shift[k] = n.shift[k];\n"
    "        entry->row = n.row;\n"
    "        entry->at = npr_row_at(index, n.position);\n"
    "    }\n"
    "    list->length = length + npr_next(&it, &n);\n"
    "    list->is_valid = npr_is_valid(index);\n"
    "}\n";

static own_kernel *build_visit(const finder *f)
{
    char text[sizeof VISIT + 64];
    snprintf(text, sizeof text, "typedef %s double_word;\n%s",
             on_cuda() ? "unsigned long long" : "ulong", VISIT);
    return build_own_kernel(f, text);
}

static double real_in(const scene *s, const uint64_t *word)
{
    float narrow;
    double wide;
    memcpy(&narrow, word, sizeof narrow);
    memcpy(&wide, word, sizeof wide);
    return s->float64 ? wide : narrow;
}

static void expect_measure(const scene *s, npr_pair pair, const char *name, double found,
                           double expected, double tolerance)
{
    if (fabs(found - expected) <= tolerance) return;
    ck_abort_msg("%s: the %s of row %u's neighbour %u is %a, not %a", s->name, name, pair.i, pair.j,
                 found, expected);
}

static void expect_measures(const scene *s, const rule *r, uint32_t row, const entry *e)
{
    const npr_pair pair = {row, e->row};
    const shape a = shape_of(s, row), b = shape_of(s, e->row);
    const npr_shift shift = rule_shift(r, &a, &b);
    const double periods[3] = {shift.periods[0], shift.periods[1], shift.periods[2]};
    double from[3], to[3], square = 0;
    scene_centre(s, row, from);
    scene_centre(s, e->row, to);
    double rounding = 1e-6; /* In a skewed cell, one axis's distance from the origin affects all. */
    for (int axis = 0; axis < 3; axis++) rounding += 1e-6 * (fabs(from[axis]) + fabs(to[axis]));
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double along = real_in(s, &e->separation[axis]);
        const double offset = axis < s->dims ? scene_along_edges(s, periods, axis) : 0;
        expect_measure(s, pair, "shift", e->shift.periods[axis], periods[axis], 0);
        expect_measure(s, pair, "separation", along, from[axis] - (to[axis] + offset), rounding);
        square = scene_rounded(s, square + scene_rounded(s, along * along));
    }
    expect_measure(s, pair, "row at the position", e->row_at_position, e->row, 0);
    expect_measure(s, pair, "squared distance", real_in(s, &e->square), square, 0);
    if (!s->boxes)
        expect_measure(s, pair, "distance", real_in(s, &e->distance), rule_distance(r, &a, &b), 0);
}

/* Each pair must be in the lists of both its rows, once. */
static void expect_lists(const scene *s, const list *lists, bool is_valid)
{
    const rule r = rule_of(s);
    pair_list seen_by[2] = {{0}};
    for (uint32_t row = 0; row < s->count; row++) {
        const list *own = &lists[row];
        if (own->length >= ROOM || own->is_valid != is_valid)
            ck_abort_msg("row %u has length %u and validity %u", row, own->length, own->is_valid);
        for (const entry *e = own->entries; e < own->entries + own->length; e++) {
            const npr_pair pair = row < e->row ? (npr_pair){row, e->row} : (npr_pair){e->row, row};
            pair_list_append(&seen_by[row > e->row], &pair, 1);
        }
    }
    for (int end = 0; end < 2; end++) {
        expect_pairs(s, seen_by[end].pairs, seen_by[end].count, false);
        pair_list_free(&seen_by[end]);
    }
    for (uint32_t row = 0; row < s->count; row++)
        for (uint32_t k = 0; k < lists[row].length; k++)
            expect_measures(s, &r, row, &lists[row].entries[k]);
}

/* The queue is held up from before the update until after the launch. Frees the scene. */
static void expect_visit(const finder *f, own_kernel *kernel, scene s, bool is_valid)
{
    const size_t bytes = s.count * sizeof(list);
    list *lists = zeroed_array(bytes, 1);
    for (uint32_t row = 0; row < s.count; row++) lists[row].length = UNTOUCHED;
    void *buffer = writable_buffer(f->context, lists, bytes);
    npr_shapes shapes;
    void *rows = upload(f->context, &s, &shapes);
    expect_status(f->context, npr_set_update(f->set, &shapes), NPR_OK);
    device()->hold(f->context);
    expect_status(f->context, npr_set_update(f->set, &shapes), NPR_OK);
    expect_status(f->context, launch_own_kernel(f, kernel, buffer, s.count), NPR_OK);
    device()->let_go();
    read_buffer(f->context, buffer, lists, bytes);
    ck_assert_uint_gt(oracle_count(&s), 0);
    expect_lists(&s, lists, is_valid);
    device()->release(f->context, rows);
    device()->release(f->context, buffer);
    free(lists);
    scene_free(&s);
}

static scene with_three_sizes(scene s)
{
    for (uint32_t row = 0; row < s.count; row++)
        if (row % 20) scene_resize(&s, row, scene_radius(&s, row) / (row % 2 ? 8 : 64));
    return s;
}

static scene with_filters(scene s)
{
    s.groups = scene_labels(&s, 3, 1);
    s.categories = scene_labels(&s, 8, 2);
    s.masks = scene_labels(&s, 8, 3);
    return s;
}

static scene with_keys(scene s)
{
    scene_give_keys(&s, 2, 1);
    return s;
}

static scene with_max_reach(scene s)
{
    s.reach = NPR_REACH_MAX;
    return s;
}

/* Its cells outnumber a level's keys. */
static scene with_outliers(scene s)
{
    for (uint32_t row = 0; row < 8; row++) scene_move(&s, row, row % s.dims, 1e4 * (row + 1));
    return s;
}

static scene with_a_nan(scene s)
{
    scene_set(&s, 7, 0, NAN);
    return s;
}

/* A few clusters in a cell so wide that stencils share keys. They lie across its corner. */
static scene in_a_wide_cell(variant kind)
{
    scene s = scene_cloud(kind, 300, 5);
    scene_set_period(&s, 3000);
    return s;
}

static void visit_periodic_cells(const finder *f, own_kernel *kernel, variant kind)
{
    for (int k = 0; k < CELL_COUNT; k++) {
        expect_visit(f, kernel, scene_periodic(kind, cells[k], 300, 1), true);
        expect_visit(f, kernel, scene_in_cell(kind, cells[k], 4.1, 60, 2), true);
    }
    expect_visit(f, kernel, in_a_wide_cell(kind), true);
    if (has_boxes(kind)) return;
    expect_visit(f, kernel, with_max_reach(scene_cloud(kind, 300, 3)), true);
    expect_visit(f, kernel,
                 with_three_sizes(with_max_reach(scene_in_cell(kind, cells[0], 1.1, 200, 4))),
                 true);
}

START_TEST(a_kernel_meets_the_oracles_neighbours)
{
    finder f = finder_open_on(shared_context(), GRID);
    scene first = scene_in_world(_i, 500, 1);
    finder_update(&f, f.set, &first);
    own_kernel *kernel = build_visit(&f);
    expect_visit(&f, kernel, first, true);
    expect_visit(&f, kernel, with_three_sizes(scene_in_world(_i, 1500, 2)), true);
    npr_grid_info second_level = {.size = sizeof second_level};
    expect_status(f.context, npr_set_grid(f.set, 1, &second_level), NPR_OK);
    expect_visit(&f, kernel, with_filters(scene_in_world(_i, 500, 3)), true);
    expect_visit(&f, kernel, with_keys(scene_in_world(_i, 200, 3)), true);
    expect_visit(&f, kernel, with_outliers(scene_in_world(_i, 500, 4)), true);
    expect_visit(&f, kernel, with_a_nan(scene_in_world(_i, 200, 5)), false);
    if (_i >= PERIODIC) visit_periodic_cells(&f, kernel, variant_of(_i));

    finder skipping = finder_open_on(
        f.context, (npr_set_options){.method = NPR_METHOD_GRID, .skip_invalid = true});
    expect_visit(&skipping, kernel, with_a_nan(scene_in_world(_i, 200, 5)), true);
    finder_close(&skipping);

    list only = {.length = UNTOUCHED};
    void *buffer = writable_buffer(f.context, &only, sizeof only);
    expect_status(f.context, npr_set_update(f.set, &(npr_shapes){.size = sizeof(npr_shapes)}),
                  NPR_OK);
    expect_status(f.context, launch_own_kernel(&f, kernel, buffer, 1), NPR_OK);
    read_buffer(f.context, buffer, &only, sizeof only);
    ck_assert(only.length == UNTOUCHED && !only.is_valid);

    if (on_opencl()) { /* The first call moves the number past the kernel's last parameter. */
        uint32_t argument = 1;
        expect_status(f.context, bind_own_kernel(&f, kernel, &argument), NPR_OK);
        expect_error(f.context, bind_own_kernel(&f, kernel, &argument), NPR_ERROR_ARGUMENT,
                     "NPR_INDEX_PARAMETERS must begin");
    }

    scene other = scene_in_world(_i ? 0 : PERIODIC, 10, 1);
    finder_update(&f, f.set, &other);
    expect_error(f.context, launch_own_kernel(&f, kernel, buffer, 1), NPR_ERROR_ARGUMENT,
                 "the source is for another");
    scene_free(&other);
    device()->release(f.context, buffer);
    free_own_kernel(&f, kernel);
    finder_close(&f);
}
END_TEST

START_TEST(only_a_grid_with_no_margin_has_a_source)
{
    const npr_set_options refused[] = {{.method = NPR_METHOD_AUTO},
                                       {.method = NPR_METHOD_TREE},
                                       {.method = NPR_METHOD_GRID, .margin = 1}};
    for (size_t k = 0; k < LENGTH(refused); k++) {
        finder f = finder_open_on(shared_context(), refused[k]);
        expect_error(f.context, ask_for_source(f.set), NPR_ERROR_ARGUMENT,
                     on_a_device() ? "NPR_METHOD_GRID and no margin" : "not on OpenCL");
        finder_close(&f);
    }
    ck_assert_int_eq(ask_for_source(NULL), NPR_ERROR_ARGUMENT);
    if (!on_a_device()) return;
    finder f = finder_open_on(shared_context(), GRID);
    expect_error(f.context, ask_for_source(f.set), NPR_ERROR_ARGUMENT, "update it first");
    npr_shapes shapes = {.size = sizeof shapes};
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_OK);
    expect_status(f.context, ask_for_source(f.set), NPR_OK);
    shapes.dims = 4;
    expect_status(f.context, npr_set_update(f.set, &shapes), NPR_ERROR_ARGUMENT);
    expect_error(f.context, ask_for_source(f.set), NPR_ERROR_ARGUMENT, "last update failed");
    finder_close(&f);
}
END_TEST

/* Each world is a program more to compile. So the everyday tests have none, and CI has a few. */
Suite *iterator_suite(void)
{
    Suite *suite = suite_create("iterator");
    TCase *small = add_group(suite, "small");
    tcase_add_test(small, only_a_grid_with_no_margin_has_a_source);
    if (!on_a_device()) return suite;
    add_for_worlds(add_group(suite, "slow"), a_kernel_meets_the_oracles_neighbours, ALL_VARIANTS);
    const int world = on_cuda() ? 0 : PERIODIC; /* One whose other kernels CI compiles anyway. */
    if (on_gpu_profile()) {
        tcase_add_loop_test(on_cuda() ? small : add_group(suite, "medium"),
                            a_kernel_meets_the_oracles_neighbours, world, world + 1);
    }
    return suite;
}
