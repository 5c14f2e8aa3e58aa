find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)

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

add_executable(nearpairs_cli
    main.c
    engine.c
    input.c
    options.c
    pair_sets.c
    report.c
    values.c
    commands/bench.c
    commands/devices.c
    commands/generate.c
    commands/measure.c
    commands/pairs.c
    commands/verify.c
    write/output.c
    write/pairs_csv.c)
target_link_libraries(nearpairs_cli PRIVATE
    nearpairs_readers nearpairs_scenes nearpairs_static PkgConfig::JANSSON)
set_target_properties(nearpairs_cli PROPERTIES
    OUTPUT_NAME nearpairs
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
