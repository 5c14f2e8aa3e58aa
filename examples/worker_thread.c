/* The C path as a job on an engine's own worker thread, while the main thread draws. Walkers come
 * and go, so their rows change, and a history reports by id who met and who parted. */
#include <nearpairs.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WALKERS = 16, FRAMES = 20, STREET = 64 };
static const float radius = 0.5f;

typedef struct walker {
    uint64_t id;
    float position[2];
    float speed;
} walker;

/* All of this belongs to the worker from the start of the job until it is joined. */
typedef struct job {
    npr_context *context;
    npr_history *history;
    walker walkers[WALKERS]; /* A copy, so that the main thread may move the real ones. */
    npr_status status;
    npr_result result;
} job;

static void *find_contacts(void *argument)
{
    job *j = argument;
    npr_shapes shapes = {
        .size = sizeof shapes,
        .count = WALKERS,
        .dims = 2,
        .centres = {{.data = j->walkers[0].position, .stride = sizeof(walker)}},
        .one_radius = true,
        .radii = {.data = &radius},
        .ids = {.data = &j->walkers[0].id, .stride = sizeof(walker)},
    };
    npr_request request = {.size = sizeof request, .sorted = true, .history = j->history};
    j->result = (npr_result){.size = sizeof j->result};
    j->status = npr_find_pairs(j->context, &shapes, &request, &j->result);
    return NULL;
}

static walker new_walker(void)
{
    static uint64_t next_id = 100;
    uint64_t id = next_id++;
    return (walker){id, {(float)(id * 37 % STREET), 0}, id % 2 ? 0.3f : -0.4f};
}

/* The walker in row 0 leaves, the others move up a row, and a new one arrives. */
static void advance(walker *walkers)
{
    memmove(walkers, walkers + 1, (WALKERS - 1) * sizeof *walkers);
    walkers[WALKERS - 1] = new_walker();
    for (int i = 0; i < WALKERS; i++) walkers[i].position[0] += walkers[i].speed;
}

static void draw(const walker *walkers)
{
    char street[STREET];
    memset(street, '.', sizeof street);
    for (int i = 0; i < WALKERS; i++) {
        float x = walkers[i].position[0];
        if (x >= 0 && x < STREET) street[(int)x] = walkers[i].speed > 0 ? '>' : '<';
    }
    printf("%.*s\n", STREET, street);
}

static void announce(const npr_contact *contacts, uint64_t count, const char *event)
{
    for (uint64_t k = 0; k < count; k++)
        printf("  %" PRIu64 " and %" PRIu64 " %s\n", contacts[k].a, contacts[k].b, event);
}

static bool run_frames(job *j)
{
    walker walkers[WALKERS];
    for (int i = 0; i < WALKERS; i++) walkers[i] = new_walker();

    uint64_t began = 0, ended = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        memcpy(j->walkers, walkers, sizeof walkers);
        pthread_t worker; /* An engine would hand the job to its pool, to any thread of it. */
        if (pthread_create(&worker, NULL, find_contacts, j)) return false;
        draw(walkers);
        advance(walkers);
        if (pthread_join(worker, NULL) || j->status != NPR_OK) return false;

        announce(j->result.began, j->result.began_count, "met");
        announce(j->result.ended, j->result.ended_count, "parted");
        began += j->result.began_count;
        ended += j->result.ended_count;
    }
    printf("%" PRIu64 " contacts began, %" PRIu64 " ended and %" PRIu64 " remain\n", began, ended,
           j->result.count);
    return ended > 0 && began - ended == j->result.count;
}

int main(void)
{
    npr_context_options options = {.size = sizeof options, .backend = NPR_BACKEND_CPU};
    job j = {0};
    j.status = npr_context_create(&options, &j.context);
    if (j.status == NPR_OK) j.status = npr_history_create(j.context, &j.history);
    bool passed = j.status == NPR_OK && run_frames(&j);
    if (j.status != NPR_OK) fprintf(stderr, "%s\n", npr_message(j.context));
    npr_context_destroy(j.context);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
