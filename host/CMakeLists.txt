# The library. The static and the shared form are made of the same objects.

add_library(nearpairs_arithmetic INTERFACE)
target_compile_options(nearpairs_arithmetic INTERFACE "${NPR_EXACT_ARITHMETIC}")

add_library(nearpairs_internal INTERFACE)
target_include_directories(nearpairs_internal INTERFACE
    . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/kernels")
target_compile_options(nearpairs_internal INTERFACE ${NPR_WARNINGS})

function(add_library_part name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE nearpairs_internal nearpairs_arithmetic)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

# On Windows, the sources that define the API are compiled again for the DLL. With dllexport in the
# static library, whatever linked it would export the API too.
file(GLOB api_sources CONFIGURE_DEPENDS api/*.c base/resources.c runtime/opencl/devices.c
    runtime/cuda/cuda_devices.c)
add_library_part(nearpairs_api ${api_sources})
set(shared_api nearpairs_api)
if(WIN32)
    set(shared_api nearpairs_dll_api)
    add_library_part(${shared_api} ${api_sources})
    target_compile_definitions(${shared_api} PRIVATE NPR_BUILDING_SHARED)
endif()

# The shared MPI library links these objects too, so they must define no public function.
file(GLOB base_sources CONFIGURE_DEPENDS base/*.c)
list(REMOVE_ITEM base_sources ${api_sources})
add_library_part(nearpairs_base ${base_sources})

file(GLOB sources CONFIGURE_DEPENDS pipeline/*.c runtime/*.c runtime/host/*.c
    runtime/opencl/*.c runtime/cuda/*.c)
list(REMOVE_ITEM sources ${api_sources})
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")
set(embed "${PROJECT_SOURCE_DIR}/cmake/embed_program.cmake")
foreach(program IN ITEMS gpu_common gpu_grid gpu_rows gpu_bvh gpu_neighbourhoods
        cpu_common cpu_grid cpu_rows cpu_bvh cpu_neighbourhoods)
    set(name npr_${program})
    add_custom_command(OUTPUT ${name}.c
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${PROJECT_SOURCE_DIR}/kernels/programs/${program}.cl"
            -DNAME=${name} -DOUTPUT=${name}.c -P "${embed}"
        DEPENDS ${kernel_sources} "${embed}" VERBATIM)
    list(APPEND sources ${name}.c)
endforeach()
foreach(language IN ITEMS opencl cuda)
    set(name npr_${language}_iterator)
    add_custom_command(OUTPUT ${name}.c
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${PROJECT_SOURCE_DIR}/kernels/programs/iterator.cl"
            -DHIDE_FOR=${language} -DNAME=${name} -DOUTPUT=${name}.c -P "${embed}"
        DEPENDS ${kernel_sources} "${embed}" "${PROJECT_SOURCE_DIR}/cmake/hide_names.cmake" VERBATIM)
    list(APPEND sources ${name}.c)
endforeach()
add_library_part(nearpairs_internals ${sources})
set(objects $<TARGET_OBJECTS:nearpairs_base> $<TARGET_OBJECTS:nearpairs_internals>)

# runtime/host/instruction_sets.c asks the processor for these same extensions.
set(instruction_sets portable)
set(avx2_options -mavx2 -mbmi -mbmi2 -mpopcnt)
if(WIN32 AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
    # There GCC spills wide vectors with aligned moves, to a stack that it aligns to only 16 bytes.
    list(APPEND avx2_options -Wa,-muse-unaligned-vector-move)
endif()
set(avx512_options ${avx2_options} -mavx512f -mavx512vl -mavx512dq -mavx512bw)

# This fails for other processors, universal binaries, MSVC's runtime and older MinGW assemblers.
include(CheckCSourceCompiles)
list(JOIN avx512_options " " CMAKE_REQUIRED_FLAGS)
check_c_source_compiles([[
    #ifndef __x86_64__
    #error
    #endif
    int main(void) { return __builtin_cpu_supports("avx512vl"); }
]] NPR_HAS_X86_VARIANTS)
set(NPR_VECTOR_VARIANTS "avx2;avx512" CACHE STRING "The C path's variants to build on x86-64")
if(NPR_HAS_X86_VARIANTS)
    foreach(simd IN LISTS NPR_VECTOR_VARIANTS)
        list(APPEND instruction_sets ${simd})
        string(TOUPPER NPR_HAS_${simd} definition)
        target_compile_definitions(nearpairs_internals PRIVATE ${definition})
    endforeach()
endif()

# The bits of a kernel variant are those of KernelVariant, in base/shape_source.h.
function(add_host_program name program variant)
    math(EXPR dims "2 + (${variant} & 1)")
    math(EXPR boxes "${variant} >> 1 & 1")
    math(EXPR float64 "${variant} >> 2")
    add_library_part(${name} runtime/host/programs/${program}.c)
    target_compile_definitions(${name} PRIVATE
        DIMS=${dims} BOXES=${boxes} FLOAT64=${float64} PROGRAM=${name})
    # Vectors of doubles are wider than a register, and are only passed to functions that inline.
    target_compile_options(${name} PRIVATE ${ARGN}
        $<$<C_COMPILER_ID:GNU,Clang,AppleClang,IntelLLVM>:-Wno-psabi>)
    set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# These programs' loops are vectors already, so GCC's -O3 would only make them slow to compile.
set(quicker $<$<AND:$<C_COMPILER_ID:GNU>,$<CONFIG:Release>>:-O2>)
foreach(simd IN LISTS instruction_sets)
    add_host_program(npr_${simd}_common common 0 ${${simd}_options})
endforeach()
foreach(variant RANGE 7)
    add_host_program(npr_rows_${variant} rows ${variant})
    foreach(simd IN LISTS instruction_sets)
        add_host_program(npr_${simd}_grid_${variant} grid ${variant} ${${simd}_options})
        foreach(program IN ITEMS bvh neighbourhoods)
            add_host_program(npr_${simd}_${program}_${variant} ${program} ${variant}
                ${${simd}_options} ${quicker})
        endforeach()
    endforeach()
endforeach()

add_library(nearpairs_static STATIC $<TARGET_OBJECTS:nearpairs_api> ${objects})
add_library(nearpairs_shared SHARED $<TARGET_OBJECTS:${shared_api}> ${objects})
set_target_properties(nearpairs_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library IN ITEMS nearpairs_static nearpairs_shared)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME nearpairs LINKER_LANGUAGE C
        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${NPR_SYSTEM_LIBRARIES})
endforeach()
if(CMAKE_STATIC_LIBRARY_SUFFIX STREQUAL CMAKE_IMPORT_LIBRARY_SUFFIX)
    # The DLL's import library is nearpairs.lib.
    set_target_properties(nearpairs_static PROPERTIES OUTPUT_NAME nearpairs_static)
endif()
