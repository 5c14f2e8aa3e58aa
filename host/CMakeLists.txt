# The library. Its sources are compiled once, for both the static and the shared form.

find_path(NPR_OPENCL_INCLUDE_DIR CL/cl_icd.h DOC "The folder of Khronos's OpenCL headers" REQUIRED)

add_library(nearpairs_internal INTERFACE)
target_include_directories(nearpairs_internal INTERFACE
    . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/kernels")
target_include_directories(nearpairs_internal SYSTEM INTERFACE "${NPR_OPENCL_INCLUDE_DIR}")
target_compile_definitions(nearpairs_internal INTERFACE CL_TARGET_OPENCL_VERSION=120)
target_compile_options(nearpairs_internal INTERFACE ${NPR_WARNINGS})

set(objects "")
macro(add_library_part name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE nearpairs_internal)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
    list(APPEND objects $<TARGET_OBJECTS:${name}>)
endmacro()

file(GLOB sources CONFIGURE_DEPENDS core/*.c opencl/*.c cpu/backend.c cpu/events.c)
file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/kernels/*")
set(embed "${PROJECT_SOURCE_DIR}/cmake/embed_program.cmake")
foreach(profile IN ITEMS gpu cpu)
    add_custom_command(OUTPUT ${profile}_source.c
        COMMAND "${CMAKE_COMMAND}" "-DPROGRAM=${PROJECT_SOURCE_DIR}/kernels/${profile}/program.cl"
            -DNAME=npr_${profile}_source -DOUTPUT=${profile}_source.c -P "${embed}"
        DEPENDS ${kernel_sources} "${embed}" VERBATIM)
    list(APPEND sources ${profile}_source.c)
endforeach()
add_library_part(nearpairs_host ${sources})

# cpu/backend.c asks the processor for these same extensions.
set(variants portable)
set(avx2_options -mavx2 -mbmi -mbmi2 -mpopcnt)
set(avx512_options ${avx2_options} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
    list(APPEND variants avx2 avx512)
    target_compile_definitions(nearpairs_host PRIVATE NPR_X86_VARIANTS)
endif()

foreach(variant IN LISTS variants)
    foreach(dims IN ITEMS 2 3)
        foreach(boxes IN ITEMS 0 1)
            set(pipeline npr_${variant}_${dims}${boxes})
            add_library_part(${pipeline} cpu/pipeline.c)
            target_compile_definitions(${pipeline} PRIVATE
                DIMS=${dims} BOXES=${boxes} PIPELINE=${pipeline})
            target_compile_options(${pipeline} PRIVATE ${${variant}_options})
        endforeach()
    endforeach()
endforeach()

add_library(nearpairs_static STATIC ${objects})
add_library(nearpairs_shared SHARED ${objects})
set_target_properties(nearpairs_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
foreach(library IN ITEMS nearpairs_static nearpairs_shared)
    set_target_properties(${library} PROPERTIES OUTPUT_NAME nearpairs LINKER_LANGUAGE C
        ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE m ${CMAKE_DL_LIBS})
endforeach()
