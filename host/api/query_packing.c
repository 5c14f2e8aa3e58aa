/* Validating queries, and writing them as the rules of docs/rules.md see them. Numbers pass
 * through doubles, which hold either type exactly. */
#include "long_boxes.h"
#include "platform/host_group.h"
#include "query_checks.h"
#include "runtime/host/parallel_for.h"

#include <inttypes.h>

#define MAX_LENGTH 0x1p62

typedef struct {
    KernelVariant variant;
    uint32_t dims;
    double least_normal, least_radius, largest;
} Arithmetic;

static Arithmetic arithmetic_of(KernelVariant variant)
{
    if (variant & VARIANT_FLOAT64)
        return (Arithmetic){variant, dims_of(variant), DBL_MIN, 0x1p-450, DBL_MAX};
    return (Arithmetic){variant, dims_of(variant), FLT_MIN, 0x1p-39, FLT_MAX};
}

FUNCTION double zero_under(double least, double value)
{
    return fabs(value) < least ? 0 : value;
}

FUNCTION double narrowed(Arithmetic type, double value)
{
    return zero_under(type.least_normal, type.variant & VARIANT_FLOAT64 ? value : (float)value);
}

FUNCTION double read_number(const Batch *batch, Arithmetic type, const Column *column, size_t row)
{
    return narrowed(type, number_at(column, row, batch->given_variant));
}

/* These return what is wrong with the query, or NULL. */

FUNCTION const char *pack_point(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    bool is_finite = true;
    for (uint32_t axis = 0; axis < type.dims; axis++) {
        const double value = read_number(batch, type, &batch->first[axis], row);
        is_finite &= fabs(value) <= type.largest;
        put_number(numbers, axis, value, type.variant);
    }
    return is_finite ? NULL : "its point is NaN or infinite";
}

FUNCTION double limit_of(const Batch *batch, Arithmetic type, size_t row)
{
    return batch->limit.first ? read_number(batch, type, &batch->limit, row) : INFINITY;
}

FUNCTION const char *pack_sphere(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    const double radius = limit_of(batch, type, row);
    if (!(radius >= 0 && (radius <= MAX_LENGTH || radius == INFINITY)))
        return "its radius or limit is NaN, negative, or finite and above 2^62";
    put_number(numbers, type.dims, radius > type.least_radius ? radius : type.least_radius,
               type.variant);
    return pack_point(batch, type, row, numbers);
}

FUNCTION const char *pack_box(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    for (uint32_t axis = 0; axis < type.dims; axis++) {
        const double low = read_number(batch, type, &batch->first[axis], row);
        const double high = read_number(batch, type, &batch->second[axis], row);
        if (!(low <= high)) return low > high ? "its min is above its max" : "a value is NaN";
        put_number(numbers, axis, low, type.variant);
        put_number(numbers, type.dims + axis, high, type.variant);
    }
    return NULL;
}

static const char *pack_cast(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    for (uint32_t axis = 0; axis < type.dims; axis++) {
        const double size = read_number(batch, type, &batch->sizes[axis], row);
        const double if_small = batch->spec.cast == CAST_SPHERE && size > 0 ? type.least_radius : 0;
        if (!(size >= 0 && size <= MAX_LENGTH))
            return "its radius or a half extent is NaN, negative or above 2^62";
        put_number(numbers, 2 * type.dims + 2 + axis, size >= type.least_radius ? size : if_small,
                   type.variant);
    }
    return NULL;
}

FUNCTION const char *pack_ray(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    for (uint32_t axis = 0; axis < type.dims; axis++) {
        const double value = read_number(batch, type, &batch->second[axis], row);
        if (!(fabs(value) <= MAX_LENGTH)) return "its direction is NaN, or longer than 2^62";
        put_number(numbers, type.dims + axis, zero_under(type.least_radius, value), type.variant);
    }
    const double limit = limit_of(batch, type, row);
    if (!(limit >= 0)) return "its greatest t is NaN or negative";
    put_number(numbers, 2 * type.dims, limit < type.largest ? limit : type.largest, type.variant);
    const char *fault = batch->spec.cast ? pack_cast(batch, type, row, numbers) : NULL;
    return fault ? fault : pack_point(batch, type, row, numbers);
}

static double frustum_number(const Batch *batch, Arithmetic type, size_t row, size_t k)
{
    Column column = batch->first[0];
    column.first += k * real_bytes(batch->given_variant);
    return read_number(batch, type, &column, row);
}

static double matrix_entry(const Batch *batch, Arithmetic type, size_t row, size_t i, size_t j)
{
    return frustum_number(batch, type, row, batch->column_major ? 4 * j + i : 4 * i + j);
}

/* Number k of a plane. A sum of two floats rounds the same by way of a double. */
static double plane_number(const Batch *batch, Arithmetic type, size_t row, size_t plane, size_t k)
{
    if (!batch->is_matrix) return frustum_number(batch, type, row, plane * (type.dims + 1) + k);
    const size_t j = k < type.dims ? k : 3;
    const double w = matrix_entry(batch, type, row, 3, j);
    const double clip = matrix_entry(batch, type, row, plane / 2, j);
    if (plane == 4 && batch->depth == NPR_DEPTH_ZERO_TO_ONE) return clip;
    return narrowed(type, plane % 2 ? w - clip : w + clip);
}

static const char *pack_frustum(const Batch *batch, Arithmetic type, size_t row, void *numbers)
{
    for (size_t plane = 0; plane < batch->spec.plane_count; plane++) {
        double values[4];
        double largest = 0;
        for (size_t k = 0; k <= type.dims; k++) {
            values[k] = plane_number(batch, type, row, plane, k);
            if (!(fabs(values[k]) <= type.largest)) return "a plane is NaN or infinite";
            if (k < type.dims) largest = fmax(fabs(values[k]), largest);
        }
        const int exponent = largest > 0 ? ilogb(largest) : 0;
        const size_t first = plane * (type.dims + 2);
        double squares = 0;
        for (size_t k = 0; k <= type.dims; k++) {
            const double value = narrowed(type, ldexp(values[k], -exponent));
            put_number(numbers, first + k, value, type.variant);
            if (k < type.dims) squares += value * value;
        }
        put_number(numbers, first + type.dims + 1, sqrt(squares), type.variant);
    }
    return NULL;
}

FUNCTION uint32_t label_at(const Batch *batch, int label, size_t row, uint32_t otherwise)
{
    const Column *column = &batch->labels[label];
    return column->first ? *(const uint32_t *)(column->first + row * column->stride) : otherwise;
}

/* The first query that is invalid, and why. */
typedef struct {
    uint32_t row; /* NO_ROW if there is none. */
    const char *cause;
} Fault;

FUNCTION Fault pack_rows(const Batch *restrict batch, Arithmetic type, Range rows,
                         char *restrict records)
{
    const QuerySpec spec = batch->spec;
    records += (size_t)rows.begin * spec.stride;
    for (uint32_t row = rows.begin; row < rows.end; row++, records += spec.stride) {
        *(QueryHead *)records = (QueryHead){
            label_at(batch, QUERY_MASK, row, UINT32_MAX), label_at(batch, QUERY_GROUP, row, 0),
            label_at(batch, QUERY_EXCLUDED, row, batch->exclude_self ? row : NO_ROW), 0};
        void *numbers = records + sizeof(QueryHead);
        for (size_t k = type.dims; k < 2 * type.dims + 2 && spec.kind != QUERY_FRUSTUM; k++)
            put_number(numbers, k, 0, type.variant);
        const char *fault = spec.kind == QUERY_FRUSTUM ? pack_frustum(batch, type, row, numbers)
                            : spec.kind == QUERY_BOX   ? pack_box(batch, type, row, numbers)
                            : is_ray(spec.kind)        ? pack_ray(batch, type, row, numbers)
                                                       : pack_sphere(batch, type, row, numbers);
        if (fault) return (Fault){row, fault};
    }
    return (Fault){NO_ROW, NULL};
}

static void fit_to_cell(const WideSpace *space, const Batch *batch, void *numbers)
{
    const KernelVariant variant = batch->variant;
    const uint32_t dims = dims_of(variant);
    const Column packed = {.first = numbers, .stride = real_bytes(variant)};
    double sides[3] = {0};
    for (uint32_t axis = 0; axis < dims && batch->spec.kind == QUERY_BOX; axis++) {
        double low = number_at(&packed, axis, variant);
        double high = number_at(&packed, dims + axis, variant);
        npr_shorten_side(space, dims, axis, &low, &high);
        put_number(numbers, axis, low, variant);
        put_number(numbers, dims + axis, high, variant);
        sides[axis] = high - low;
    }
    if (!space->is_skewed) return;
    double vectors[IMAGE_VECTORS][3];
    npr_plan_images(space, sides, vectors);
    for (uint32_t k = 0; k < IMAGE_VECTORS * dims; k++) {
        put_number(numbers, 2 * dims + 2 + k,
                   narrowed(arithmetic_of(variant), vectors[k / dims][k % dims]), variant);
    }
}

/* The commonest variant has a loop of its own. */
static Fault pack_range(const Batch *batch, Range rows, char *records)
{
    const Fault fault = (batch->variant & (VARIANT_3D | VARIANT_FLOAT64)) == VARIANT_3D
                            ? pack_rows(batch, arithmetic_of(VARIANT_3D), rows, records)
                            : pack_rows(batch, arithmetic_of(batch->variant), rows, records);
    if (fault.cause || !batch->space) return fault;
    const WideSpace space = npr_unpack_space(batch->space, batch->variant);
    for (size_t row = rows.begin; row < rows.end; row++)
        fit_to_cell(&space, batch, records + row * batch->spec.stride + sizeof(QueryHead));
    return fault;
}

typedef struct {
    const Batch *batch;
    char *records;
    uint32_t *first_fault;
} Packing;

static void pack_share(const void *given)
{
    const Packing *packing = given;
    const uint64_t count = packing->batch->spec.count;
    const Range rows = {(uint32_t)(count * npr_group.number / npr_group.count),
                        (uint32_t)(count * (npr_group.number + 1) / npr_group.count)};
    fetch_min(packing->first_fault, pack_range(packing->batch, rows, packing->records).row);
}

/* Threads only find the first invalid query, and this one then packs it again for its cause. */
npr_status npr_pack_queries(Engine *engine, const Batch *batch, void *records)
{
    Range left = {0, batch->spec.count};
    const uint32_t groups = engine->workers ? npr_chunks_for(&engine->tuning, left.end) : 1;
    if (groups > 1) {
        left.begin = left.end;
        npr_parallel_for(engine, pack_share, groups, &(Packing){batch, records, &left.begin});
    }
    const Fault fault = pack_range(batch, left, records);
    if (!fault.cause) return NPR_OK;
    return FAIL(engine, NPR_ERROR_ARGUMENT, "query %" PRIu32 " is invalid: %s", fault.row,
                fault.cause);
}
