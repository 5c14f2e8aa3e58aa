/* Allocations. Each is a mapping of its own, which ends with a page that is never accessible. */
#define _GNU_SOURCE

#include "driver.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ALIGNMENT = 256 };

typedef enum { ON_DEVICE, MANAGED, PINNED } Place;

typedef struct Allocation {
    struct Allocation *next;
    Place place;
    CUcontext context;
    char *pages, *begin, *end;
    size_t page_bytes; /* Without the last page. */
    bool is_ready;     /* Its stream has reached the allocation. */
    bool is_released;  /* Its stream has yet to reach the free. */
} Allocation;

static Allocation *allocations;
static size_t bytes_held[DEVICE_COUNT];
static CUdevice exposed = NO_DEVICE;

static size_t round_up(size_t bytes, size_t unit)
{
    return (bytes + unit - 1) / unit * unit;
}

static void protect(const Allocation *allocation)
{
    const bool is_open = allocation->is_ready &&
                         (allocation->place != ON_DEVICE || allocation->context->device == exposed);
    mprotect(allocation->pages, allocation->page_bytes,
             is_open ? PROT_READ | PROT_WRITE : PROT_NONE);
}

void expose_memory(CUdevice device)
{
    if (device == exposed) return;
    exposed = device;
    for (const Allocation *allocation = allocations; allocation; allocation = allocation->next)
        if (allocation->place == ON_DEVICE) protect(allocation);
}

static Allocation *allocation_at(const void *address)
{
    Allocation *found = allocations;
    while (found &&
           (uintptr_t)address - (uintptr_t)found->begin >= (uintptr_t)(found->end - found->begin))
        found = found->next;
    return found && !found->is_released ? found : NULL;
}

bool is_mapped(const void *address, size_t bytes)
{
    const Allocation *found = allocation_at(address);
    return found && bytes <= (size_t)(found->end - (const char *)address) &&
           (found->place != ON_DEVICE || found->context->device == current_context()->device);
}

bool is_pinned(const void *address)
{
    const Allocation *found = allocation_at(address);
    return found && found->place == PINNED;
}

static size_t bytes_on_device(const Allocation *allocation)
{
    return allocation->place == ON_DEVICE ? allocation->page_bytes : 0;
}

static CUresult reserve(Allocation **made, size_t bytes, Place place)
{
    const size_t page = (size_t)getpagesize();
    size_t *held = &bytes_held[current_context()->device];
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (bytes > DEVICE_BYTES || *held > DEVICE_BYTES - bytes) return CUDA_ERROR_OUT_OF_MEMORY;
    const size_t page_bytes = round_up(bytes, page);
    char *pages = mmap(NULL, page_bytes + page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    char *begin = pages + page_bytes - round_up(bytes, ALIGNMENT);
    *made = malloc(sizeof **made);
    if (!*made) die("the host is out of memory");
    **made = (Allocation){.next = allocations,
                          .place = place,
                          .context = current_context(),
                          .pages = pages,
                          .begin = begin,
                          .end = begin + bytes,
                          .page_bytes = page_bytes};
    allocations = *made;
    *held += bytes_on_device(*made);
    stand_in.live_objects++;
    return CUDA_SUCCESS;
}

static void make_ready(Allocation *allocation)
{
    mprotect(allocation->pages, allocation->page_bytes, PROT_READ | PROT_WRITE);
    memset(allocation->pages, POISON, allocation->page_bytes);
    allocation->is_ready = true;
    protect(allocation);
}

static CUresult release(Allocation **found, const void *address, bool is_host)
{
    *found = allocation_at(address);
    if (!*found || (*found)->begin != address || ((*found)->place == PINNED) != is_host)
        return CUDA_ERROR_INVALID_VALUE;
    (*found)->is_released = true;
    bytes_held[(*found)->context->device] -= bytes_on_device(*found);
    stand_in.live_objects--;
    return CUDA_SUCCESS;
}

static void unmap(Allocation *allocation)
{
    mprotect(allocation->pages, allocation->page_bytes, PROT_READ);
    const char *limit = allocation->pages + allocation->page_bytes;
    for (const char *byte = allocation->end; allocation->is_ready && byte < limit; byte++)
        if (*byte != (char)POISON) die("something wrote past the end of an allocation");
    munmap(allocation->pages, allocation->page_bytes + (size_t)getpagesize());
    Allocation **link = &allocations;
    while (*link != allocation) link = &(*link)->next;
    *link = allocation->next;
    free(allocation);
}

static CUresult allocate_now(CUdeviceptr *pointer, size_t bytes, Place place)
{
    Allocation *made = NULL;
    CHECK(forbid_in_any_capture());
    CHECK(reserve(&made, bytes, place));
    make_ready(made);
    *pointer = (uintptr_t)made->begin;
    return CUDA_SUCCESS;
}

/* As with the real driver, this waits for all the context's streams. */
static CUresult free_now(const void *address, bool is_host)
{
    Allocation *found = NULL;
    CHECK(release(&found, address, is_host));
    wait_for_context(found->context);
    unmap(found);
    return CUDA_SUCCESS;
}

CUresult cuMemAlloc_v2(CUdeviceptr *pointer, size_t bytes)
{
    BEGIN_CALL(IN_CONTEXT);
    return allocate_now(pointer, bytes, ON_DEVICE);
}

CUresult cuMemAllocManaged(CUdeviceptr *pointer, size_t bytes, unsigned flags)
{
    BEGIN_CALL(IN_CONTEXT);
    if (flags != CU_MEM_ATTACH_GLOBAL) return CUDA_ERROR_INVALID_VALUE;
    return allocate_now(pointer, bytes, MANAGED);
}

CUresult cuMemAllocHost_v2(void **address, size_t bytes)
{
    BEGIN_CALL(IN_CONTEXT);
    CUdeviceptr pointer = 0;
    CHECK(allocate_now(&pointer, bytes, PINNED));
    *address = address_of(pointer);
    return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr pointer)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES | WAITS);
    return free_now(address_of(pointer), false);
}

CUresult cuMemFreeHost(void *address)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES | WAITS);
    return free_now(address, true);
}

typedef struct {
    Command command;
    Allocation *allocation;
} Change;

static bool run_allocation(Command *command)
{
    make_ready(((Change *)command)->allocation);
    return true;
}

static bool run_free(Command *command)
{
    unmap(((Change *)command)->allocation);
    return true;
}

/* The real driver would give the graph memory of its own, which the library must never ask for. */
CUresult cuMemAllocAsync(CUdeviceptr *pointer, size_t bytes, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT);
    CHECK(resolve_stream(&stream));
    CHECK(forbid_in_capture(stream, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    CHECK(forbid_in_any_capture());
    Change change = {{.bytes = sizeof change, .run = run_allocation}, NULL};
    CHECK(reserve(&change.allocation, bytes, ON_DEVICE));
    *pointer = (uintptr_t)change.allocation->begin;
    return enqueue(stream, &change.command);
}

CUresult cuMemFreeAsync(CUdeviceptr pointer, CUstream stream)
{
    BEGIN_CALL(IN_CONTEXT | RELEASES);
    CHECK(resolve_stream(&stream));
    CHECK(forbid_in_capture(stream, CUDA_ERROR_INVALID_VALUE));
    CHECK(forbid_in_any_capture());
    Change change = {{.bytes = sizeof change, .run = run_free}, NULL};
    CHECK(release(&change.allocation, address_of(pointer), false));
    return enqueue(stream, &change.command);
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    BEGIN_CALL(ANY_CONTEXT);
    const Allocation *found = allocation_at(address_of(pointer));
    if (!found) return CUDA_ERROR_INVALID_VALUE;
    if (attribute == CU_POINTER_ATTRIBUTE_MEMORY_TYPE)
        *(unsigned *)value = found->place == PINNED ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
    else if (attribute == CU_POINTER_ATTRIBUTE_IS_MANAGED)
        *(unsigned *)value = found->place == MANAGED;
    else if (attribute == CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL)
        *(int *)value = found->context->device;
    else if (attribute == CU_POINTER_ATTRIBUTE_CONTEXT)
        *(CUcontext *)value = found->context;
    else
        return CUDA_ERROR_INVALID_VALUE;
    return CUDA_SUCCESS;
}
