# Sets instruction_sets to those that the C path is built for, and NAME_options for each.
# host/runtime/host/processor.c asks the processor for these same extensions.

set(avx2_options -mavx2 -mbmi -mbmi2 -mpopcnt)
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # There GCC spills wide vectors with aligned moves, to a stack that it aligns to only 16 bytes.
    list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
endif()
set(avx512_options ${avx2_options} -mavx512f -mavx512vl -mavx512dq -mavx512bw)

# This fails for other processors, universal binaries, MSVC and older MinGW assemblers.
include(CheckCSourceCompiles)
list(JOIN avx512_options " " CMAKE_REQUIRED_FLAGS)
check_c_source_compiles([[
    #ifndef __x86_64__
    #error
    #endif
    #include <cpuid.h>
    int main(void) { return __get_cpuid_max(0, 0) == 0; }
]] NPR_HAS_X86_VARIANTS)

set(instruction_sets "")
if(NPR_HAS_X86_VARIANTS)
    set(instruction_sets ${NPR_VECTOR_VARIANTS})
endif()
if(NPR_WITH_PORTABLE OR NOT instruction_sets)
    list(PREPEND instruction_sets portable)
endif()
