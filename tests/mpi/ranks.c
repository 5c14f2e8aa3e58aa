#include "ranks.h"

int rank, ranks;
npr_mpi_context *context;

typedef struct keyed_row {
    double x;
    uint32_t row;
} keyed_row;

static int compare_keys(const void *left, const void *right)
{
    const keyed_row *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->row > b->row) - (a->row < b->row);
}

static int *owners_of(const scene *whole, division how)
{
    keyed_row *order = zeroed_array(whole->count, sizeof *order);
    for (uint32_t row = 0; row < whole->count; row++)
        order[row] = (keyed_row){fmax(scene_get(whole, row, 0), -INFINITY), row};
    qsort(order, whole->count, sizeof *order, compare_keys);
    const uint64_t used = how == BY_TWO_RANKS && ranks > 2 ? 2 : (uint64_t)ranks;
    int *owners = zeroed_array(whole->count, sizeof *owners);
    for (uint32_t k = 0; k < whole->count; k++) {
        const uint64_t turn = how == BY_TURNS ? k % used : k * used / whole->count;
        owners[order[k].row] = ranks - (int)used + (int)turn;
    }
    free(order);
    return owners;
}

static uint32_t *labels_of(const uint32_t *labels, const uint32_t *rows, uint32_t count)
{
    uint32_t *own = labels ? zeroed_array(count, sizeof *own) : NULL;
    for (uint32_t k = 0; own && k < count; k++) own[k] = labels[rows[k]];
    return own;
}

scene share_of(const scene *whole, division how)
{
    int *owners = owners_of(whole, how);
    uint32_t *rows = zeroed_array(whole->count, sizeof *rows);
    uint32_t count = 0;
    for (uint32_t row = 0; row < whole->count; row++)
        if (owners[row] == rank) rows[count++] = row;
    scene own = scene_like(whole, count);
    own.ids = zeroed_array(count, sizeof *own.ids);
    for (uint32_t k = 0; k < count; k++) {
        scene_copy_row(&own, k, whole, rows[k]);
        own.ids[k] = id_of(rows[k]);
    }
    own.categories = labels_of(whole->categories, rows, count);
    own.masks = labels_of(whole->masks, rows, count);
    own.groups = labels_of(whole->groups, rows, count);
    if (whole->keys) scene_give_keys(&own, whole->key_count, 0);
    for (size_t k = 0; k < (size_t)count * own.key_count; k++)
        own.keys[k] =
            whole->keys[(size_t)rows[k / own.key_count] * own.key_count + k % own.key_count];
    free(owners);
    free(rows);
    return own;
}

void expect_ok(const npr_mpi_context *on, npr_status status)
{
    ck_assert_msg(status == NPR_OK, "status %d: %s", status, npr_mpi_message(on));
}

npr_mpi_context *open_ranks(const npr_context_options *options, const npr_set_options *set_options)
{
    const npr_context_options c_path = {.size = sizeof c_path, .backend = NPR_BACKEND_CPU};
    npr_mpi_context *made = NULL;
    const npr_status status =
        npr_mpi_context_create(MPI_COMM_WORLD, options ? options : &c_path, set_options, &made);
    expect_ok(made, status);
    return made;
}

uint64_t over_ranks(uint64_t value, MPI_Op operation)
{
    MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_UINT64_T, operation, MPI_COMM_WORLD);
    return value;
}

/* As rows of the whole scene, on the judge. */
static pair_list gather_pairs(const npr_contact *pairs, uint64_t count, int judge)
{
    npr_pair *own = zeroed_array(count, sizeof *own);
    uint64_t malformed = 0;
    for (uint64_t k = 0; k < count; k++) {
        own[k] = (npr_pair){(uint32_t)(~pairs[k].b >> 31), (uint32_t)(~pairs[k].a >> 31)};
        malformed += id_of(own[k].i) != pairs[k].b || id_of(own[k].j) != pairs[k].a;
    }
    ck_assert_uint_eq(malformed, 0);
    int *counts = zeroed_array(2 * (size_t)ranks, sizeof *counts), *starts = counts + ranks;
    MPI_Gather(&(int){(int)count}, 1, MPI_INT, counts, 1, MPI_INT, judge, MPI_COMM_WORLD);
    pair_list all = {0};
    for (int k = 0; k < ranks; all.count += (uint64_t)counts[k++]) starts[k] = (int)all.count;
    all.pairs = zeroed_array(all.count, sizeof *all.pairs);
    MPI_Gatherv(own, (int)count, MPI_UINT64_T, all.pairs, counts, starts, MPI_UINT64_T, judge,
                MPI_COMM_WORLD);
    free(own);
    free(counts);
    return all;
}

void expect_oracles_pairs(const scene *whole, const npr_contact *pairs, uint64_t count)
{
    pair_list found = gather_pairs(pairs, count, 0);
    pair_list expected = rank == 0 ? oracle_pairs(whole) : (pair_list){0};
    pair_list_sort(&found);
    uint64_t same = 0;
    while (same < found.count && same < expected.count &&
           pair_rank(found.pairs[same]) == pair_rank(expected.pairs[same]))
        same++;
    ck_assert_msg(same == found.count && same == expected.count,
                  "%s: %lu pairs and not %lu, or others, from the %luth on", whole->name,
                  (unsigned long)found.count, (unsigned long)expected.count, (unsigned long)same);
    pair_list_free(&found);
    pair_list_free(&expected);
}

npr_mpi_result expect_search(npr_mpi_context *on, const scene *whole, const npr_shapes *own)
{
    npr_mpi_result result = {.size = sizeof result};
    expect_ok(on, npr_mpi_find_pairs(on, own, NULL, &result));
    expect_oracles_pairs(whole, result.pairs, result.count);
    ck_assert_uint_eq(result.total, over_ranks(result.count, MPI_SUM));
    return result;
}

npr_mpi_result expect_division(const scene *whole, division how, bool partitioned)
{
    scene own = share_of(whole, how);
    const npr_shapes shapes = own.count ? scene_shapes(&own) : (npr_shapes){.size = sizeof shapes};
    npr_mpi_part part = {.size = sizeof part, .shapes = &shapes};
    if (partitioned) expect_ok(context, npr_mpi_partition(context, &shapes, &part));
    const npr_mpi_result result = expect_search(context, whole, part.shapes);
    scene_free(&own);
    return result;
}
