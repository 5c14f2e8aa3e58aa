find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson>=2.14)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(FastFloat REQUIRED)

# fast_float is C++. One function wraps it.
enable_language(CXX)
add_library(nearpairs_decimal STATIC read/decimal.cpp)
target_link_libraries(nearpairs_decimal PRIVATE FastFloat::fast_float)

add_library(nearpairs_scenes STATIC scenes/scenes.c)
target_include_directories(nearpairs_scenes PUBLIC scenes "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(nearpairs_scenes PUBLIC m)

# The readers stand alone, so that they can be tested and fuzzed without a backend.
add_library(nearpairs_readers STATIC
    failure.c
    read/binary.c
    read/columns.c
    read/delimiter.c
    read/fields.c
    read/foreign.c
    read/lammps.c
    read/names.c
    read/npy.c
    read/numerals.c
    read/preamble.c
    read/source.c
    read/stream.c
    read/table.c
    read/text.c
    read/trajectory.c
    read/vtk.c
    read/vtk_arrays.c
    read/words.c
    read/xyz.c)
target_include_directories(nearpairs_readers PUBLIC . "${PROJECT_SOURCE_DIR}/include")
target_compile_definitions(nearpairs_readers PUBLIC _GNU_SOURCE)
target_link_libraries(nearpairs_readers PUBLIC nearpairs_decimal ZLIB::ZLIB m)

add_library(nearpairs_commands STATIC
    dispatch.c
    engine.c
    id_table.c
    input.c
    options.c
    pair_sets.c
    progress.c
    queries.c
    report.c
    shape_rows.c
    values.c
    world.c
    bench/async.c
    bench/bandwidth.c
    bench/chart.c
    bench/chart_script.c
    bench/compare.c
    bench/list_checksum.c
    bench/measure.c
    bench/publish.c
    bench/resident.c
    bench/result_lines.c
    bench/summary.c
    bench/sweep.c
    bench/tunings.c
    commands/bench.c
    commands/devices.c
    commands/generate.c
    commands/pairs.c
    commands/query.c
    commands/report.c
    commands/verify.c
    device/cuda_memory.c
    device/device_memory.c
    device/opencl_calls.c
    device/opencl_memory.c
    device/sub_device.c
    device/symbols.c
    write/csv_text.c
    write/output.c
    write/pairs_csv.c
    write/pairs_npy.c
    write/results_csv.c)
target_compile_definitions(nearpairs_commands PUBLIC CL_TARGET_OPENCL_VERSION=120)
target_link_libraries(nearpairs_commands PUBLIC
    nearpairs_readers nearpairs_scenes nearpairs_static PkgConfig::JANSSON Threads::Threads
    ${CMAKE_DL_LIBS})

add_executable(nearpairs_cli main.c help_notes.c)
target_link_libraries(nearpairs_cli PRIVATE nearpairs_commands)
set_target_properties(nearpairs_cli PROPERTIES
    OUTPUT_NAME nearpairs
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

foreach(target IN ITEMS nearpairs_scenes nearpairs_readers nearpairs_commands nearpairs_cli)
    target_compile_options(${target} PRIVATE ${NPR_WARNINGS})
endforeach()
