# docs/testing.md describes the tests. Those with a label are left out of the everyday run.

find_package(PkgConfig REQUIRED)
pkg_check_modules(CHECK REQUIRED IMPORTED_TARGET check)
find_package(Threads REQUIRED)
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
# Debian's packages serve only Debian's Python, which need not be the first on the PATH.
execute_process(COMMAND "${Python3_EXECUTABLE}" -c "import numpy, pytest, scipy"
    RESULT_VARIABLE lacks_packages ERROR_QUIET)
if(lacks_packages AND EXISTS /usr/bin/python3)
    set(Python3_EXECUTABLE /usr/bin/python3)
endif()
set(NPR_DATA "${PROJECT_SOURCE_DIR}/../shared/data" CACHE PATH "Real files, and their expected.tsv")

configure_file(environment.cmake.in environment.cmake @ONLY)
set_property(DIRECTORY PROPERTY TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/environment.cmake")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC support)
target_link_libraries(test_support PUBLIC nearpairs_static PkgConfig::CHECK Threads::Threads m)
foreach(variant IN ITEMS avx2 avx512)
    if(NOT variant IN_LIST NPR_VECTOR_VARIANTS)
        string(TOUPPER WITHOUT_${variant} definition)
        target_compile_definitions(test_support PRIVATE ${definition})
    endif()
endforeach()
if(NPR_SANITIZE)
    target_compile_definitions(test_support PUBLIC SANITIZED)
    # Most of a test's time would go on the oracle.
    set_source_files_properties(support/oracle.c support/pair_list.c support/rule.c
        support/image_oracle.c
        support/neighbour_oracle.c support/query_oracle.c support/query_rule.c
        PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=all")
endif()

file(GLOB stage_sources CONFIGURE_DEPENDS stages/*.c)
add_library(stage_tests OBJECT ${stage_sources})
target_link_libraries(stage_tests PRIVATE test_support nearpairs_internal)

file(GLOB suite_sources CONFIGURE_DEPENDS api/*.c)
add_executable(nearpairs_tests ${suite_sources})
target_compile_definitions(nearpairs_tests PRIVATE CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(nearpairs_tests PRIVATE stage_tests test_support -l:libOpenCL.so.1)

add_library(opencl_api OBJECT opencl_api.c)
target_compile_options(opencl_api PRIVATE -Werror)

add_executable(without_opencl without_opencl.c)
target_link_libraries(without_opencl PRIVATE test_support)

foreach(target IN ITEMS test_support nearpairs_tests without_opencl)
    target_compile_options(${target} PRIVATE ${NPR_WARNINGS})
endforeach()

function(add_suite_run name)
    cmake_parse_arguments(PARSE_ARGV 1 run "" "LABEL" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${run_COMMAND})
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT "${run_ENVIRONMENT}" LABELS "${run_LABEL}" TIMEOUT 900 SKIP_RETURN_CODE 77)
endfunction()

# The longest come first, so that a parallel run ends sooner.

# Oclgrind cannot host a sanitizer's runtime, and a sanitized library cannot be linked plainly.
if(NOT NPR_SANITIZE)
    set(command
        "${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh" $<TARGET_FILE:nearpairs_tests> opencl-gpu)
    add_suite_run(oclgrind LABEL ci COMMAND ${command}
        ENVIRONMENT CK_RUN_SUITE=races CK_INCLUDE_TAGS=small)
    # Oclgrind calls a buffer uninitialised if the host writes it in pieces, as it does labels.
    add_suite_run(oclgrind-simulation LABEL ci COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=simulation NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_suite_run(oclgrind-history LABEL ci COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=history NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_suite_run(oclgrind-tree LABEL ci COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=tree NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_suite_run(oclgrind-sweeps LABEL ci COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=sweeps NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_suite_run(oclgrind-neighbourhoods LABEL extended COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=neighbourhoods NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_suite_run(oclgrind-images LABEL extended COMMAND ${command}
        ENVIRONMENT CK_INCLUDE_TAGS=images NEARPAIRS_TEST_TUNING=zero_copy=1)
    add_subdirectory(packaging)
    add_subdirectory(python)
    add_suite_run(manual ENVIRONMENT "CC=${CMAKE_C_COMPILER}" "NEARPAIRS_BUILD=${PROJECT_BINARY_DIR}"
        COMMAND "${Python3_EXECUTABLE}" -B -m pytest -p no:cacheprovider -q
            "${CMAKE_CURRENT_SOURCE_DIR}/manual")
endif()

# llvmpipe compiles at every launch, so it gets one suite.
add_suite_run(rusticl LABEL extended COMMAND nearpairs_tests opencl-gpu
    ENVIRONMENT CK_RUN_SUITE=random_scenes CK_INCLUDE_TAGS=small OCL_ICD_VENDORS=rusticl.icd RUSTICL_ENABLE=llvmpipe
        NEARPAIRS_TEST_DEVICE=rusticl)

foreach(configuration IN ITEMS opencl-gpu opencl-cpu threads portable avx2 avx512)
    set(command nearpairs_tests ${configuration})
    set(later slow)
    set(scenes 1000)
    if(configuration STREQUAL opencl-gpu) # pocl is slow to compile these.
        set(later "slow medium")
        set(scenes 300)
    elseif(configuration STREQUAL threads) # They outnumber the cores, and so are slow to wake.
        set(later "slow medium")
        set(scenes 500)
    endif()
    add_suite_run(${configuration} COMMAND ${command} ENVIRONMENT "CK_EXCLUDE_TAGS=${later}")
    if(later MATCHES medium)
        add_suite_run(${configuration}-medium LABEL ci COMMAND ${command}
            ENVIRONMENT CK_INCLUDE_TAGS=medium)
        set_tests_properties(${configuration}-medium PROPERTIES COST 1000)
    endif()
    set(label extended)
    if(configuration STREQUAL avx2)
        set(label ci)
    endif()
    if(NOT configuration MATCHES "portable|avx512") # Large counts do not depend on the lanes.
        add_suite_run(${configuration}-slow LABEL ${label} COMMAND ${command}
            ENVIRONMENT CK_INCLUDE_TAGS=slow)
    endif()
    if(configuration MATCHES "opencl|threads")
        set(label ci)
    endif()
    add_suite_run(${configuration}-properties LABEL ${label} COMMAND ${command}
        ENVIRONMENT CK_RUN_SUITE=properties NEARPAIRS_TEST_SCENES=${scenes} NEARPAIRS_TEST_SEED=2000)
endforeach()

# An empty file hides the real loader, and the same folder lists no platform.
set(no_opencl "${CMAKE_CURRENT_BINARY_DIR}/no-opencl")
file(WRITE "${no_opencl}/libOpenCL.so.1" "")
file(WRITE "${no_opencl}/libOpenCL.so" "")
add_suite_run(no-loader COMMAND without_opencl ENVIRONMENT "LD_LIBRARY_PATH=${no_opencl}")
add_suite_run(no-platform COMMAND without_opencl ENVIRONMENT "OCL_ICD_VENDORS=${no_opencl}")

add_subdirectory(cpp)
add_subdirectory(opencl_faults)
add_subdirectory(cuda)

if(NPR_BUILD_PEERS)
    add_subdirectory(peers)
endif()

foreach(example IN ITEMS bouncing dam_break dem_friction turret worker_thread on_device)
    if(TARGET ${example})
        add_test(NAME example-${example} COMMAND ${example})
    endif()
endforeach()
if(TARGET dam_break_on_device)
    add_suite_run(example-dam_break_on_device LABEL ci COMMAND dam_break_on_device)
endif()

option(NPR_BUILD_FUZZERS "Build the libFuzzer targets for the file readers, with clang" OFF)
if(NPR_BUILD_FUZZERS)
    add_subdirectory(fuzz)
endif()

add_subdirectory(cli)
if(TARGET nearpairs_mpi_static)
    add_subdirectory(mpi)
endif()
