# The command, run as a user runs it. Each test_*.py is one CTest test.

if(NOT TARGET nearpairs_cli)
    return()
endif()
enable_language(CXX) # To link the readers.

add_executable(nearpairs_lossy lossy.c "${PROJECT_SOURCE_DIR}/host/cli/main.c"
    "${PROJECT_SOURCE_DIR}/host/cli/help_notes.c")
target_link_libraries(nearpairs_lossy PRIVATE nearpairs_commands)
target_link_options(nearpairs_lossy PRIVATE
    LINKER:--wrap=npr_search_create,--wrap=npr_search_run,--wrap=npr_device_describe)
target_compile_options(nearpairs_lossy PRIVATE ${NPR_WARNINGS})

# The GPU bundle's command. It takes the library from the shared form, which the bundle has anyway.
add_executable(nearpairs_bundled "${PROJECT_SOURCE_DIR}/host/cli/main.c"
    "${PROJECT_SOURCE_DIR}/host/cli/help_notes.c")
target_link_libraries(nearpairs_bundled PRIVATE nearpairs_shared nearpairs_commands)
target_link_options(nearpairs_bundled PRIVATE LINKER:--no-as-needed)

# Every build compiles the fuzz target, so that it keeps up with the readers and is linted.
add_library(fuzz_reader OBJECT ../fuzz/reader.c)
target_compile_definitions(fuzz_reader PRIVATE OPEN=text_open)
target_link_libraries(fuzz_reader PRIVATE nearpairs_readers)
target_compile_options(fuzz_reader PRIVATE ${NPR_WARNINGS})

set(environment NEARPAIRS=$<TARGET_FILE:nearpairs_cli> NEARPAIRS_LOSSY=$<TARGET_FILE:nearpairs_lossy>)
foreach(subject IN ITEMS bench verify report pairs against events output text npy scenes usage
        worlds images trajectories vtk query query_files large_files other_formats progress threads)
    add_suite_run(cli-${subject} ENVIRONMENT ${environment}
        COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_${subject}.py")
endforeach()

set(stand_in "LD_LIBRARY_PATH=$<TARGET_FILE_DIR:stand_in_driver>")
add_suite_run(cuda-command LABEL ci ENVIRONMENT ${environment} ${stand_in}
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_cuda.py")

add_suite_run(cli-real-files LABEL ci ENVIRONMENT ${environment} "NEARPAIRS_DATA=${NPR_DATA}"
    COMMAND "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_real_files.py")

list(APPEND environment NEARPAIRS_TESTS=$<TARGET_FILE:nearpairs_tests>)
set(test_bundle "${Python3_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_bundle.py")
add_suite_run(cli-bundle LABEL ci ENVIRONMENT ${environment} COMMAND ${test_bundle} BundleTest)
add_suite_run(cuda-bundle LABEL extended ENVIRONMENT ${environment} ${stand_in}
    COMMAND ${test_bundle} CudaBundleTest)
