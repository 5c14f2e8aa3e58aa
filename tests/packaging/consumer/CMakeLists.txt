# A program that uses nearpairs in the way that WAY names.
cmake_minimum_required(VERSION 3.21)
project(consumer LANGUAGES ${LANGUAGE})

if(WITH_FAST_MATH) # In every way that reaches a subdirectory.
    string(APPEND CMAKE_C_FLAGS " -ffast-math")
    add_compile_options(-fno-fast-math -ffp-contract=off -ffast-math)
    add_link_options(-Ofast)
    add_library(fast_math INTERFACE)
    target_compile_options(fast_math INTERFACE -funsafe-math-optimizations -ffinite-math-only)
    link_libraries(fast_math)
endif()

if(WAY STREQUAL "find_package")
    find_package(nearpairs 0.1 REQUIRED)
elseif(WAY STREQUAL "add_subdirectory")
    add_subdirectory("${NEARPAIRS_SOURCE}" nearpairs)
else()
    include(FetchContent)
    FetchContent_Declare(nearpairs SOURCE_DIR "${NEARPAIRS_SOURCE}")
    FetchContent_MakeAvailable(nearpairs)
endif()

if(CMAKE_BUILD_TYPE OR TARGET nearpairs_cli OR TARGET nearpairs_tests)
    message(FATAL_ERROR "nearpairs brought more than its libraries into this project")
endif()

add_executable(with_shared "${PROGRAM}")
target_link_libraries(with_shared PRIVATE nearpairs::nearpairs)
add_executable(with_static "${PROGRAM}")
target_link_libraries(with_static PRIVATE nearpairs::static)

if(WITH_MPI)
    find_package(MPI REQUIRED)
    target_link_libraries(with_shared PRIVATE nearpairs::mpi MPI::MPI_C)
    target_link_libraries(with_static PRIVATE nearpairs::mpi_static MPI::MPI_C)
endif()
