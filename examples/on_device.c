/* Particles that never leave the device: integrate, find pairs and resolve contacts, all on the
 * program's own queue, with two frames in flight. The host sees them only before and after. */
#include <nearpairs_cl.h>

#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 20000, FRAMES = 30, IN_FLIGHT = 2 };

/* Velocities are in fixed point, so that atomic adds conserve momentum exactly. */
typedef struct particle {
    cl_float position[3], radius;
    cl_int velocity[3];
} particle;

typedef struct totals {
    cl_uint contacts, frames_without_room;
} totals;

static const char *const source =
    "typedef struct { float position[3], radius; int velocity[3]; } particle;\n"
    "typedef struct { uint contacts, frames_without_room; } totals;\n"
    "typedef struct { ulong needed; uint written, status, began, ended; } npr_cl_summary;\n"
    "enum { NPR_OK = 0, NPR_ERROR_CAPACITY = 3 };\n"
    "\n"
    "kernel void integrate(global particle *particles)\n"
    "{\n"
    "    global particle *p = particles + get_global_id(0);\n"
    "    for (int axis = 0; axis < 3; axis++) p->position[axis] += p->velocity[axis] * 0x1p-16f;\n"
    "}\n"
    "\n"
    "kernel void resolve(global particle *particles, global totals *total,\n"
    "                    global const npr_cl_summary *summary, global const uint2 *pairs)\n"
    "{\n"
    "    if (get_global_id(0) == 0) {\n"
    "        if (summary->status == NPR_OK) total->contacts += summary->written;\n"
    "        if (summary->status == NPR_ERROR_CAPACITY) total->frames_without_room++;\n"
    "    }\n"
    "    if (summary->status != NPR_OK) return;\n"
    "    for (size_t k = get_global_id(0); k < summary->written; k += get_global_size(0)) {\n"
    "        global particle *a = particles + pairs[k].x, *b = particles + pairs[k].y;\n"
    "        for (int axis = 0; axis < 3; axis++) {\n"
    "            int push = (int)((a->position[axis] - b->position[axis]) * 1024);\n"
    "            atomic_add(&a->velocity[axis], push);\n"
    "            atomic_sub(&b->velocity[axis], push);\n"
    "        }\n"
    "    }\n"
    "}\n";

typedef struct world {
    cl_command_queue queue;
    cl_kernel integrate, resolve;
    cl_mem particles, totals;
    npr_context *context;
    npr_set *sets[IN_FLIGHT];
    npr_search *searches[IN_FLIGHT];
} world;

static void check_cl(cl_int error)
{
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", error);
    exit(EXIT_FAILURE);
}

static void check(const world *w, npr_status status)
{
    if (status == NPR_OK) return;
    fprintf(stderr, "%s\n", npr_message(w->context));
    exit(EXIT_FAILURE);
}

static cl_device_id first_device(void)
{
    enum { MOST_PLATFORMS = 8 };
    cl_platform_id platforms[MOST_PLATFORMS] = {0};
    check_cl(clGetPlatformIDs(MOST_PLATFORMS, platforms, NULL));
    cl_device_id device = NULL;
    cl_int error = CL_DEVICE_NOT_FOUND;
    for (int k = 0; k < MOST_PLATFORMS && platforms[k] && error != CL_SUCCESS; k++)
        error = clGetDeviceIDs(platforms[k], CL_DEVICE_TYPE_ALL, 1, &device, NULL);
    check_cl(error);
    return device;
}

static world open_world(particle *particles)
{
    world w = {0};
    cl_int error;
    cl_device_id device = first_device();
    cl_context cl = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check_cl(error);
    w.queue = clCreateCommandQueue(cl, device, 0, &error);
    check_cl(error);
    w.particles =
        clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, PARTICLES * sizeof *particles, particles, &error);
    check_cl(error);
    w.totals = clCreateBuffer(cl, CL_MEM_COPY_HOST_PTR, sizeof(totals), &(totals){0}, &error);
    check_cl(error);

    cl_program program = clCreateProgramWithSource(cl, 1, (const char *[]){source}, NULL, &error);
    check_cl(error);
    check_cl(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
    w.integrate = clCreateKernel(program, "integrate", &error);
    check_cl(error);
    w.resolve = clCreateKernel(program, "resolve", &error);
    check_cl(error);
    clReleaseProgram(program);
    clReleaseContext(cl);

    check(&w, npr_cl_context_create(w.queue, NULL, &w.context));
    for (int k = 0; k < IN_FLIGHT; k++) {
        check(&w, npr_set_create(w.context, NULL, &w.sets[k]));
        check(&w, npr_search_create(w.context, &w.searches[k]));
    }
    return w;
}

static void close_world(world *w)
{
    npr_context_destroy(w->context);
    clReleaseKernel(w->integrate);
    clReleaseKernel(w->resolve);
    clReleaseMemObject(w->particles);
    clReleaseMemObject(w->totals);
    clReleaseCommandQueue(w->queue);
}

static void launch(const world *w, cl_kernel kernel, cl_uint count, const cl_mem *arguments)
{
    for (cl_uint k = 0; k < count; k++)
        check_cl(clSetKernelArg(kernel, k, sizeof(cl_mem), &arguments[k]));
    size_t work_items = PARTICLES;
    check_cl(clEnqueueNDRangeKernel(w->queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL));
}

/* Nothing here waits for the device: the queue keeps the steps in order. */
static void enqueue_frame(const world *w, npr_set *set, npr_search *search)
{
    launch(w, w->integrate, 1, &w->particles);

    npr_shapes shapes = {
        .size = sizeof shapes,
        .count = PARTICLES,
        .centres = {{.buffer = w->particles, .stride = sizeof(particle)}},
        .radii = {.buffer = w->particles,
                  .stride = sizeof(particle),
                  .offset = offsetof(particle, radius)},
    };
    check(w, npr_set_update(set, &shapes));
    /* This is too little room, to show what follows: `resolve` skips the frame, and the wait makes
     * room for later ones. A real program reserves what it expects to need. */
    npr_request request = {.size = sizeof request, .output = NPR_OUTPUT_DEVICE, .capacity = 100};
    check(w, npr_search_submit(search, set, &request));

    npr_cl_output output = {.size = sizeof output};
    check(w, npr_cl_search_output(search, &output));
    launch(w, w->resolve, 4, (cl_mem[]){w->particles, w->totals, output.summary, output.pairs});
    check_cl(clFlush(w->queue));
}

static void simulate(const world *w)
{
    for (int frame = 0; frame < FRAMES + IN_FLIGHT; frame++) {
        int turn = frame % IN_FLIGHT;
        /* This waits for the frame before last, so the device still has the last one to work on. */
        npr_result result = {.size = sizeof result};
        if (frame >= IN_FLIGHT) check(w, npr_search_wait(w->searches[turn], &result));
        if (frame < FRAMES) enqueue_frame(w, w->sets[turn], w->searches[turn]);
    }
}

static float random_fraction(void)
{
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (float)(state >> 8) * 0x1p-24f;
}

/* The particles start at rest, so only contacts move them, and their momentum stays zero. */
static bool report(const particle *particles, totals total)
{
    int64_t momentum[3] = {0};
    int moving = 0;
    for (int i = 0; i < PARTICLES; i++) {
        const cl_int *velocity = particles[i].velocity;
        for (int axis = 0; axis < 3; axis++) momentum[axis] += velocity[axis];
        moving += velocity[0] || velocity[1] || velocity[2];
    }
    bool is_conserved = !momentum[0] && !momentum[1] && !momentum[2];
    printf("%u contacts set %d particles moving, and momentum was %s\n", total.contacts, moving,
           is_conserved ? "conserved" : "lost");
    printf("%u of %d frames had too little room\n", total.frames_without_room, FRAMES);
    return is_conserved && moving > PARTICLES / 2 && total.frames_without_room < FRAMES / 2;
}

int main(void)
{
    static particle particles[PARTICLES];
    for (int i = 0; i < PARTICLES; i++) {
        for (int axis = 0; axis < 3; axis++) particles[i].position[axis] = 24 * random_fraction();
        particles[i].radius = 0.25f + 0.25f * random_fraction();
    }

    world w = open_world(particles);
    simulate(&w);
    totals total;
    check_cl(
        clEnqueueReadBuffer(w.queue, w.totals, CL_TRUE, 0, sizeof total, &total, 0, NULL, NULL));
    check_cl(clEnqueueReadBuffer(w.queue, w.particles, CL_TRUE, 0, sizeof particles, particles, 0,
                                 NULL, NULL));
    close_world(&w);
    return report(particles, total) ? EXIT_SUCCESS : EXIT_FAILURE;
}
