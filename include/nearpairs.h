/* nearpairs: every overlapping pair among spheres or boxes, on a GPU or on CPU cores.
 *
 * Conventions
 * - Structs that cross the API start with `size`: set it to the struct's sizeof. They grow only at
 *   the end, so a program keeps working with a newer library.
 * - In options, zero means the default, and a NULL pointer to options means all defaults.
 * - After a status other than NPR_OK, npr_message() says what was wrong and where. The objects
 *   stay usable unless the status is NPR_ERROR_DEVICE_LOST.
 * - A context and the objects made from it belong to one thread at a time, apart from
 *   npr_context_cancel and npr_set_query. Separate contexts are independent.
 *
 * The overlap rule. Touching counts. Arithmetic has the input's type and this order, never fused:
 *     spheres:  (dx*dx + dy*dy) + dz*dz <= (ra + rb) * (ra + rb)
 *     boxes:    min_a <= max_b and min_b <= max_a on every axis
 * A subnormal input counts as zero, and a radius below 2^-39 (2^-450 in float64) as that value.
 * docs/rules.md has the rules for periodic worlds and queries. */
#ifndef NEARPAIRS_H
#define NEARPAIRS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NPR_VERSION_MAJOR 0
#define NPR_VERSION_MINOR 1
#define NPR_VERSION_PATCH 0

#if defined(_WIN32) && defined(NPR_BUILDING_SHARED)
#define NPR_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define NPR_API __attribute__((visibility("default")))
#else
#define NPR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The most entities that one set holds. */
#define NPR_MAX_ENTITIES (UINT64_C(1) << 30)

typedef enum npr_status {
    NPR_OK = 0,
    NPR_ERROR_ARGUMENT = 1,    /* The call itself is wrong, or its input is past a stated limit. */
    NPR_ERROR_ENTITY = 2,      /* See npr_result.invalid_index and .invalid_reason. */
    NPR_ERROR_CAPACITY = 3,    /* The caller's buffer is too small; npr_result.count is the need. */
    NPR_ERROR_MEMORY = 4,      /* An allocation failed, or would pass the memory limit. */
    NPR_ERROR_UNAVAILABLE = 5, /* The backend, device or vector variant asked for is not here. */
    NPR_ERROR_DEVICE = 6,      /* A call to a driver, or a kernel build, failed. */
    NPR_ERROR_DEVICE_LOST = 7, /* The device no longer answers: destroy the context. */
    NPR_STOPPED = 8,           /* The chunk callback asked to stop. */
    NPR_PENDING = 9,           /* From npr_search_poll: ask again later. It sets no message. */
    NPR_ERROR_BUSY = 10,       /* An unfinished search is using the object, and goes on. */
    NPR_CANCELLED = 11         /* By npr_context_cancel. */
} npr_status;

/* The version of the library that is running, such as "0.1.0". */
NPR_API const char *npr_version(void);

/* ---- Contexts: where the work runs ---------------------------------------------------------- */

typedef struct npr_context npr_context;

typedef enum npr_backend {
    /* The strongest GPU that works, else the C path. If the GPU lacks float64 and the first shapes
     * are of that type, the context moves to the C path. */
    NPR_BACKEND_AUTO = 0,
    NPR_BACKEND_CPU = 1, /* The C path: one thread, unless the options give it more. */
    NPR_BACKEND_OPENCL = 2,
    NPR_BACKEND_CUDA = 3 /* Only on request: see nearpairs_cuda.h. */
} npr_backend;

/* The shape of the OpenCL kernels. Either profile runs on any device. */
typedef enum npr_kernels {
    NPR_KERNELS_AUTO = 0, /* By the device's type. */
    NPR_KERNELS_GPU = 1,
    NPR_KERNELS_CPU = 2
} npr_kernels;

/* The C path's vector variant. */
typedef enum npr_simd {
    NPR_SIMD_AUTO = 0, /* The widest that the processor has. */
    NPR_SIMD_PORTABLE = 1,
    NPR_SIMD_AVX2 = 2,
    NPR_SIMD_AVX512 = 3
} npr_simd;

/* Where host memory comes from. Give both functions or neither. `allocate` returns NULL on
 * failure; `alignment` is a power of two, at most 4096. `release` gets the size allocated. The
 * allocator supplies all but a driver's own memory and pinned staging. */
typedef struct npr_allocator {
    void *(*allocate)(void *user, size_t bytes, size_t alignment);
    void (*release)(void *user, void *memory, size_t bytes);
    void *user;
} npr_allocator;

/* The caller's job system, for the C path to use in place of threads of its own. Both functions are
 * called on the thread that called the library. For each stage, the library enqueues up to
 * `threads` - 1 tasks, works itself, and then finishes each. One that starts late finds its work
 * done. The job system's threads must round to nearest. */
typedef struct npr_task_system {
    /* Arranges one call of `task(data)`, on any thread, and returns a handle for `finish`. Or makes
     * that call itself, and returns NULL. A task never waits for another, and needs 128 KB of
     * stack.
     */
    void *(*enqueue)(void *user, void (*task)(void *data), void *data);
    /* Returns once that call has returned. If the library is called from a job, it should run
     * waiting tasks, and not just block. */
    void (*finish)(void *user, void *handle);
    void *user;
} npr_task_system;

#define NPR_MAX_THREADS 1024

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order of members is fixed. */
typedef struct npr_context_options {
    size_t size;
    npr_backend backend; /* A backend asked for by name never falls back to another. */
    npr_kernels kernels;
    npr_simd simd;
    /* A device: its index in digits, or part of its name or platform in any letter case.
     * Naming one selects OpenCL, unless the backend is CUDA. NULL means the strongest that works: a
     * discrete GPU before an integrated one, and that before any other device. */
    const char *device;
    /* The most bytes that the buffers of all sets and searches hold, on the host and the device
     * together. Zero means no limit. It leaves out 96 KiB for each thread, and outgrown buffers
     * that queued work still holds. */
    uint64_t memory_limit;
    npr_allocator allocator;
    /* Overrides for the tuning table, as "name=value,name=value" (host/runtime/tuning.h). They
     * change speed, never results. */
    const char *tuning;
    /* More options for the OpenCL compiler. Those that would loosen the arithmetic, such as
     * -cl-fast-relaxed-math, are left out. */
    const char *build_options;
    /* The most threads that the C path works on, the caller's included. With 0 or 1, the library
     * starts none. Otherwise it starts its own when an input is first large enough to gain, unless
     * `tasks` is set, which likewise is used only with 2 or more. Results are the same for any
     * count. A device ignores both.
     *
     * The library's threads take no signals, sleep between calls and end with the context. If the
     * system refuses one, the others do its work. The C path works in the child of a fork that was
     * made while no call used the context, and starts new threads there. */
    uint32_t threads;
    npr_task_system tasks;
    /* Where a device's built programs are kept, so that later processes need not compile them. It
     * is a UTF-8 path, and is made if it is missing. By default it is that in the environment
     * variable NEARPAIRS_CACHE, where "off" is as `no_cache`, or else "nearpairs" in the user's
     * cache folder. pocl has a cache of its own, and gets this one only if a folder is named.
     *
     * A cache that is stale, damaged or unwritable costs only time. Processes may share it, and it
     * may be deleted at any moment. It holds machine code, so let no stranger write to it. */
    const char *cache_folder;
    bool no_cache; /* Neither read nor write one, whatever `cache_folder` is. */
} npr_context_options;

/* On failure `*context` still holds the message and must still be destroyed; it is NULL only if
 * the context itself could not be allocated. On success the message is empty, or says which
 * stronger devices were passed over and why. */
NPR_API npr_status npr_context_create(const npr_context_options *options, npr_context **context);

/* Also destroys the objects that are left. NULL is allowed. Any object may be destroyed with work
 * in flight: the call first waits for the device. */
NPR_API void npr_context_destroy(npr_context *context);

/* Makes each search that the context has begun and not finished end early, with NPR_CANCELLED. It
 * does not wait for that, and has no effect on searches that begin later. A cancelled search leaves
 * its sets and its history as they were, and its result has only `tests`, times and memory.
 *
 * A scan or a batch ends within the tests of a few entities or queries. On a GPU, that needs a
 * driver that lets a running kernel see the host's write: otherwise the queued launches finish.
 * Lists, events and a GPU's sort may run to their end, and updates, kernel builds and single
 * queries always do.
 *
 * Any thread, signal handler or chunk callback may call it, from the return of npr_context_create
 * until npr_context_destroy is called. NULL is allowed. */
NPR_API void npr_context_cancel(npr_context *context);

/* Ends the threads that the context has started, and keeps all else. It starts them again when an
 * input is next large enough. NULL is allowed. */
NPR_API void npr_context_end_threads(npr_context *context);

/* Why the last failed call on this context or its objects failed, with the compiler's log after a
 * failed kernel build. Never NULL, and valid until the next call. `context` may be NULL. */
NPR_API const char *npr_message(const npr_context *context);

typedef struct npr_device_info {
    size_t size;
    char name[128];
    char platform[128]; /* Empty on the C path, as is the driver. */
    char driver[128];
    uint64_t memory_bytes; /* Zero on the C path, as is the largest buffer. */
    uint64_t largest_buffer_bytes;
    uint32_t compute_units;
    bool is_gpu;
    bool has_float64;
    /* What a context chose. npr_device_describe gives what it would choose by default. */
    npr_backend backend;
    npr_kernels kernels; /* NPR_KERNELS_AUTO on the C path. */
    npr_simd simd;       /* NPR_SIMD_AUTO on a device. */

    /* NULL, or why the device cannot be used and what may help. The text is never freed. */
    const char *problem;
    bool is_integrated; /* A GPU that shares the host's memory. */
    bool is_default;    /* From npr_device_describe: it is the strongest device with no problem. */
} npr_device_info;

/* The number of OpenCL devices: zero where there is no loader or platform. GPUs come first, then
 * the order is by platform name, so an index means the same device in every run. */
NPR_API uint32_t npr_device_count(void);

/* NPR_ERROR_UNAVAILABLE if there is no such device. */
NPR_API npr_status npr_device_describe(uint32_t index, npr_device_info *info);

NPR_API npr_status npr_context_describe(npr_context *context, npr_device_info *info);

/* About how many more bytes of host memory this process could fill now, or UINT64_MAX if the system
 * does not say. With the default allocator, pairs that need more give NPR_ERROR_MEMORY. */
NPR_API uint64_t npr_host_memory_left(void);

/* The cores that this process may use, by its affinity and its container's quota: from 1 to
 * NPR_MAX_THREADS. It suits npr_context_options.threads. */
NPR_API uint32_t npr_host_cores(void);

/* ---- Shapes: what the caller has ------------------------------------------------------------ */

/* Where one value of every entity is: entity i's is `offset + i * stride` bytes into `data`.
 * Everything is a multiple of 4 bytes, or of 8 for float64. A stride of zero means tightly packed,
 * and none is over 2^32. */
typedef struct npr_view {
    const void *data;
    size_t stride;
    size_t offset;
    void *buffer; /* In place of `data`: a cl_mem, or a pointer to CUDA memory. */
} npr_view;

typedef enum npr_type { NPR_FLOAT32 = 0, NPR_FLOAT64 = 1 } npr_type;

/* How far apart the centres of two spheres may be. */
typedef enum npr_reach {
    NPR_REACH_SUM = 0, /* ra + rb */
    NPR_REACH_MAX = 1  /* max(ra, rb), as for smoothing lengths. */
} npr_reach;

/* Which images of an entity the others meet, in a periodic world. */
typedef enum npr_images {
    NPR_IMAGES_NEAREST = 0, /* The minimum image convention. */
    /* Each one that is in reach makes a pair with its own shift, and so do an entity's own. Half
     * lists and pairs have one of (i, j, S) and (j, i, -S): the one with i < j or, where i is j,
     * with its first nonzero period positive. docs/atomistic.md has the limits. */
    NPR_IMAGES_ALL = 1
} npr_images;

/* The most images of the cell that may be within one entity's reach. */
#define NPR_MAX_IMAGES (UINT32_C(1) << 20)
#define NPR_MAX_TYPES 1024

#define NPR_MAX_EXCLUSIONS 3
#define NPR_NO_KEY UINT32_MAX /* Among an entity's exclusions, it matches nothing. */

/* Spheres have `centres` and `radii`; boxes have `min` and `max`.
 *
 * A point is one view for each axis. Give only the first when y and z follow x in memory, or one
 * for each axis when they are separate arrays.
 *
 * All of these have the same `type`. Any finite centre is valid, and a radius lies in [0, 2^62]. A
 * box may have infinite sides. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order of members is fixed. */
typedef struct npr_shapes {
    size_t size;
    uint64_t count;
    uint32_t dims;   /* 2 or 3; zero means 3. */
    bool one_radius; /* `radii` points at a single radius, which serves every sphere. */
    npr_view centres[3];
    npr_view radii;
    npr_view min[3];
    npr_view max[3];

    /* Optional filters, all uint32_t. Two entities pair only if they have the same group, and each
     * one's mask shares a bit with the other's category. By default every bit is set, and the
     * group is 0. Groups are separate worlds, which may lie at the same coordinates. */
    npr_view categories;
    npr_view masks;
    npr_view groups;
    /* Optional uint64_t ids, all different, by which a history knows entities from frame to frame.
     * By default an entity's id is its row. */
    npr_view ids;

    /* A GPU without float64 refuses it with NPR_ERROR_UNAVAILABLE, unless the backend is
     * NPR_BACKEND_AUTO and these are its first shapes, in host memory. */
    npr_type type;
    npr_reach reach;
    /* A periodic world, in which two entities meet by their nearest images. Give its length on each
     * axis in `periods`, or its edge vectors as the rows of `lattice`. A zero, or a row of zeros,
     * leaves that direction open. In 2D, the third row and column are ignored.
     *
     * Positions may lie outside the cell, up to 2^20 periods from the origin. Without
     * NPR_IMAGES_ALL, every entity's reach to one like itself (a box's side) must be under half the
     * cell's width. docs/limits.md has the other limits. */
    double periods[3];
    double lattice[3][3];
    npr_images images;
    /* In place of `periods` or `lattice`, a cell for each group: that of group g is the nine
     * numbers from lattices[9 * g], laid out as `lattice` is. They are in host memory, like the
     * cutoffs. */
    uint32_t lattice_count;
    const double *lattices;

    /* For spheres, in place of `radii`: each has a uint32_t type under `type_count`, and two pair
     * within cutoffs[type_count * a + b] of each other. The table is symmetric, and two types with
     * a cutoff of zero never pair. */
    npr_view types;
    uint32_t type_count;
    const double *cutoffs;

    /* Optional: a vector by which each shape moves during the step, at a constant speed. Two shapes
     * then pair if they touch at any moment of it, and always if they overlap at either end.
     * Components are at most 2^60 in magnitude. The world is open, and the set does without its
     * margin. Distances and queries see the shapes at the start. */
    npr_view displacements[3];

    /* Optional: `exclusion_count` uint32_t keys for each entity, side by side, from 1 to
     * NPR_MAX_EXCLUSIONS. Two entities that share a key do not pair, whichever of their keys it is,
     * in one set or two, and by any image. Give an edge its vertices, or a limb its joints. Queries
     * have no keys, and find every entity. */
    npr_view exclusions;
    uint32_t exclusion_count;

    /* Optional: a uint32_t that is not zero for each entity that is asleep or static, as with
     * npr_set_sleep. If 15 in 16 are, the C path compares the shapes with those that it has,
     * and treats only the rows that differ as edited. So a sleeper may change, and no pair is lost.
     * A device takes no notice of the marks, and has the same results. */
    npr_view asleep;
} npr_shapes;

/* ---- Preparing: compiling before the first frame -------------------------------------------- */

/* What the frames to come will use. A kind of shape stands for all that most frames do with it:
 * every method, filters, keys, two sets, sorting, lists, events, margins and queries. */
typedef struct npr_features {
    size_t size;
    uint32_t dims; /* 2 or 3; zero means 3. */
    npr_type type;
    bool spheres, boxes; /* At least one. */
    bool periodic;       /* In place of an open world. */
    bool max_reach;      /* Spheres have NPR_REACH_MAX, in place of NPR_REACH_SUM. */
    bool neighbourhoods; /* Reductions, `max_neighbours` and NPR_OUTPUT_NEIGHBOURS. */
    /* Also `times`, and two sets with different margins. Spheres against boxes are covered by
     * naming both. */
    bool displacements;
    /* Sets with these members of npr_shapes, in place of sets with none of the three. */
    bool all_images, lattices, types;
} npr_features;

/* Compiles now, as while a level loads, all that a device would otherwise compile when it is first
 * needed. Frames that keep to these features then never wait for a compiler, whatever the data make
 * NPR_METHOD_AUTO choose. Calls add up, so make one for each world, dimensions and type.
 *
 * It takes seconds, unless the programs are in a cache. It counts as the first shapes for
 * NPR_BACKEND_AUTO. The C path compiles nothing, and only checks the features. */
NPR_API npr_status npr_context_prepare(npr_context *context, const npr_features *features);

/* ---- Queries: what to ask of a set ---------------------------------------------------------- */

/* docs/rules.md has the rule that decides each. Rays and frusta need an open world. */
typedef enum npr_query_kind {
    NPR_QUERY_SPHERE = 1,    /* The entities that overlap a sphere. */
    NPR_QUERY_BOX = 2,       /* The entities that overlap a box. */
    NPR_QUERY_NEAREST = 3,   /* The k nearest centres: nearest first, and ties by row. */
    NPR_QUERY_RAY = 4,       /* The entities that origin + t * direction meets, for t >= 0. */
    NPR_QUERY_FIRST_HIT = 5, /* Of those, the one with the least t, and at a tie the lowest row. */
    NPR_QUERY_FRUSTUM = 6    /* The entities that are not wholly outside any one plane. */
} npr_query_kind;

/* The range of z / w that a projection keeps. Reversed depth has the same planes. */
typedef enum npr_depth {
    NPR_DEPTH_MINUS_ONE_TO_ONE = 0, /* OpenGL. */
    NPR_DEPTH_ZERO_TO_ONE = 1       /* Direct3D, Vulkan and Metal. */
} npr_depth;

#define NPR_MAX_PLANES 32

/* A batch of queries of one kind, in host memory or, as nearpairs_cl.h describes, on a device.
 * Points are views as in npr_shapes, and a kind takes only the members that name it. Points,
 * planes and matrices are finite. A radius or a distance is from 0 to 2^62, or infinite. A ray with
 * a direction of zero finds what contains its origin. */
typedef struct npr_queries {
    size_t size;
    npr_query_kind kind;
    uint64_t count; /* At most NPR_MAX_ENTITIES. */
    uint32_t dims;  /* As the set's, like the type; zero means 3. */
    npr_type type;

    npr_view points[3];      /* A sphere's centre, the point that is asked about, a ray's origin. */
    npr_view directions[3];  /* Of rays, of any length up to 2^62. */
    npr_view min[3], max[3]; /* Of boxes, whose sides may be infinite. */
    /* A sphere's radius. Optionally, the greatest distance of a nearest centre, or a ray's greatest
     * t. Each may be infinite. The segment from a to b has the direction b - a, and a limit of 1.
     */
    npr_view limits;
    bool one_limit; /* `limits` points at a single value, which serves every query. */
    uint32_t k;     /* For NPR_QUERY_NEAREST; at least 1. */

    /* A frustum is `plane_count` planes, one after another. Each is a normal of any length, which
     * points inwards, and then d: the inside has normal . x + d >= 0. */
    npr_view planes;
    uint32_t plane_count; /* From 1 to NPR_MAX_PLANES. */
    /* Or it is the 16 numbers of a view-projection matrix M, row by row, where a point's clip
     * coordinates are M * (x, y, z, 1). In 2D, z is zero. */
    npr_view matrices;
    bool column_major; /* As OpenGL and GLM keep M, and as DirectXMath keeps its transpose. */
    npr_depth depth;

    /* Optional, and all uint32_t. A query finds only entities of its group whose category shares a
     * bit with its mask. By default every bit is set, and the group is 0. */
    npr_view masks;
    npr_view groups;
    npr_view excluded; /* A row that the query does not find, such as the asking entity's. */
    bool exclude_self; /* In place of `excluded`: query i does not find row i. */

    /* Optional, and at most one of them: they make each ray a sphere cast or a box cast. Its t is
     * when that shape, with its centre on the ray, first touches an entity. Sizes lie in
     * [0, 2^62]. Every query sees the entities where they are, whatever their displacements. */
    npr_view radii;
    npr_view half_extents[3];
    bool one_radius; /* `radii` points at a single value, which serves every query. */
} npr_queries;

/* ---- Requests and results ------------------------------------------------------------------- */

typedef struct npr_set npr_set;
typedef struct npr_search npr_search;
typedef struct npr_history npr_history;

/* Two rows of the input, with i < j. With `against`, i is in the first set and j in the second. */
typedef struct npr_pair {
    uint32_t i, j;
} npr_pair;

/* Two ids, with a < b. With `against`, a is in the first set and b in the second. */
typedef struct npr_contact {
    uint64_t a, b;
} npr_contact;

/* The previous slot of a pair that has just begun. */
#define NPR_NO_SLOT UINT32_MAX

/* The image of j that i meets is at j's position plus `periods[k]` times each edge vector k. */
typedef struct npr_shift {
    int32_t periods[3];
} npr_shift;

/* Between centres, by the nearest image: the correctly rounded root of the rule's sum of squares,
 * or zero if under twice the least radius. Read the member of the shapes' type. */
typedef union npr_distances {
    const float *float32;
    const double *float64;
} npr_distances;

/* Numbers of the shapes' type: read that member. */
typedef npr_distances npr_numbers;

/* Neighbour lists: one for each row of the searched set, in place of pairs. With `against`, a list
 * holds rows of the second set, and half and full lists are the same. */
typedef enum npr_lists {
    NPR_LISTS_NONE = 0,
    NPR_LISTS_HALF = 1, /* The pair (i, j) is in the list of i. */
    NPR_LISTS_FULL = 2  /* It is in the list of j too. */
} npr_lists;

/* A piece of the output. The members are as in npr_result, and NULL unless they were asked for. */
typedef struct npr_chunk {
    size_t size;
    uint64_t count; /* Of pairs, or of entries in lists. */
    const npr_pair *pairs;
    const npr_shift *shifts;
    npr_distances distances;
    /* Lists come whole, in the order of their rows, empty ones too. Row `first_row + r` has the
     * entries from offsets[r] up to offsets[r + 1], and offsets[0] is zero. */
    uint32_t first_row, row_count;
    const uint64_t *offsets;
    const uint32_t *neighbours;
    npr_numbers times;
} npr_chunk;

/* The chunk is valid during the call. Returns false to stop the search. It must not call the
 * library on the same context. */
typedef bool (*npr_chunk_callback)(void *user, const npr_chunk *chunk);

/* One entity's neighbours. The last two members are NULL unless they were asked for. */
typedef struct npr_neighbourhood {
    size_t size;
    uint32_t row, count;
    uint32_t thread; /* Below the context's thread count. No two calls at once have the same. */
    const uint32_t *neighbours;
    const npr_shift *shifts;
    npr_distances distances;
} npr_neighbourhood;

/* It is called once for each row of the searched set, in no order, and on the C path from all the
 * context's threads at once. The neighbourhood is valid during the call. Returns false to stop the
 * search. It must not call the library on the same context, except to cancel. */
typedef bool (*npr_neighbours_callback)(void *user, const npr_neighbourhood *neighbourhood);

/* What a search gives in place of pairs. Its memory follows the entities, however many pairs there
 * are. */
typedef enum npr_reduction {
    NPR_REDUCTION_NONE = 0,
    NPR_REDUCTION_COUNTS = 1,   /* The length that each row's full list would have. */
    NPR_REDUCTION_HISTOGRAM = 2 /* Of the distances, with each pair once. Only for spheres. */
} npr_reduction;

#define NPR_MAX_BINS 4096

typedef enum npr_output {
    NPR_OUTPUT_GROW = 0,   /* Into host memory that the search owns and grows as needed. */
    NPR_OUTPUT_COUNT = 1,  /* Only count them. */
    NPR_OUTPUT_BUFFER = 2, /* Into `buffer`, never past `capacity`. */
    /* To `on_chunk`, piece by piece, so any number fits, given room for one pair for each entity.
     * That takes one pass, but one more scan for each range of rows if they are sorted or are
     * lists, or there is a margin or `max_pairs`. */
    NPR_OUTPUT_CHUNKS = 3,
    NPR_OUTPUT_DEVICE = 4, /* Left there: see nearpairs_cl.h and nearpairs_cuda.h. */
    /* Each row's full list to `on_neighbours`. The C path stores none and makes one pass. A list
     * of over 2,048 makes it call the allocator from that thread, though from one at a time. A
     * device builds the lists in chunks, and the thread that waits makes the calls.
     *
     * This, reductions and `max_neighbours` go with no history, queries, `candidates` or
     * `oriented_by_id`, and gain nothing from a margin. */
    NPR_OUTPUT_NEIGHBOURS = 5
} npr_output;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the order of members is fixed. */
typedef struct npr_request {
    size_t size;
    npr_output output;
    /* By i, then j, also across chunks, and each list in order: the same bytes on every backend. */
    bool sorted;
    npr_pair *buffer;
    /* In pairs. For NPR_OUTPUT_BUFFER, the room in `buffer`, which may be zero. For
     * NPR_OUTPUT_GROW and NPR_OUTPUT_DEVICE, room to reserve before the first scan, and twice
     * that for a margin's candidates. For
     * NPR_OUTPUT_CHUNKS, the largest count of a chunk, where zero means 2^24; a longer list is a
     * chunk of its own. */
    uint64_t capacity;
    npr_chunk_callback on_chunk;
    void *user;
    /* Find only the pairs between the searched set and this one, which has the same dimensions,
     * type, reach and periods. One may have spheres and the other boxes, and their margins may
     * differ: a static set needs none. */
    npr_set *against;
    /* Also find what changed since the last successful search that named this history. The output
     * must hold all pairs at once, so it is neither NPR_OUTPUT_COUNT nor NPR_OUTPUT_CHUNKS. The
     * pairs then come sorted, and sorted half lists have their entries in the same order. */
    npr_history *history;
    /* None of these goes with NPR_OUTPUT_COUNT. */
    npr_lists lists;
    bool shifts;    /* They are zero in an open world. */
    bool distances; /* Only for spheres. */
    /* In place of the set's own pairs, find the pairs (query, entity), and give them as a list for
     * each query. The submit copies the queries, and refuses an invalid one with
     * NPR_ERROR_ARGUMENT. `sorted` puts each list in the order of the rows, except that the nearest
     * always come nearest first. `distances` are to each centre, or are a ray's t, also in a set of
     * boxes; box and frustum queries have none. There is no `against`, `history` or `shifts`. */
    const npr_queries *queries;
    /* Unless this is zero, the search does not count pairs that it cannot deliver. It ends soon
     * after it has found more than this many, with NPR_ERROR_CAPACITY, or more than it can store,
     * with NPR_ERROR_MEMORY. The result's count is then only a lower bound. */
    uint64_t max_pairs;

    /* The Verlet list of a set with a margin, in place of its pairs: all that were within about the
     * margin of touching when it was last built, which include all that overlap now. Until
     * npr_result.rebuilt, the same request does no work and gives the same arrays. A history sees
     * only the rebuilds. There are no shifts, distances, counts or chunks. On a device, the submit
     * waits for the update's check of the displacements, so the list that it gives is never stale.
     * It is also rebuilt after the search has failed or run another request, or another search has
     * used the history. A set that has no margin, or does without it, rebuilds in every frame. */
    bool candidates;
    /* Within one set, each pair has the lower id as its i, in place of the lower row. So it keeps
     * its direction when rows are reordered. Not with full lists, or chunks of lists or sorted
     * pairs. */
    bool oriented_by_id;
    /* Unless this is zero, each full list of spheres has only its nearest this many: nearest first,
     * ties by row, and always with distances. The result's count is then that of the entries. There
     * is no buffer or history. */
    uint32_t max_neighbours;
    npr_neighbours_callback on_neighbours; /* It gets `user`. `lists` may be left out. */
    /* The output is NPR_OUTPUT_GROW or NPR_OUTPUT_DEVICE, and nothing else is asked for. */
    npr_reduction reduction;
    /* A histogram's bin k has the distances from bin_edges[k] up to bin_edges[k + 1], which only
     * the last bin includes. There are bin_count + 1 rising edges, and the submit copies them.
     * Only pairs that overlap are counted, so give radii that reach the last edge. */
    uint32_t bin_count;
    const double *bin_edges;

    /* These two are for graphs, of spheres with NPR_IMAGES_ALL. The output is NPR_OUTPUT_GROW or
     * NPR_OUTPUT_DEVICE. */
    bool vectors;    /* From i's centre to that of j's image. */
    bool edge_index; /* The two rows as int64_t, by which tensors are indexed. */
    /* When in the step, from 0 to 1, the two shapes first touch: see npr_shapes.displacements.
     * It is 0 for those that overlap at the start. Not with queries, candidates, max_neighbours or
     * NPR_OUTPUT_NEIGHBOURS. */
    bool times;
    /* With a history and NPR_OUTPUT_GROW, only the count and the contacts that began and ended: no
     * pairs, previous slots or other output. Where most entities are asleep, the time then follows
     * the edits alone, however many pairs there are. */
    bool events_only;
} npr_request;

typedef enum npr_invalid_reason {
    NPR_VALID = 0,
    NPR_INVALID_NAN = 1,
    NPR_INVALID_CENTRE = 2, /* Infinite, or beyond 2^20 periods, as a box's corner can be too. */
    NPR_INVALID_RADIUS = 3, /* Negative, or above 2^62. */
    NPR_INVALID_BOX = 4,    /* min > max on some axis. */
    NPR_INVALID_ID = 5,     /* A lower row has it too. Only a history checks, and never skips. */
    /* Half a period or more or, with NPR_IMAGES_ALL, too many images. It is never skipped. */
    NPR_INVALID_REACH = 6,
    NPR_INVALID_LABEL = 7,       /* Its group has no lattice, or its type no cutoffs. */
    NPR_INVALID_DISPLACEMENT = 8 /* NaN, or above 2^60. Only a search for pairs checks. */
} npr_invalid_reason;

/* How a set finds its pairs. Every method gives the same ones, and answers queries. */
typedef enum npr_method {
    NPR_METHOD_AUTO = 0, /* Chosen at each update: see docs/methods.md. */
    NPR_METHOD_GRID = 1,
    NPR_METHOD_BRUTE = 2, /* Tests every pair, for comparison. */
    NPR_METHOD_TREE = 3,  /* The one that queries use, so they need no index of their own. */
    NPR_METHOD_SWEEP = 4  /* Only on the C path. */
} npr_method;

typedef enum npr_stage {
    NPR_STAGE_UPLOAD = 0,   /* Shapes from host memory to the device. */
    NPR_STAGE_PLAN = 1,     /* Size levels, cell widths and who searches whom. */
    NPR_STAGE_KEYS = 2,     /* Validation and cell keys. */
    NPR_STAGE_SORT = 3,     /* The radix sort. */
    NPR_STAGE_GATHER = 4,   /* Shapes into sorted order, their bounds, and cell starts. */
    NPR_STAGE_CELLS = 5,    /* A tree's nodes. */
    NPR_STAGE_SCAN = 6,     /* The neighbour scan, which emits the pairs. */
    NPR_STAGE_ORDER = 7,    /* Sorting the pairs, on request. */
    NPR_STAGE_DOWNLOAD = 8, /* Pairs from the device to host memory. */
    NPR_STAGE_EVENTS = 9,   /* Comparing with a history. */
    NPR_STAGE_LISTS = 10,   /* Neighbour lists, shifts and distances. */
    NPR_STAGE_MARGIN = 11,  /* Checking how far shapes have moved, and testing the kept pairs. */
    NPR_STAGE_SLOTS = 16    /* Room for later stages. */
} npr_stage;

/* A stage's name in lower case, or NULL past the last stage. */
NPR_API const char *npr_stage_name(npr_stage stage);

typedef struct npr_result {
    size_t size;
    /* The number of pairs; full lists of one set have two entries for each. It is exact also after
     * NPR_ERROR_CAPACITY, and after NPR_ERROR_MEMORY when it was the pairs that did not fit,
     * unless the request has `max_pairs`. */
    uint64_t count;
    /* All `count` pairs, for NPR_OUTPUT_GROW and NPR_OUTPUT_BUFFER; otherwise, and after an error,
     * NULL. Lists leave them out, unless there is a buffer or a history. The search's own memory is
     * valid until it next runs or is destroyed. */
    const npr_pair *pairs;

    uint64_t skipped;       /* Invalid entities that `skip_invalid` left out. */
    uint32_t invalid_index; /* The lowest invalid row, if `invalid_reason` is not NPR_VALID. */
    npr_invalid_reason invalid_reason;

    uint64_t tests;          /* Overlap tests made in one pass over the set. */
    uint64_t possible_pairs; /* n(n-1)/2: the tests that brute force makes. */
    /* By npr_stage: the set's last update, and this search. A device times one frame in 32, and in
     * the others a stage that ran has its time from then. The tuning stage_times=1 times all. */
    double stage_ms[NPR_STAGE_SLOTS];
    uint64_t set_bytes;     /* The sets' indexes, edits and working memory. */
    uint64_t pair_bytes;    /* The search's pairs and events, and its history. */
    uint64_t staging_bytes; /* Copies of shapes and pairs on their way to and from a device. */

    bool invalid_is_against; /* `invalid_index` is a row of the request's `against`. */
    bool ran_again;          /* The result took more than the submit's own scan. */

    /* With a history. The arrays are valid for as long as the search's own pairs would be, and are
     * NULL for NPR_OUTPUT_DEVICE. In a history's first frame, every pair begins. */
    const uint32_t *previous_slots; /* Each pair's index in the previous result, or NPR_NO_SLOT. */
    const npr_contact *began;       /* In the order of this result's pairs. */
    const npr_contact *ended;       /* In the order of the previous result's. */
    uint64_t began_count, ended_count;

    /* On request, and valid as the arrays above are. Row i's list is the `neighbours` from
     * offsets[i] up to offsets[i + 1]. There is a shift and a distance for each entry of the lists
     * or, without lists, for each pair. */
    const uint64_t *offsets;
    const uint32_t *neighbours;
    const npr_shift *shifts;
    npr_distances distances;
    uint64_t entry_count; /* In all lists, unless they came in chunks. */

    bool within_margin; /* The pairs came from the wider list of an earlier search. */
    npr_method method;  /* Of the index that was searched. Never NPR_METHOD_AUTO. */

    /* Of a reduction, and valid as the arrays above are: a value for each row, or for each bin. */
    const uint32_t *counts;
    const uint64_t *histogram;
    /* The candidates are a new list. Otherwise each keeps its slot, there are no events, and
     * `previous_slots` is NULL. */
    bool rebuilt;

    /* On request, and like the distances: a value for each entry of the lists, or for each pair. */
    npr_numbers vectors; /* Three numbers each, or two in 2D. */
    const int64_t *edge_i, *edge_j;
    npr_numbers times;
} npr_result;

/* Finds the pairs among `shapes`: npr_set_update and npr_search_run in one call, on a set and a
 * search that the context owns. `request` may be NULL. */
NPR_API npr_status npr_find_pairs(npr_context *context, const npr_shapes *shapes,
                                  const npr_request *request, npr_result *result);

/* The sum modulo 2^64 of the SplitMix64 finaliser of (i << 32 | j). It does not depend on order,
 * and the checksums of chunks add up to that of the whole. */
NPR_API uint64_t npr_checksum(const npr_pair *pairs, uint64_t count);

/* ---- Sets: shapes and their index ----------------------------------------------------------- */

typedef struct npr_set_options {
    size_t size;
    npr_method method;
    bool skip_invalid; /* Leave invalid entities out and count them, in place of failing. */
    /* A hint: square cells of about this side, for the shapes that fit in them. Zero lets each
     * frame choose. A bad hint costs time, never a pair. */
    float cell_size;
    /* A Verlet skin, for shapes that move little from frame to frame. A search keeps the pairs that
     * are within this distance of touching, and tests only those until some shape has moved or
     * grown by half of it. Then it starts again by itself, as it does when the count, the filters,
     * the ids or the periods change. The pairs are the same with any margin in [0, 2^60], and a
     * frame does without one that would reach half a period or take too much memory.
     *
     * Too much is a quarter of the memory left or, for counts and chunks, 256 candidates for
     * each entity, and the margin is tried again 16 updates later. Wrapping a shape into its cell
     * does not move it. Moving the shapes between host and device memory starts the set again. A
     * search keeps the candidates of one set, or one pair of sets, so give each its own. */
    double margin;
} npr_set_options;

/* A new set is empty. On failure `*set` is NULL. */
NPR_API npr_status npr_set_create(npr_context *context, const npr_set_options *options,
                                  npr_set **set);

/* NULL is allowed. */
NPR_API void npr_set_destroy(npr_set *set);

/* Replaces the set's shapes and builds their index. Host memory is free again on return. The
 * count and everything else about the shapes may change from call to call. A set that has not
 * changed needs no update. NPR_ERROR_BUSY if an unfinished search uses the set.
 *
 * An invalid entity is reported by the search, since a device finds it later than this returns.
 * After a failed update, searches fail too until one succeeds. */
NPR_API npr_status npr_set_update(npr_set *set, const npr_shapes *shapes);

/* Writes the set's rows in spatial order, invalid ones last; `rows` has room for one per entity.
 * Shapes that are kept in this order are a little faster to search. With a margin, it is the
 * order in which the set was when it last started again. */
NPR_API npr_status npr_set_order(npr_set *set, uint32_t *rows);

/* A set has a grid for each class of sizes. A shape's size is its diameter or its longest side, and
 * it is in the first grid whose `largest_size` is no less. There, its cell on each axis is
 * rint(anchor / cell_size), where the anchor is a centre or a min corner. Without a hint, cells may
 * be far thinner in x than a shape, and a small set may have one enormous cell. The grids see
 * shapes grown by a margin, halved under NPR_REACH_MAX, and wrapped and unskewed in a periodic
 * world. */
typedef struct npr_grid_info {
    size_t size;
    uint64_t entities; /* May be zero. */
    float largest_size;
    float cell_size[3];
} npr_grid_info;

/* For drawing and debugging: it waits for the device, and later releases may lay grids out in
 * other ways. NPR_ERROR_UNAVAILABLE past the last grid; other methods have none. */
NPR_API npr_status npr_set_grid(npr_set *set, uint32_t index, npr_grid_info *info);

/* ---- One at a time: single queries and edits, on the C path --------------------------------- */

/* On a device, these calls give NPR_ERROR_UNAVAILABLE. Their numbers are rounded to the set's type,
 * and in 2D the third of each point is ignored. */

/* The caller's narrow phase, for NPR_QUERY_FIRST_HIT. The query meets this row's shape at `t`, and
 * nothing after `limit` matters any more. Returns the t at which the query hits the object itself,
 * or a negative number for a miss, and the query goes on. That t is rounded to the set's type. It
 * counts as `t` if it is less, and as a miss if it is NaN or past `limit`. Rows come roughly
 * nearest first, each at most once, and only if they could still be the first hit. It may query the
 * set, but must not change it. */
typedef double (*npr_narrow_phase)(void *user, uint32_t row, double t, double limit);

/* One query, with the meanings of npr_queries. A pointer may be NULL where a view is optional.
 * The members that its kind does not take are zero. */
typedef struct npr_query {
    size_t size;
    npr_query_kind kind;
    double point[3], direction[3];
    double min[3], max[3];
    const double *limit;
    uint32_t k;
    const double *planes;
    uint32_t plane_count;
    const double *matrix;
    bool column_major;
    npr_depth depth;
    const uint32_t *mask;
    uint32_t group;
    const uint32_t *excluded;
    double radius, half_extents[3]; /* Of a cast. */
    npr_narrow_phase narrow_phase;  /* Optional. It gets `user`. */
    void *user;
} npr_query;

typedef struct npr_hit {
    uint32_t row;
    double distance; /* Zero for box and frustum queries. */
} npr_hit;

/* Answers one query into `hits`, which has room for `capacity` and may be NULL if that is zero. The
 * nearest come nearest first, and other hits in any order. `*count` gets the number that there are:
 * if that is more than fit, `hits` is full and the status is NPR_ERROR_CAPACITY.
 *
 * It allocates nothing in a set of NPR_METHOD_TREE with no margin or sharply sheared cell, nor in
 * one that has been edited. In any other, the first query after an update builds a tree, and
 * allocates until warm.
 *
 * In an optimised build it uses under 16 KB of stack, besides what a narrow phase uses.
 *
 * Many threads may call it at once, while no other call uses the context. After a failure, read
 * npr_message only once they have all returned. */
NPR_API npr_status npr_set_query(npr_set *set, const npr_query *query, npr_hit *hits,
                                 uint64_t capacity, uint64_t *count);

typedef struct npr_filter {
    uint32_t category, mask, group;
} npr_filter;

/* One shape, of the kind, dimensions, type and world of the set's last update, which may have had a
 * count of zero. A set that was never updated takes 3D float32 spheres. For an empty set of boxes,
 * update it with a count of zero and any pointer in min[0].data. */
typedef struct npr_entity {
    size_t size;
    double centre[3], radius;
    double min[3], max[3];
    /* A move sets the whole shape, its radius too. Where these are NULL, it keeps what the entity
     * has, and an insert gives the defaults: so in a set with ids, give one, or it is the row. */
    const npr_filter *filter;
    const uint64_t *id;
    const uint32_t *exclusions; /* NPR_MAX_EXCLUSIONS keys. */
    /* Part of the shape, so a move without one stops the entity. From the first that is not zero
     * until the next update, the set counts as having npr_shapes.displacements. */
    double displacement[3];
} npr_entity;

/* Edits take amortised constant time, and the next query or search sees them. Rows never shift: a
 * removed one stays, with an empty list, until an insert takes it again, the last removed first.
 * Give ids if a history must tell the two apart. An update replaces all.
 *
 * A failed edit changes nothing: an invalid shape gives NPR_ERROR_ENTITY, a row with no entity
 * NPR_ERROR_ARGUMENT, and an unfinished search of the set NPR_ERROR_BUSY. */
NPR_API npr_status npr_set_insert(npr_set *set, const npr_entity *entity, uint32_t *row);
NPR_API npr_status npr_set_move(npr_set *set, uint32_t row, const npr_entity *entity);
NPR_API npr_status npr_set_remove(npr_set *set, uint32_t row);

/* Marks an entity as asleep or static, or wakes it. An insert is awake, and a move keeps the mark.
 * Searches give the same pairs and events either way. But a set with sleepers keeps its pairs, at
 * about 50 bytes each, and a search within it tests only the entities that were edited since the
 * last. It tests all in a frame that changes over one row in 16, since that is quicker, and
 * for chunks, candidates, reductions, max_neighbours and NPR_OUTPUT_NEIGHBOURS.
 *
 * A search between two sets needs no marks: a few edits of a large set never rebuild its index. */
NPR_API npr_status npr_set_sleep(npr_set *set, uint32_t row, bool asleep);

/* The set's rows, removed ones included: one less than the offsets of its lists. */
NPR_API uint32_t npr_set_rows(const npr_set *set);

/* ---- Searches: reusable output buffers ------------------------------------------------------ */

/* On failure `*search` is NULL. */
NPR_API npr_status npr_search_create(npr_context *context, npr_search **search);

/* NULL is allowed. */
NPR_API void npr_search_destroy(npr_search *search);

/* Finds every overlapping pair in a set of the same context: a submit and a wait in one call. */
NPR_API npr_status npr_search_run(npr_search *search, npr_set *set, const npr_request *request,
                                  npr_result *result);

/* Starts a search, and does not wait for a device. `request` is copied, and may be NULL.
 * The search is then unfinished until a poll or a wait has given its result, and the request's
 * buffer is in use. Two frames in flight take two sets and two searches.
 *
 * The C path works inside these three calls, however many threads it has. */
NPR_API npr_status npr_search_submit(npr_search *search, npr_set *set, const npr_request *request);

/* NPR_PENDING, at once, while the device is at work; otherwise as npr_search_wait. If the pairs
 * have outgrown their room, it starts another scan, so keep calling it. */
NPR_API npr_status npr_search_poll(npr_search *search, npr_result *result);

/* Sleeps until the submitted search has all its pairs, and gives its status and result. Chunks
 * are delivered inside this call and the last. Both give the same result again until the next
 * submit. */
NPR_API npr_status npr_search_wait(npr_search *search, npr_result *result);

/* Ends the host's part in a submitted search, whose work goes on, so that its set and the search
 * can take the next frame with no poll or wait. It has no result, and never runs again: kernels
 * learn from its summary on the device whether it succeeded. It must be for NPR_OUTPUT_DEVICE, with
 * a capacity and no history, candidates or histogram. A heavy scan is split into no more launches
 * than in the last frame that was waited for. */
NPR_API npr_status npr_search_detach(npr_search *search);

/* ---- Histories: contacts from frame to frame ------------------------------------------------ */

/* A history remembers the pairs of the last successful search that named it, by their entities'
 * ids. Two unfinished searches may share one: they are compared in the order of their submits.
 * On failure `*history` is NULL. */
NPR_API npr_status npr_history_create(npr_context *context, npr_history **history);

/* NULL is allowed. */
NPR_API void npr_history_destroy(npr_history *history);

#ifdef __cplusplus
}
#endif

#endif
