/* Creating and destroying contexts, and choosing the device of each rank. */
#include "context.h"

#include "base/sized_structs.h"
#include "base/system.h"
#include "nearpairs_cuda.h"

#include <inttypes.h>
#include <stdalign.h>
#include <stdio.h>

#define MAX_PEERS 64
#define DEFAULT_DEVICE UINT32_MAX

/* Fails on this rank alone: without a communicator, there is nobody to tell. */
static npr_status find_rank(Communicator *comm, MPI_Comm parent)
{
    int has_begun = 0;
    int has_ended = 0;
    int is_inter = 0;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    if (!has_begun || has_ended)
        return FAIL(comm, NPR_ERROR_ARGUMENT, "MPI is not running: call MPI_Init first");
    if (parent != MPI_COMM_NULL) TRY(CHECKED(comm, MPI_Comm_test_inter, parent, &is_inter));
    if (parent == MPI_COMM_NULL || is_inter)
        return FAIL(comm, NPR_ERROR_ARGUMENT, "the communicator is null or an intercommunicator");
    TRY(CHECKED(comm, MPI_Comm_rank, parent, &comm->rank));
    return CHECKED(comm, MPI_Comm_size, parent, &comm->size);
}

/* Collective. Gives every rank a duplicate of `parent`, or none of them. The ranks agree
 * which on `parent` itself. */
static npr_status duplicate_comm(Communicator *comm, MPI_Comm parent)
{
    TRY(find_rank(comm, parent));
    MPI_Comm duplicate = MPI_COMM_NULL;
    const npr_status own = CHECKED(comm, MPI_Comm_dup, parent, &duplicate);
    comm->handle = parent;
    const npr_status status = npr_mpi_agree(comm, own);
    comm->handle = status == NPR_OK ? duplicate : MPI_COMM_NULL;
    if (own == NPR_OK && status != NPR_OK) MPI_Comm_free(&duplicate);
    return status;
}

/* Whether ranks may use this device beside the best one. Keeping to one platform leaves out a
 * second driver's view of the same GPU. A far weaker GPU would hold up every rank. */
static bool is_peer(const npr_device_info *device, const npr_device_info *best)
{
    return !device->problem && strcmp(device->platform, best->platform) == 0 &&
           device->is_gpu == best->is_gpu && device->is_integrated == best->is_integrated &&
           (!device->is_gpu || 2 * device->compute_units >= best->compute_units);
}

/* The indexes of the default device, and then of those that could stand in for it. */
static uint32_t list_peers_of_default(const npr_context_options *options, uint32_t peers[MAX_PEERS])
{
    if (options->device || options->backend == NPR_BACKEND_CPU) return 0;
    npr_status (*const describe)(uint32_t, npr_device_info *) =
        options->backend == NPR_BACKEND_CUDA ? npr_cuda_device_describe : npr_device_describe;
    npr_device_info best = {.size = sizeof best};
    peers[0] = 0;
    while (describe(peers[0], &best) == NPR_OK && !best.is_default) peers[0]++;
    if (!best.is_default || (!best.is_gpu && options->backend == NPR_BACKEND_AUTO)) return 0;
    uint32_t count = 1;
    npr_device_info next = best;
    for (uint32_t k = 0; count < MAX_PEERS && describe(k, &next) == NPR_OK; k++)
        if (k != peers[0] && is_peer(&next, &best)) peers[count++] = k;
    return count;
}

/* Collective. Replaces `*count` by its sum over the node's ranks, up to and including this one. */
static npr_status sum_along_node(Communicator *comm, uint32_t *count)
{
    MPI_Comm node = MPI_COMM_NULL;
    const npr_status own = CHECKED(comm, MPI_Comm_split_type, comm->handle, MPI_COMM_TYPE_SHARED, 0,
                                   MPI_INFO_NULL, &node);
    npr_status status = npr_mpi_agree(comm, own);
    if (status == NPR_OK)
        status = CHECKED(comm, MPI_Scan, MPI_IN_PLACE, count, 1, MPI_UINT32_T, MPI_SUM, node);
    if (own == NPR_OK) MPI_Comm_free(&node);
    return status;
}

/* Collective. Deals the node's devices to its ranks, round robin. `*device` is DEFAULT_DEVICE for
 * the first of them, and for a rank that uses the C path or names its own. */
static npr_status assign_device(Communicator *comm, const npr_context_options *options,
                                uint32_t *device)
{
    uint32_t peers[MAX_PEERS];
    const uint32_t devices = list_peers_of_default(options, peers);
    uint32_t takers = devices > 0;
    TRY(sum_along_node(comm, &takers));
    const uint32_t turn = devices ? (takers - 1) % devices : 0;
    *device = turn ? peers[turn] : DEFAULT_DEVICE;
    return NPR_OK;
}

/* Only a rank's own set reports invalid entities. */
static npr_status open_two_set_search(npr_context *owner, TwoSetSearch *two_sets)
{
    const npr_set_options lenient = {.size = sizeof lenient, .skip_invalid = true};
    TRY(npr_set_create(owner, &lenient, &two_sets->first));
    TRY(npr_set_create(owner, &lenient, &two_sets->second));
    return npr_search_create(owner, &two_sets->search);
}

static npr_status open_engine(npr_mpi_context *context, npr_context_options options,
                              uint32_t device, const npr_set_options *set_options)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%" PRIu32, device);
    if (device != DEFAULT_DEVICE) options.device = digits;
    TRY(npr_context_create(&options, &context->engine));
    TRY(npr_set_create(context->engine, set_options, &context->own));
    TRY(npr_search_create(context->engine, &context->own_search));
    return open_two_set_search(context->engine, &context->across);
}

static npr_status open_helper(npr_mpi_context *context, npr_allocator allocator)
{
    const npr_context_options options = {
        .size = sizeof options, .backend = NPR_BACKEND_CPU, .allocator = allocator};
    TRY(npr_context_create(&options, &context->helper));
    TRY(npr_set_create(context->helper, NULL, &context->checked));
    return open_two_set_search(context->helper, &context->cells);
}

/* What a collective step receives into is allocated here, so that a failed rank can take part. */
static npr_status open_parts(npr_mpi_context *context, const npr_context_options *options,
                             uint32_t device, const npr_set_options *set_options)
{
    Communicator *comm = &context->comm;
    npr_status status = open_engine(context, *options, device, set_options);
    TRY(relay(comm, context->engine, status));
    status = open_helper(context, options->allocator);
    TRY(relay(comm, context->helper, status));
    if (!refill(comm, &context->rank_shapes, (size_t)comm->size, sizeof(RankShapes)) ||
        !refill(comm, &context->region.rank_bounds, (size_t)comm->size, sizeof(Box)))
        return NPR_ERROR_MEMORY;
    return npr_mpi_open_exchange(comm, &context->exchange);
}

npr_status npr_mpi_context_create(MPI_Comm comm, const npr_context_options *given,
                                  const npr_set_options *set_options, npr_mpi_context **context)
{
    Communicator start = {.handle = MPI_COMM_NULL, .allocator = npr_system_allocator()};
    npr_context_options options = {0};
    npr_status status = duplicate_comm(&start, comm);
    if (status == NPR_OK)
        status =
            record_failure(&start, npr_read_struct(&start.cause, CONTEXT_OPTIONS, given, &options));
    options.size = sizeof options;
    if (options.allocator.allocate && options.allocator.release)
        start.allocator = options.allocator;

    npr_mpi_context *made = NULL;
    if (context) {
        made = *context =
            start.allocator.allocate(start.allocator.user, sizeof *made, alignof(npr_mpi_context));
    }
    if (made)
        *made = (npr_mpi_context){.comm = start};
    else if (context)
        status = FAIL(&start, NPR_ERROR_MEMORY, "could not allocate the context");
    else
        status = FAIL(&start, NPR_ERROR_ARGUMENT, "there is no place for the new context");
    Communicator *own = made ? &made->comm : &start;
    if (own->handle == MPI_COMM_NULL) return status;

    uint32_t device = DEFAULT_DEVICE;
    status = npr_mpi_agree(own, status);
    if (status == NPR_OK) status = assign_device(own, &options, &device);
    if (made && status == NPR_OK) status = open_parts(made, &options, device, set_options);
    if (status == NPR_OK)
        status = CHECKED(own, MPI_Comm_set_errhandler, own->handle, MPI_ERRORS_ARE_FATAL);
    status = npr_mpi_agree(own, status);
    if (status != NPR_OK) MPI_Comm_free(&own->handle);
    return status;
}

void npr_mpi_context_destroy(npr_mpi_context *context)
{
    if (!context) return;
    Communicator *comm = &context->comm;
    npr_context_destroy(context->engine);
    npr_context_destroy(context->helper);
    npr_mpi_free_arrays(comm);
    if (comm->handle != MPI_COMM_NULL) MPI_Comm_free(&comm->handle);
    comm->allocator.release(comm->allocator.user, context, sizeof *context);
}

const char *npr_mpi_message(const npr_mpi_context *context)
{
    return context ? context->comm.failure.message.text : "the context could not be allocated";
}

npr_status npr_mpi_context_describe(npr_mpi_context *context, npr_device_info *info)
{
    TRY(check_context(context));
    return relay(&context->comm, context->engine, npr_context_describe(context->engine, info));
}
