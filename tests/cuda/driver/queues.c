/* The commands of streams. They run as late as the API allows: only those that a wait or a poll
 * depends on. */
#define _POSIX_C_SOURCE 200809L

#include "driver.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define TIME_SLICE_SECONDS 0.02
#define PATIENCE_SECONDS 30

CUstream streams;

static double deadline;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

bool is_out_of_time(void)
{
    return now() > deadline;
}

void append_copy(Queue *queue, const Command *command)
{
    Command *copy = malloc(command->bytes);
    if (!copy) die("the host is out of memory");
    memcpy(copy, command, command->bytes);
    copy->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = copy;
    queue->last = copy;
}

static void drop_first(Queue *queue)
{
    Command *first = queue->first;
    queue->first = first->next;
    free(first);
}

void clear_queue(Queue *queue)
{
    while (queue->first) drop_first(queue);
}

static bool run_up_to(Marker marker)
{
    for (CUstream stream = marker.stream; !is_over(marker); stream->done++) {
        Command *command = stream->queue.first;
        expose_memory(stream->object.context->device);
        if (!command->run(command)) return false;
        drop_first(&stream->queue);
    }
    return true;
}

typedef struct {
    Command command;
    Marker marker;
} Wait;

static bool run_wait(Command *command)
{
    return run_up_to(((Wait *)command)->marker);
}

static void push_command(CUstream stream, const Command *command)
{
    append_copy(&stream->queue, command);
    stream->queued++;
}

static Wait wait_command(Marker marker)
{
    return (Wait){{.bytes = sizeof(Wait), .run = run_wait}, marker};
}

static bool take_turns(CUstream a, CUstream b)
{
    CUstream legacy = a->object.context->legacy_stream;
    return a->object.context == b->object.context &&
           ((a == legacy && b->is_blocking) || (b == legacy && a->is_blocking));
}

CUresult enqueue(CUstream stream, const Command *command)
{
    if (stream->capture) return capture_command(stream->capture, command);
    for (CUstream other = streams; other; other = other->next) {
        if (!take_turns(stream, other)) continue;
        CHECK(forbid_in_capture(other, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT));
        const Wait wait = wait_command(end_of(other));
        if (!is_over(wait.marker)) push_command(stream, &wait.command);
    }
    push_command(stream, command);
    return CUDA_SUCCESS;
}

CUresult enqueue_wait(CUstream stream, Marker marker)
{
    const Wait wait = wait_command(marker);
    return enqueue(stream, &wait.command);
}

/* While one stream is long at work or is held up, each of the others moves by one command. That is
 * how a write reaches a running kernel. */
static bool run_time_slice(Marker marker)
{
    static double stalled_since;
    deadline = now() + TIME_SLICE_SECONDS;
    const bool has_ended = run_up_to(marker);
    const bool was_busy = has_ended || is_out_of_time();
    if (was_busy || !stalled_since) stalled_since = was_busy ? 0 : now();
    if (stalled_since && now() > stalled_since + PATIENCE_SECONDS)
        die("the host waits for a stream that waits for the host");
    for (CUstream other = streams; other && was_busy && !has_ended; other = other->next)
        if (other != marker.stream && other->queue.first)
            run_up_to((Marker){other, other->done + 1});
    return has_ended;
}

/* The first poll of a marker finds it pending, as it may on the fastest GPU. */
CUresult poll_marker(Marker marker)
{
    if (is_over(marker)) return CUDA_SUCCESS;
    const bool is_first = marker.stream->polled < marker.commands;
    if (is_first) marker.stream->polled = marker.commands;
    return !is_first && run_time_slice(marker) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

void wait_for(Marker marker)
{
    while (!run_time_slice(marker)) pause_call();
}

void wait_for_context(CUcontext context)
{
    for (CUstream stream = streams; stream; stream = stream->next)
        if (stream->object.context == context) wait_for(end_of(stream));
}
