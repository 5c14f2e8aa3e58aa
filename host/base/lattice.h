/* From the caller's periods and kind of reach to the space that kernels read. */
#ifndef NPR_LATTICE_H
#define NPR_LATTICE_H

#include "message.h"
#include "shape_source.h"

#define MAX_SKEW 1024 /* An edge's length over its width. */

typedef SPACE_OF(double) WideSpace;

/* The periodic cell whose edges are the rows of `given`, in double precision whatever the shapes'
 * type. A row of zeros is an open direction. A flat cell gets a width of zero. */
WideSpace npr_measure_cell(double given[3][3], KernelVariant variant, npr_reach reach);

/* The shapes' periods or lattice as edges, of which those that `dims` leaves out stay as they are.
 */
npr_status npr_read_edges(Message *message, const npr_shapes *shapes, int dims, double edges[3][3]);

/* These refuse numbers that are too large, and a cell that is flat or out of range. */
npr_status npr_check_edges(Message *message, double edges[3][3]);
npr_status npr_check_cell(Message *message, KernelVariant variant, const WideSpace *space,
                          double max_skew);

void npr_pack_space(const WideSpace *space, KernelVariant variant, PackedSpace *packed);

/* Sets the source's space, and VARIANT_IN_SPACE unless it is the plain one. */
npr_status npr_resolve_space(Message *message, const npr_shapes *shapes, Source *source);

/* The space in which a resolved source is queried. It is the source's own, unless the cell is so
 * sheared that a query could miss the nearest image: then it has a reduced basis of that lattice.
 * Pairs are always found in the caller's basis, which their shifts and limits refer to. */
PackedSpace npr_space_for_queries(const npr_shapes *shapes, const Source *source);

bool npr_same_space(const PackedSpace *a, const PackedSpace *b);
bool npr_is_periodic(const PackedSpace *space);
bool npr_is_skewed(const PackedSpace *space);
WideSpace npr_unpack_space(const PackedSpace *packed, KernelVariant variant);

/* Zero where the world is open. */
double npr_width_of(const PackedSpace *space, KernelVariant variant, int edge);

#endif
