#include "bandwidth.h"

#include "report.h"

#include <math.h>
#include <stdlib.h>

/* One block of memory, whose first half is copied to its second. It is larger than the caches. */
enum { HALF_BYTES = 128 << 20 };

typedef struct block {
    cl_command_queue queue; /* NULL on the C path. */
    cl_mem device;
    char *host;
} block;

/* Memory that was never written may all be one page of zeros. */
static bool block_fill(block *self, failure *why)
{
    static const cl_uint ONES = ~0U;
    if (!self->queue) {
        self->host = malloc(2 * HALF_BYTES);
        if (self->host) memset(self->host, 0xFF, 2 * HALF_BYTES);
        return self->host || FAIL_NO_MEMORY(why);
    }
    self->device = opencl_buffer(self->queue, 2 * HALF_BYTES, why);
    if (!self->device) return false;
    cl_int error = opencl.EnqueueFillBuffer(self->queue, self->device, &ONES, sizeof ONES, 0,
                                            2 * HALF_BYTES, 0, NULL, NULL);
    return opencl_check(error ? error : opencl.Finish(self->queue), "fill a device buffer", why);
}

static bool block_copy(const block *self, unsigned times, failure *why)
{
    if (!self->queue) {
        /* Called through this, copies that nothing reads are not optimised away. */
        void *(*volatile copy)(void *, const void *, size_t) = memcpy;
        while (times--) copy(self->host + HALF_BYTES, self->host, HALF_BYTES);
        return true;
    }
    cl_int error = CL_SUCCESS;
    while (!error && times--)
        error = opencl.EnqueueCopyBuffer(self->queue, self->device, self->device, 0, HALF_BYTES,
                                         HALF_BYTES, 0, NULL, NULL);
    return opencl_check(error ? error : opencl.Finish(self->queue), "copy a device buffer", why);
}

/* Batches grow until the wait at the end of one no longer matters. The best one counts. */
bool bandwidth_measure(const engine *finder, double *bytes_per_second, failure *why)
{
    static const double LONG_ENOUGH_MS = 30;
    block memory = {.queue = npr_cl_queue(finder->context)};
    bool ok = block_fill(&memory, why);
    double ms = 0;
    *bytes_per_second = 0;
    for (unsigned times = 1; ok && ms < LONG_ENOUGH_MS; times *= 2) {
        double began = now_ms();
        ok = block_copy(&memory, times, why);
        ms = now_ms() - began;
        *bytes_per_second = fmax(*bytes_per_second, 2e3 * HALF_BYTES * times / ms);
    }
    if (memory.device) opencl.ReleaseMemObject(memory.device);
    free(memory.host);
    return ok;
}
