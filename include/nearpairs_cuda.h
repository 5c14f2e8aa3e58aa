/* nearpairs on the caller's CUDA stream: shapes that are already on a GPU, and pairs that stay
 * there. It needs no CUDA header. The driver and NVRTC, both of CUDA 12 or later, are opened at run
 * time, and docs/cuda.md has an example. NVRTC is the newest that the driver can run, and only 12
 * below compute capability 7.5. It is sought among the loaded libraries, on the library path, and
 * under $CUDA_HOME, $CUDA_PATH and /usr/local/cuda.
 *
 * The GPU needs the stream-ordered allocator. NPR_KERNELS_CPU and `build_options` are refused.
 * Calls leave the thread's current CUDA context as it was. CUDA does not survive a fork.
 *
 * Put a device pointer in the `buffer` of every npr_view, in place of `data`. It is read by kernels
 * that npr_set_update puts on the stream, so later work on that stream may overwrite it. Ask for
 * NPR_OUTPUT_DEVICE to leave the pairs on the device: after the submit, a kernel can read them with
 * no wait on the host. Queries may be on the device too, as nearpairs_cl.h describes.
 *
 * A buffer is device, managed or pinned memory. Only the first and the last value of a view are
 * checked, and a gap between them faults the CUDA context. Order other streams that write the
 * shapes or read the results with cudaStreamWaitEvent. Outgrown pinned staging is freed by the next
 * call that waits, which then waits for the GPU's other streams too. A poll that copies to an
 * NPR_OUTPUT_BUFFER that is not pinned waits for the stream.
 *
 * Graphs. While the stream is being captured, npr_set_update and npr_search_submit only add to the
 * graph, and the search is detached as by npr_search_detach. The shapes must be on the device, and
 * the request must be for NPR_OUTPUT_DEVICE with a capacity, with no margin, history, queries or
 * histogram. Nothing can be allocated then, so first run the same frame outside the capture. The
 * graph is valid until its set or search is destroyed, or grows for a larger frame. A replay does
 * not tell the host, so update the set again before you search it outside the graph. Destroy
 * nothing during a capture, since that waits for the stream. Calls that wait are refused then, as
 * are `candidates`. Each replay reads the shapes anew, with the count, addresses, periods and
 * request that were captured. It cannot be cancelled, and has no stage times. */
#ifndef NEARPAIRS_CUDA_H
#define NEARPAIRS_CUDA_H

#include "nearpairs.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The same type as cudaStream_t and CUstream. */
typedef struct CUstream_st *npr_cuda_stream;

/* The number of CUDA devices, in CUDA's own order: zero where there is no driver. */
NPR_API uint32_t npr_cuda_device_count(void);

/* NPR_ERROR_UNAVAILABLE if there is no such device. */
NPR_API npr_status npr_cuda_device_describe(uint32_t index, npr_device_info *info);

/* As npr_context_create, on a stream and in its CUDA context. Both must outlive this context. NULL
 * is the legacy default stream of the thread's current CUDA context or, if there is none, of the
 * primary context of device 0. The options name no device and no other backend.
 *
 * npr_context_create with NPR_BACKEND_CUDA makes a non-blocking stream, in the device's primary
 * context, which is the one that the CUDA runtime and Python's frameworks use. */
NPR_API npr_status npr_cuda_context_create(npr_cuda_stream stream,
                                           const npr_context_options *options,
                                           npr_context **context);

/* The stream that a context works on. It is also NULL on other backends. */
NPR_API npr_cuda_stream npr_cuda_context_stream(const npr_context *context);

/* What a kernel needs to know of a search. Unless the status is NPR_OK, the pairs are not all
 * there, are not sorted and have no previous slots, shifts or distances, every list is empty, and
 * `began` and `ended` are zero. */
typedef struct npr_cuda_summary {
    uint64_t needed;  /* The pairs that there are: exact also when they did not fit. */
    uint32_t written; /* The pairs to read. */
    /* NPR_OK, NPR_ERROR_ENTITY, or NPR_ERROR_CAPACITY if the search has to run again, for any of
     * the reasons that nearpairs_cl.h lists. A poll or a wait runs it again. */
    uint32_t status;
    uint32_t began, ended; /* The contacts to read. */
} npr_cuda_summary;

/* All are device pointers. Those after `capacity` are as in npr_result, and NULL unless they were
 * asked for. */
typedef struct npr_cuda_output {
    size_t size;
    const npr_cuda_summary *summary;
    const npr_pair *pairs;
    uint64_t capacity; /* The room in `pairs`: at least one. */
    const uint32_t *previous_slots;
    const npr_contact *began, *ended;
    const uint64_t *offsets;
    const uint32_t *neighbours;
    const npr_shift *shifts;
    npr_distances distances;
    const uint32_t *counts; /* A reduction has no `pairs`. */
    const uint64_t *histogram;
    bool rebuilt; /* As the result will have it. */
    npr_numbers vectors;
    const int64_t *edge_i, *edge_j;
    npr_numbers times;
} npr_cuda_output;

/* Where the search's last submit with NPR_OUTPUT_DEVICE puts its results. They are valid until the
 * next submit, except that running again moves them. So ask again after a poll or a wait on this
 * search or on a later one of its history, and after destroying an object that it uses.
 *
 * Work that is already on the context's stream is safe from all that. For a reader on another
 * stream, first make the context's stream wait for it. */
NPR_API npr_status npr_cuda_search_output(npr_search *search, npr_cuda_output *output);

/* As npr_set_order, to a device pointer, by work on the stream. */
NPR_API npr_status npr_cuda_set_order(npr_set *set, uint32_t *rows);

/* ---- Neighbours in the caller's own kernel -------------------------------------------------- */

/* A kernel that NVRTC compiles can loop over an entity's neighbours straight from a set's index.
 * nearpairs_cl.h lists what the source defines, and which sets it serves. */
typedef struct npr_cuda_source {
    size_t size;
    const char *text; /* Put it before your own source. Nothing here is ever freed. */
    /* For nvrtcCompileProgram. They choose C++20, and turn fused multiply-adds off. Add your -arch,
     * and none that loosens the arithmetic, such as --use_fast_math. */
    const char *const *options;
    int option_count;
} npr_cuda_source;

/* As npr_cl_neighbour_source. */
NPR_API npr_status npr_cuda_neighbour_source(npr_set *set, npr_cuda_source *source);

/* The one argument that NPR_INDEX_PARAMETERS stands for. */
typedef struct npr_cuda_index {
    uint64_t opaque[16];
} npr_cuda_index;

/* Fills it in, with no wait, also during a capture. Call it after every update, and launch the
 * kernel on the context's stream before the next. NPR_ERROR_ARGUMENT if `source`, which the kernel
 * was compiled from, does not serve the set's shapes. */
NPR_API npr_status npr_cuda_bind_index(npr_set *set, const npr_cuda_source *source,
                                       npr_cuda_index *index);

#ifdef __cplusplus
}
#endif

#endif
