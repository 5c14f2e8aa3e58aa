/* The dialect of CUDA, as NVRTC compiles it: C++20 with no headers. See dialect.h. */
#define IN_CUDA
#define ON_HOST 0
#define GLOBAL
#define LOCAL
#define SHARED __shared__
#define LITERAL(Type) Type
#define TABLE static __device__ const
#define FUNCTION static __device__ __forceinline__
#define restrict __restrict__

typedef unsigned char uint8_t, uchar;
typedef unsigned short ushort;
typedef int int32_t;
typedef unsigned uint32_t, uint;
typedef unsigned long long uint64_t;
typedef long long int64_t;
typedef volatile uint32_t Cancels;

/* C++ converts no void pointer by itself. */
template <typename Void> struct AnyPointer {
    Void *address;
    template <typename Type> __device__ operator Type *() const
    {
        return static_cast<Type *>(address);
    }
};
typedef AnyPointer<void> Untyped;
typedef AnyPointer<const void> ConstUntyped;

#define UINT32_MAX 0xFFFFFFFFU
#define FLT_MIN 0x1p-126F
#define FLT_MAX 0x1.FFFFFEp127F
#define DBL_MIN 0x1p-1022
#define DBL_MAX 0x1.FFFFFFFFFFFFFp1023
#define INFINITY __uint_as_float(0x7F800000U)
#define NAN __uint_as_float(0x7FFFFFFFU)

#define float_bits __float_as_uint
#define bits_float __uint_as_float
#define count_bits(bits) ((uint32_t)__popc(bits))
#define fetch_add(word, value) atomicAdd(word, (uint32_t)(value))
#define fetch_min(word, value) atomicMin(word, (uint32_t)(value))
#define fetch_or(word, value) atomicOr(word, (uint32_t)(value))
#define compare_and_swap(word, expected, value)                                                    \
    atomicCAS(word, (uint32_t)(expected), (uint32_t)(value))
#define load_shared(word) (*(volatile const uint32_t *)(word))
#define leading_zeros(bits) ((uint32_t)__clz((int)(bits)))

#define group_number() blockIdx.x
#define group_count() gridDim.x
#define member() threadIdx.x
#define group_wait() __syncthreads()
#define group_wait_for_global() __syncthreads()
#define ENTRY_POINT extern "C" __global__
