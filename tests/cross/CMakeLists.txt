# The API tests and the checksums, for another processor or for Windows. tests/cross.sh builds them,
# with Check, or for Windows its headers, in LIBRARY_PREFIX, and that platform's OPENCL_LOADER.
cmake_minimum_required(VERSION 3.21)
project(nearpairs_cross LANGUAGES C)

set(NPR_BUILD_MPI OFF)
add_subdirectory(../.. nearpairs EXCLUDE_FROM_ALL)
include(../../cmake/compiler.cmake)

file(GLOB support_sources CONFIGURE_DEPENDS ../support/*.c)
list(FILTER support_sources EXCLUDE REGEX "/folders.c$") # It needs POSIX, and no API test needs it.
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ../support)
target_include_directories(test_support SYSTEM PUBLIC "${LIBRARY_PREFIX}/include")
target_link_directories(test_support PUBLIC "${LIBRARY_PREFIX}/lib/${CMAKE_LIBRARY_ARCHITECTURE}")
target_link_libraries(test_support PUBLIC nearpairs_static nearpairs_internal)
if(WIN32)
    target_include_directories(test_support PUBLIC windows)
    target_sources(test_support PRIVATE windows/runner.c)
    target_compile_definitions(test_support PRIVATE WITHOUT_AVX512)
    # The tests ask __builtin_cpu_supports, which finds nothing with Zig's own runtime.
    target_link_libraries(test_support PUBLIC "${LIBGCC}")
else()
    target_link_libraries(test_support PUBLIC check_pic subunit m)
endif()

file(GLOB suite_sources CONFIGURE_DEPENDS ../api/*.c ../stages/*.c)
add_executable(nearpairs_tests ${suite_sources})
target_link_libraries(nearpairs_tests PRIVATE test_support "${OPENCL_LOADER}")
target_compile_definitions(nearpairs_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
# The suites spend their time in the library and the oracle, so they are not worth optimising.
target_compile_options(nearpairs_tests PRIVATE -O0)

add_executable(checksums checksums.c)
target_link_libraries(checksums PRIVATE test_support)
