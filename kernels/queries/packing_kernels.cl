/* Validates queries that are on a device, and writes the records that host/api/query_packing.c
 * would. It leaves out frusta and boxes in a periodic cell, whose records are worked out in
 * doubles. */
#include "../platform/kernel.h"
#include "packing_parameters.h"
#include "query.h"

#define RECORD_NUMBERS (2 * DIMS + 2)

/* By its bits, so that it does not matter whether the device flushes subnormals. */
FUNCTION Real query_number(GLOBAL const char *column, uint64_t stride, size_t row)
{
    const Real value = *(GLOBAL const Real *)(column + row * stride);
    return real_bits(value) & real_bits(INFINITY) ? value : 0;
}

/* `numbers` has the point and any second point. Returns NO_FAULT, or why the query is invalid. */
FUNCTION uint32_t complete_record(uint32_t kind, Real limit, Real *numbers)
{
    uint32_t fault = NO_FAULT;
    FOR_AXES (axis) {
        const Real first = numbers[axis];
        const Real second = numbers[DIMS + axis];
        if (kind == QUERY_BOX && !(first <= second)) fault = QUERY_FAULT_BOX;
        if (kind != QUERY_BOX && !(abs_real(first) <= LARGEST_FINITE)) fault = QUERY_FAULT_POINT;
        if (!is_ray(kind)) continue;
        if (!(abs_real(second) <= MAX_RADIUS)) fault = QUERY_FAULT_DIRECTION;
        if (abs_real(second) < MIN_RADIUS) numbers[DIRECTION(axis)] = 0;
    }
    if (kind == QUERY_BOX) return fault;
    if (is_ray(kind))
        numbers[GREATEST_T] = min_real(limit, LARGEST_FINITE);
    else
        numbers[RADIUS] = max_real(limit, MIN_RADIUS);
    const bool is_too_long = !is_ray(kind) && limit > MAX_RADIUS && limit < INFINITY;
    return limit >= 0 && !is_too_long ? fault : QUERY_FAULT_LIMIT;
}

/* Writes the size of a cast after its other numbers. Returns whether it is valid. */
FUNCTION bool pack_cast(uint32_t cast, const Input *sizes, size_t row, GLOBAL Real *numbers)
{
    bool is_sound = true;
    FOR_AXES (axis) {
        const Real size = query_number(sizes->first[axis], sizes->stride[axis], row);
        const Real if_small = cast == CAST_SPHERE && size > 0 ? MIN_RADIUS : 0;
        is_sound &= size >= 0 && size <= MAX_RADIUS;
        numbers[HALF_EXTENT(axis)] = size >= MIN_RADIUS ? size : if_small;
    }
    return is_sound;
}

/* Makes `faults` the plan of a set with no entities, as far as opening_counters reads one. */
KERNEL(clear_query_faults, PACKING)
{
    if (worker() > 0) return;
    faults->count = faults->valid_count = 0;
    faults->overreach = no_overreach();
    faults->first_fault = NO_FAULT;
}

/* The first invalid query is noted in `faults`, as a set's first invalid entity is in its plan. */
KERNEL(pack_queries, PACKING)
{
    const Input points = INPUT_FROM_PARAMETERS;
    const Input labels = {
        {masks + options.offsets[0], groups + options.offsets[1], excluded + options.offsets[2]},
        {options.strides[0], options.strides[1], options.strides[2]}};
    const Input extents = {
        {size0 + sizes.offsets[0], size1 + sizes.offsets[1], size2 + sizes.offsets[2]},
        {sizes.strides[0], sizes.strides[1], sizes.strides[2]}};
    const Range share = own_share(spec.count);
    FOR_MEMBERS (row, share) {
        Real numbers[RECORD_NUMBERS] = {0};
        FOR_AXES (axis) {
            numbers[axis] = query_number(points.first[axis], points.stride[axis], row);
            if (spec.kind != QUERY_BOX && !is_ray(spec.kind)) continue;
            numbers[DIMS + axis] =
                query_number(points.first[3 + axis], points.stride[3 + axis], row);
        }
        const Real limit =
            limits ? query_number(limits + options.offsets[3], options.strides[3], row) : INFINITY;
        const uint32_t fault = complete_record(spec.kind, limit, numbers);
        if (fault != NO_FAULT) fetch_min(&faults->first_fault, row << 2 | fault);

        GLOBAL QueryHead *head = (GLOBAL QueryHead *)(records + (size_t)row * spec.stride);
        *head = (QueryHead){label_of(&labels, row, 0, UINT32_MAX), label_of(&labels, row, 1, 0),
                            label_of(&labels, row, 2, excludes_self ? row : NO_ROW), 0};
        UNROLLED for (int k = 0; k < RECORD_NUMBERS; k++)((GLOBAL Real *)(head + 1))[k] =
            numbers[k];
        if (spec.cast && !pack_cast(spec.cast, &extents, row, (GLOBAL Real *)(head + 1)))
            fetch_min(&faults->first_fault, row << 2 | QUERY_FAULT_BOX);
    }
}
