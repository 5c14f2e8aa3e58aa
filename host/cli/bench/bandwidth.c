#include "bandwidth.h"

#include "device/device_memory.h"
#include "report.h"

#include <math.h>
#include <stdlib.h>

/* One block of memory, whose first half is copied to its second. It is larger than the caches. */
enum { HALF_BYTES = 128 << 20 };

typedef struct block {
    device_memory device;
    void *buffer; /* On the device. */
    char *host;   /* On the C path. */
} block;

/* Memory that was never written may all be one page of zeros. */
static bool block_fill(block *self, failure *why)
{
    const device_api *api = self->device.api;
    void *queue = self->device.queue;
    if (api)
        return api->allocate(queue, 2 * HALF_BYTES, &self->buffer, why) &&
               api->fill(queue, self->buffer, 2 * HALF_BYTES, why) && api->finish(queue, why);
    self->host = malloc(2 * HALF_BYTES);
    if (self->host) memset(self->host, 0xFF, 2 * HALF_BYTES);
    return self->host || FAIL_NO_MEMORY(why);
}

static bool block_copy(const block *self, unsigned times, failure *why)
{
    const device_api *api = self->device.api;
    if (!api) {
        /* Called through this, copies that nothing reads are not optimised away. */
        void *(*volatile copy)(void *, const void *, size_t) = memcpy;
        while (times--) copy(self->host + HALF_BYTES, self->host, HALF_BYTES);
        return true;
    }
    while (times--)
        if (!api->copy(self->device.queue, self->buffer, HALF_BYTES, HALF_BYTES, why)) return false;
    return api->finish(self->device.queue, why);
}

/* Batches grow until the wait at the end of one no longer matters. The best one counts. */
bool bandwidth_measure(const engine *finder, double *bytes_per_second, failure *why)
{
    static const double LONG_ENOUGH_MS = 30;
    block memory = {0};
    bool ok = device_memory_open(&memory.device, finder->context, why) && block_fill(&memory, why);
    double ms = 0;
    *bytes_per_second = 0;
    for (unsigned times = 1; ok && ms < LONG_ENOUGH_MS; times *= 2) {
        double began = now_ms();
        ok = block_copy(&memory, times, why);
        ms = now_ms() - began;
        *bytes_per_second = fmax(*bytes_per_second, 2e3 * HALF_BYTES * times / ms);
    }
    device_memory_release(&memory.device, memory.buffer);
    device_memory_close(&memory.device);
    free(memory.host);
    return ok;
}
