/* Running a block's threads, as fibers. A thread runs until it ends or reaches a barrier, and a
 * warp goes as far as it can before the next begins, so a missing barrier gives a wrong result. A
 * thread that ends leaves its fiber to the next, so most kernels need only one. */
#define _GNU_SOURCE

#include "driver.h"

#include <sys/mman.h>
#include <ucontext.h>

/* Stacks that were whole pages apart would compete for the same lines of cache. */
enum { STACK_BYTES = 64 * 1024 + 320 };

/* For the compiler's own setjmp, which saves only three registers. swapcontext would make a system
 * call at every switch. */
typedef struct {
    void *registers[5];
} Fiber;

typedef struct {
    Fiber *fibers[MOST_THREADS];
    unsigned count;
} Fibers;

typedef struct {
    Fiber *waiting[WARP_LANES];
    unsigned count;
    WarpValues rounds[2]; /* A lane may give its next value before the others have read its last. */
    unsigned round;
} Warp;

static struct {
    const Kernel *kernel;
    void *const *arguments;
    unsigned threads, started, ended;
} block;

static Fiber scheduler, *running;
static Fibers idle, ready, at_barrier;
static Warp warps[MOST_THREADS / WARP_LANES];

/* It may not be in the same function as the setjmp. */
__attribute__((noinline)) static void resume(Fiber *fiber)
{
    running = fiber;
    __builtin_longjmp(fiber->registers, 1);
}

__attribute__((noinline)) static void switch_to(Fiber *next)
{
    if (next != running && !__builtin_setjmp(running->registers)) resume(next);
}

static Fiber *next_fiber(void)
{
    if (ready.count) return ready.fibers[--ready.count];
    if (block.started < block.threads) return idle.fibers[--idle.count];
    if (block.ended < block.threads) die("not all threads reach a barrier");
    return &scheduler;
}

static void run_threads(void)
{
    switch_to(&scheduler);
    for (;;) {
        /* Every other block takes its threads from the last to the first. */
        const unsigned rank = block.started++;
        machine.thread.x = machine.block.x % 2 ? block.threads - 1 - rank : rank;
        block.kernel->run_thread(block.arguments);
        block.ended++;
        idle.fibers[idle.count++] = running;
        switch_to(next_fiber());
    }
}

static void wait_with(Fiber **waiting, unsigned *count, unsigned expected)
{
    const Coordinates thread = machine.thread;
    waiting[(*count)++] = running;
    if (*count == expected) {
        while (*count) ready.fibers[ready.count++] = waiting[--*count];
    }
    switch_to(next_fiber());
    machine.thread = thread;
}

static void sync_block(void)
{
    wait_with(at_barrier.fibers, &at_barrier.count, block.threads);
}

static const WarpValues *sync_warp(unsigned value)
{
    const unsigned lane = machine.thread.x % WARP_LANES;
    Warp *warp = &warps[machine.thread.x / WARP_LANES];
    if (warp->count == 0) warp->rounds[warp->round ^= 1].ballot = 0;
    WarpValues *round = &warp->rounds[warp->round];
    round->values[lane] = value;
    round->ballot |= (unsigned)(value != 0) << lane;
    wait_with(warp->waiting, &warp->count, WARP_LANES);
    return round;
}

Machine machine = {.sync_block = sync_block, .sync_warp = sync_warp};

__attribute__((noinline)) static void add_fiber(void)
{
    static Fiber fibers[MOST_THREADS];
    static char *stacks;
    if (!stacks) {
        stacks = mmap(NULL, (size_t)MOST_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    }
    if (stacks == MAP_FAILED) die("the host is out of memory");
    ucontext_t start;
    getcontext(&start);
    start.uc_stack =
        (stack_t){.ss_sp = stacks + (size_t)idle.count * STACK_BYTES, .ss_size = STACK_BYTES};
    start.uc_link = NULL;
    makecontext(&start, run_threads, 0);
    running = idle.fibers[idle.count] = &fibers[idle.count];
    idle.count++;
    if (!__builtin_setjmp(scheduler.registers)) setcontext(&start);
}

void run_block(const Kernel *kernel, void *const *arguments, unsigned threads)
{
    while (idle.count < threads) add_fiber();
    block.kernel = kernel;
    block.arguments = arguments;
    block.threads = threads;
    block.started = block.ended = 0;
    switch_to(next_fiber());
}
