// A collapsing cloud that never leaves the GPU. Each step integrates, finds pairs and resolves
// contacts on one stream, with no wait on the host. It runs twice: step by step, and as a graph.
#include <nearpairs_cuda.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>

constexpr int PARTICLES = 20000, STEPS = 60, BLOCK = 256, BLOCKS = (PARTICLES + BLOCK - 1) / BLOCK;
constexpr float STIFFNESS = 0.002f;

// Velocities are integers in this unit, so that atomic adds give the same sum in any order.
constexpr float SPEED_UNIT = 1.0f / (1 << 20);

struct Particle {
    float position[3], radius;
    int velocity[3];
};

struct World {
    Particle particles[PARTICLES];
    int steps_done;
    npr_cuda_summary last_search;
};

// After a failed search the world stands still, so no contact is lost however late the host looks.
__global__ void integrate(World *world)
{
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i >= PARTICLES || world->last_search.status != NPR_OK) return;
    Particle &p = world->particles[i];
    for (int axis = 0; axis < 3; axis++) p.position[axis] += p.velocity[axis] * SPEED_UNIT;
}

__global__ void resolve(World *world, const npr_cuda_summary *summary, const npr_pair *pairs)
{
    unsigned first = blockIdx.x * BLOCK + threadIdx.x;
    if (first == 0) world->last_search = *summary;
    if (summary->status != NPR_OK) return;
    if (first == 0) world->steps_done++;

    for (unsigned k = first; k < summary->written; k += BLOCKS * BLOCK) {
        Particle &a = world->particles[pairs[k].i], &b = world->particles[pairs[k].j];
        float apart[3];
        for (int axis = 0; axis < 3; axis++) apart[axis] = a.position[axis] - b.position[axis];
        float distance = fmaxf(norm3df(apart[0], apart[1], apart[2]), 1e-6f);
        float force = STIFFNESS * (a.radius + b.radius - distance);
        for (int axis = 0; axis < 3; axis++) {
            int push = int(force * apart[axis] / distance / SPEED_UNIT);
            atomicAdd(&a.velocity[axis], push);
            atomicSub(&b.velocity[axis], push);
        }
    }
}

static void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(EXIT_FAILURE);
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess) fail(cudaGetErrorString(error));
}

struct Simulation {
    cudaStream_t stream;
    World *world; // On the device.
    npr_context *context;
    npr_set *set;
    npr_search *search;
    uint64_t capacity = PARTICLES; // Too few for the later steps, to show what follows.

    explicit Simulation(const World &start)
    {
        check(cudaStreamCreate(&stream));
        check(cudaMalloc(&world, sizeof start));
        check(cudaMemcpyAsync(world, &start, sizeof start, cudaMemcpyHostToDevice, stream));
        expect(npr_cuda_context_create(stream, nullptr, &context));
        expect(npr_set_create(context, nullptr, &set));
        expect(npr_search_create(context, &search));
    }

    ~Simulation()
    {
        npr_context_destroy(context);
        cudaFree(world);
        cudaStreamDestroy(stream);
    }

    void expect(npr_status status) const
    {
        if (status != NPR_OK) fail(npr_message(context));
    }

    // Nothing here waits for the device: the stream keeps the work in order.
    void enqueue_step()
    {
        integrate<<<BLOCKS, BLOCK, 0, stream>>>(world);

        npr_shapes shapes = {sizeof shapes, PARTICLES};
        shapes.centres[0].buffer = shapes.radii.buffer = world->particles;
        shapes.centres[0].stride = shapes.radii.stride = sizeof(Particle);
        shapes.radii.offset = offsetof(Particle, radius);
        expect(npr_set_update(set, &shapes));

        npr_request request = {sizeof request, NPR_OUTPUT_DEVICE};
        request.capacity = capacity;
        npr_cuda_output output = {sizeof output};
        expect(npr_search_submit(search, set, &request));
        expect(npr_search_detach(search));
        expect(npr_cuda_search_output(search, &output));

        resolve<<<BLOCKS, BLOCK, 0, stream>>>(world, output.summary, output.pairs);
        check(cudaGetLastError());
    }

    void enqueue_one_by_one(int steps)
    {
        while (steps--) enqueue_step();
    }

    void enqueue_as_graph(int steps)
    {
        enqueue_step(); // It compiles and allocates, which a capture cannot.
        cudaGraph_t graph;
        cudaGraphExec_t step;
        check(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
        enqueue_step();
        check(cudaStreamEndCapture(stream, &graph));
        check(cudaGraphInstantiateWithFlags(&step, graph, 0));
        while (--steps) check(cudaGraphLaunch(step, stream));
        check(cudaGraphExecDestroy(step)); // It lasts until its launches have run.
        check(cudaGraphDestroy(graph));
    }

    // The host looks only after all the steps. If some lacked room, it makes more and goes on.
    void run(World &seen, void (Simulation::*enqueue)(int steps))
    {
        for (int done = 0;; done = seen.steps_done) {
            (this->*enqueue)(STEPS - done);
            check(cudaMemcpyAsync(&seen, world, sizeof seen, cudaMemcpyDeviceToHost, stream));
            check(cudaStreamSynchronize(stream));
            if (seen.last_search.status == NPR_OK) return;
            if (seen.last_search.status != NPR_ERROR_CAPACITY) fail("a particle is invalid");
            capacity = 2 * seen.last_search.needed;
            printf("Step %d needs room for %llu pairs\n", seen.steps_done + 1,
                   (unsigned long long)seen.last_search.needed);
        }
    }
};

static bool conserves_momentum(const World &before, const World &after)
{
    long long gained[3] = {};
    int deflected = 0;
    for (int i = 0; i < PARTICLES; i++) {
        const int *from = before.particles[i].velocity, *to = after.particles[i].velocity;
        for (int axis = 0; axis < 3; axis++) gained[axis] += to[axis] - from[axis];
        deflected += to[0] != from[0];
    }
    printf("Contacts deflected %d of %d particles\n", deflected, PARTICLES);
    return deflected > PARTICLES / 2 && !gained[0] && !gained[1] && !gained[2];
}

int main()
{
    static World start, one_by_one, as_graph;
    std::mt19937 random;
    for (Particle &p : start.particles) {
        p.radius = 0.5f;
        for (int axis = 0; axis < 3; axis++) {
            p.position[axis] = std::uniform_real_distribution<float>(-20, 20)(random);
            p.velocity[axis] = int(-0.005f * p.position[axis] / SPEED_UNIT);
        }
    }

    Simulation{start}.run(one_by_one, &Simulation::enqueue_one_by_one);
    Simulation{start}.run(as_graph, &Simulation::enqueue_as_graph);

    if (!conserves_momentum(start, one_by_one)) fail("momentum was lost, or contacts were");
    if (memcmp(one_by_one.particles, as_graph.particles, sizeof start.particles) != 0)
        fail("the graph gave another result");
    puts("Momentum was conserved, and the graph gave the same bits");
}
