# The library. The static and the shared form are made of the same objects.

add_library(nearpairs_arithmetic INTERFACE)
target_compile_options(nearpairs_arithmetic INTERFACE "${NPR_EXACT_ARITHMETIC}")

add_library(nearpairs_internal INTERFACE)
target_include_directories(nearpairs_internal INTERFACE
    . "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/kernels")
target_compile_options(nearpairs_internal INTERFACE ${NPR_WARNINGS})
foreach(option IN LISTS NPR_LEFT_OUT)
    target_compile_definitions(nearpairs_internal INTERFACE ${option}=0)
endforeach()

function(add_library_part name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PRIVATE nearpairs_internal nearpairs_arithmetic)
    set_target_properties(${name} PROPERTIES
        POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
endfunction()

include(../cmake/instruction_sets.cmake)
include(../cmake/add_program.cmake)
include(programs.cmake)
configure_file(runtime/built_programs.c.in built_programs.c @ONLY)

file(GLOB api_sources CONFIGURE_DEPENDS api/*.c base/resources.c)
file(GLOB sources CONFIGURE_DEPENDS pipeline/*.c ghosts/*.c runtime/*.c runtime/host/*.c)

# `public_source` is the one in runtime/`name` that defines functions of the API.
macro(add_device_runtime name option public_source)
    if(${option})
        file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/${name}/*.c)
        embed_program(iterator npr_${name}_iterator iterator -DHIDE_FOR=${name})
        list(APPEND sources ${runtime_sources} ${iterator})
        list(APPEND api_sources "${CMAKE_CURRENT_SOURCE_DIR}/runtime/${name}/${public_source}")
    else()
        list(APPEND api_sources runtime/left_out/${name}.c)
    endif()
endmacro()
add_device_runtime(opencl NPR_WITH_OPENCL devices.c)
add_device_runtime(cuda NPR_WITH_CUDA cuda_devices.c)

# On Windows, the sources that define the API are compiled again for the DLL. With dllexport in the
# static library, whatever linked it would export the API too.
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

list(REMOVE_ITEM sources ${api_sources})
add_library_part(nearpairs_internals ${sources} ${program_sources} built_programs.c)
if(NOT instruction_sets STREQUAL "portable")
    set_property(SOURCE runtime/host/processor.c PROPERTY COMPILE_DEFINITIONS NPR_HAS_X86_VARIANTS)
endif()
set(objects $<TARGET_OBJECTS:nearpairs_base> $<TARGET_OBJECTS:nearpairs_internals> ${program_objects})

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
