// As much of CUDA C++ as the kernels use, for a host's compiler. Like NVRTC, it has no headers.
#include "../machine.h"

#define __CUDACC_RTC__
#define __device__
#define __forceinline__ inline
#define __global__ [[gnu::visibility("hidden")]] // compile.sh finds the kernels by this.
#define __shared__ static __attribute__((section("shared"))) // One block runs at a time.

using size_t = decltype(sizeof 0);

extern "C" {
[[gnu::visibility("default")]] const Machine *machine;
[[gnu::weak, gnu::visibility("hidden")]] extern char __start_shared[], __stop_shared[];
float sqrtf(float);
double sqrt(double);
}

#define threadIdx (machine->thread)
#define blockIdx (machine->block)
#define gridDim (machine->grid)

struct alignas(8) uint2 {
    unsigned x, y;
};

inline uint2 make_uint2(unsigned x, unsigned y)
{
    return {x, y};
}

#define __float_as_uint(value) __builtin_bit_cast(unsigned, (float)(value))
#define __uint_as_float(bits) __builtin_bit_cast(float, (unsigned)(bits))
#define __popc __builtin_popcount

inline int __clz(int bits)
{
    return bits ? __builtin_clz(bits) : 32;
}

// Threads change over only at barriers, so plain arithmetic is atomic.
inline unsigned atomicExch(unsigned *word, unsigned value)
{
    const unsigned old = *word;
    *word = value;
    return old;
}

inline unsigned atomicAdd(unsigned *word, unsigned value)
{
    return atomicExch(word, *word + value);
}

inline unsigned atomicMin(unsigned *word, unsigned value)
{
    return atomicExch(word, value < *word ? value : *word);
}

inline unsigned atomicOr(unsigned *word, unsigned value)
{
    return atomicExch(word, *word | value);
}

inline unsigned atomicCAS(unsigned *word, unsigned expected, unsigned value)
{
    return atomicExch(word, *word == expected ? value : *word);
}

#define __syncthreads() machine->sync_block()
#define __syncwarp() ((void)machine->sync_warp(0))

inline const WarpValues *sync_whole_warp(unsigned lanes, unsigned value)
{
    if (lanes != ~0U) __builtin_trap();
    return machine->sync_warp(value);
}

inline unsigned __ballot_sync(unsigned lanes, int predicate)
{
    return sync_whole_warp(lanes, predicate)->ballot;
}

inline unsigned __shfl_up_sync(unsigned lanes, unsigned value, unsigned step)
{
    const unsigned lane = threadIdx.x % WARP_LANES;
    return sync_whole_warp(lanes, value)->values[lane < step ? lane : lane - step];
}

template <unsigned... Index> struct Indices {
};

template <unsigned Count, unsigned... Index> constexpr auto indices_below()
{
    if constexpr (Count == 0)
        return Indices<Index...>{};
    else
        return indices_below<Count - 1, Count - 1, Index...>();
}

template <auto Function, typename... Parameter, unsigned... Index>
constexpr Kernel describe_kernel(void (*)(Parameter...), Indices<Index...>)
{
    return {
        [](void *const *arguments) { Function(*static_cast<Parameter *>(arguments[Index])...); },
        __start_shared,
        __stop_shared,
        {sizeof(Parameter)...}};
}

template <auto Function, typename... Parameter>
constexpr Kernel describe_kernel(void (*function)(Parameter...))
{
    return describe_kernel<Function>(function, indices_below<sizeof...(Parameter)>());
}
