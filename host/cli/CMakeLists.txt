find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)

add_library(nearpairs_scenes STATIC scenes/scenes.c)
target_include_directories(nearpairs_scenes PUBLIC scenes "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(nearpairs_scenes PUBLIC m)

# The readers stand alone, so that they can be tested and fuzzed without a backend.
add_library(nearpairs_readers STATIC
    failure.c
    read/columns.c
    read/dialect.c
    read/names.c
    read/npy.c
    read/numbers.c
    read/preamble.c
    read/records.c
    read/source.c
    read/table.c
    read/text.c)
target_include_directories(nearpairs_readers PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(nearpairs_readers PUBLIC _GNU_SOURCE)
target_link_libraries(nearpairs_readers PUBLIC m)

add_library(nearpairs_commands STATIC
    engine.c
    id_table.c
    input.c
    options.c
    pair_sets.c
    report.c
    values.c
    bench/async.c
    bench/bandwidth.c
    bench/chart.c
    bench/chart_script.c
    bench/compare.c
    bench/measure.c
    bench/publish.c
    bench/results.c
    bench/summary.c
    bench/sweep.c
    bench/tunings.c
    commands/bench.c
    commands/devices.c
    commands/generate.c
    commands/pairs.c
    commands/report.c
    commands/verify.c
    opencl/loader.c
    opencl/resident.c
    opencl/sub_device.c
    write/csv_text.c
    write/output.c
    write/pairs_csv.c
    write/results_csv.c)
target_compile_definitions(nearpairs_commands PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(nearpairs_commands PUBLIC
    nearpairs_readers nearpairs_scenes nearpairs_static PkgConfig::JANSSON ${CMAKE_DL_LIBS})

add_executable(nearpairs_cli main.c)
target_link_libraries(nearpairs_cli PRIVATE nearpairs_commands)
set_target_properties(nearpairs_cli PROPERTIES
    OUTPUT_NAME nearpairs
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

foreach(target IN ITEMS nearpairs_scenes nearpairs_readers nearpairs_commands nearpairs_cli)
    target_compile_options(${target} PRIVATE ${NPR_WARNINGS})
endforeach()
