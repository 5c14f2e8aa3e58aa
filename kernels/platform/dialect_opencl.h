/* The dialect of OpenCL C 1.2: see dialect.h. */
#pragma OPENCL FP_CONTRACT OFF

#define IN_OPENCL
#define ON_HOST 0
#define GLOBAL __global
#define LOCAL __local
#define SHARED __local
#define LITERAL(Type) (Type)
#define TABLE __constant
#define PLAIN_POINTER(address) ((const void *)(size_t)(address))
#ifndef FUNCTION /* Oclgrind cannot run what forced inlining leaves behind. */
#define FUNCTION static inline __attribute__((always_inline))
#endif

typedef uchar uint8_t;
typedef int int32_t;
typedef uint uint32_t;
typedef ulong uint64_t;
typedef long int64_t;
#define UINT32_MAX UINT_MAX
typedef volatile uint32_t Cancels;
typedef GLOBAL void *Untyped;
typedef GLOBAL const void *ConstUntyped;

#define float_bits as_uint
#define bits_float as_float
#define count_bits popcount
#define fetch_add atomic_add
#define fetch_min atomic_min
#define compare_and_swap atomic_cmpxchg
#define load_shared(word) (*(volatile GLOBAL const uint32_t *)(word))
#define fetch_or atomic_or
#define leading_zeros clz
#define make_uint2(x, y) ((uint2)(x, y))

#define group_number() ((uint32_t)get_group_id(0))
#define group_count() ((uint32_t)get_num_groups(0))
#ifdef GPU_PROFILE
#define member() ((uint32_t)get_local_id(0))
#define group_wait() barrier(CLK_LOCAL_MEM_FENCE)
#define group_wait_for_global() barrier(CLK_GLOBAL_MEM_FENCE)
#endif
#define ENTRY_POINT __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))
