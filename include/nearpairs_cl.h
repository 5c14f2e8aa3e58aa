/* nearpairs on the caller's OpenCL objects: shapes that are already on a device, and pairs that
 * stay there.
 *
 * Put a cl_mem in the `buffer` of every npr_view, in place of `data`. It belongs to the queue's
 * OpenCL context, and is read by commands that npr_set_update puts on the queue, so later commands
 * on that queue may overwrite it. Ask for NPR_OUTPUT_DEVICE to leave the pairs on the device:
 * after the submit, a kernel can read them with no wait on the host.
 *
 * The views of npr_queries may all be buffers too, which commands of the submit read. The poll or
 * the wait then refuses an invalid query, and the summary has NPR_ERROR_ENTITY for it. Frusta must
 * be in host memory, as must, in a periodic world, box queries and sphere queries among boxes. */
#ifndef NEARPAIRS_CL_H
#define NEARPAIRS_CL_H

#include "nearpairs.h"

#if defined(CL_SUCCESS)
/* OpenCL is declared already, perhaps by a loader's own header. */
#elif defined(__APPLE__)
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* As npr_context_create, on an in-order queue, which the context retains. The options name no
 * device and no other backend. Stage times are zero unless the queue has profiling enabled. */
NPR_API npr_status npr_cl_context_create(cl_command_queue queue, const npr_context_options *options,
                                         npr_context **context);

/* The queue that a context works on, or NULL on the C path. It is not retained for the caller. */
NPR_API cl_command_queue npr_cl_queue(const npr_context *context);

/* As npr_set_update, for shapes that another queue writes or will overwrite. They are read after
 * the `wait_count` events. Unless it is NULL, `*done` gets an event for the caller to release,
 * after which they are no longer read; it gets NULL on failure. */
NPR_API npr_status npr_cl_set_update(npr_set *set, const npr_shapes *shapes, cl_uint wait_count,
                                     const cl_event *wait_list, cl_event *done);

/* What a kernel needs to know of a search. In OpenCL C, declare the same members with ulong and
 * uint. Unless the status is NPR_OK, the pairs are not all there, are not sorted and have no
 * previous slots, shifts or distances, every list is empty, and `began` and `ended` are zero. */
typedef struct npr_cl_summary {
    uint64_t needed;  /* The pairs that there are. */
    uint32_t written; /* The pairs to read. */
    /* NPR_OK, NPR_ERROR_ENTITY, or NPR_ERROR_CAPACITY if the search has to run again: its pairs
     * did not fit, a shape has left its margin, the unfinished frame before it in its history did
     * not succeed at once, or it asked for no capacity and must change its method, its tree or the
     * number of its launches. A poll or a wait runs it again, as npr_result.ran_again reports. A
     * scan that was cancelled or passed `max_pairs` has that status too, and is not run again. */
    uint32_t status;
    uint32_t began, ended; /* The contacts to read. */
} npr_cl_summary;

/* Nothing here is retained for the caller. */
typedef struct npr_cl_output {
    size_t size;
    cl_event done;     /* For other queues. The context's own queue is in order anyway. */
    cl_mem summary;    /* One npr_cl_summary. */
    cl_mem pairs;      /* Room for `capacity` npr_pair values. */
    uint64_t capacity; /* At least one. */
    cl_mem previous_slots, began, ended;           /* As in npr_result; NULL without a history. */
    cl_mem offsets, neighbours, shifts, distances; /* Likewise NULL unless they were asked for. */
    cl_mem counts, histogram;                      /* Likewise. A reduction has no `pairs`. */
    bool rebuilt;                                  /* As the result will have it. */
    cl_mem vectors, edge_i, edge_j, times;         /* NULL unless they were asked for. */
} npr_cl_output;

/* Where the search's last submit with NPR_OUTPUT_DEVICE puts its results. They are valid until the
 * next submit, except that running again moves them. So ask again after a poll or a wait on this
 * search or on a later one of its history, and after destroying an object that it uses.
 *
 * Commands already on the context's queue are safe from all that. For a reader on another queue,
 * first put a barrier for its event on the context's queue: retaining a buffer is not enough. */
NPR_API npr_status npr_cl_search_output(npr_search *search, npr_cl_output *output);

/* As npr_set_order, into a buffer from `offset` bytes on, by a command on the queue. */
NPR_API npr_status npr_cl_set_order(npr_set *set, cl_mem rows, size_t offset);

/* ---- Neighbours in the caller's own kernel -------------------------------------------------- */

/* A kernel can loop over an entity's neighbours straight from a set's index, with no search and
 * nothing stored. They are those of the set's full lists, in no order. The set must have been
 * created with NPR_METHOD_GRID and no margin. docs/opencl.md has an example. One work-item walks
 * a whole list, and nothing cancels it or splits its launch.
 *
 * The source defines the following, and otherwise only names that begin with npr_ or NPR_:
 *
 *   NPR_INDEX_PARAMETERS(name)     Among a kernel's parameters: those of one set.
 *   npr_index NPR_INDEX(name)      In that kernel: the index, which functions may be given.
 *   uint npr_count(index)          The entities. A position is a place in npr_set_order's order.
 *   uint npr_row_at(index, position)    For a position below that count.
 *   bool npr_is_valid(index)       False if a search would give NPR_ERROR_ENTITY, and so tell why.
 *                                  Invalid entities have no neighbours and are nobody's. With one
 *                                  that reaches half a period, any list may be wrong.
 *   npr_iterator npr_neighbours_at(index, position)    Empty for a position past the last.
 *   bool npr_next(npr_iterator *, npr_neighbour *)     False once there are no more.
 *   npr_real npr_distance(const npr_neighbour *)       Of spheres: as in npr_distances.
 *
 *   typedef struct {
 *       uint row, position;
 *       npr_real separation[3];    The entity's centre less that of the neighbour's nearest image.
 *       npr_real squared_distance; The rule's sum of the squares of that.
 *       int shift[3];              As in npr_shift.
 *   } npr_neighbour;
 *
 * npr_real is the shapes' type, and in 2D the third of each array is zero. */
typedef struct npr_cl_source {
    size_t size;
    /* Put it before your own source. It turns FP_CONTRACT off. Neither string is ever freed. */
    const char *text;
    /* For clBuildProgram. Add none that loosens the arithmetic, such as -cl-mad-enable. */
    const char *options;
} npr_cl_source;

/* The source for shapes like those of the set's last update: of that kind, dimensions and type, and
 * with or without periods or NPR_REACH_MAX. It serves any such set of this context, and may differ
 * in every release. */
NPR_API npr_status npr_cl_neighbour_source(npr_set *set, npr_cl_source *source);

/* Sets the kernel's NPR_INDEX_PARAMETERS, which begin at number `*argument`, and moves that past
 * them. It does not wait. Call it after every update, and enqueue the kernel on the context's queue
 * before the next. NPR_ERROR_ARGUMENT if `source`, which the kernel was built from, does not serve
 * the set's shapes. */
NPR_API npr_status npr_cl_bind_index(npr_set *set, const npr_cl_source *source, cl_kernel kernel,
                                     cl_uint *argument);

#ifdef __cplusplus
}
#endif

#endif
