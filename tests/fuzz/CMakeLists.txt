# libFuzzer targets for the command's readers. docs/testing.md says how to run them.

if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "NPR_BUILD_FUZZERS needs clang: configure with -DCMAKE_C_COMPILER=clang")
endif()

enable_language(CXX) # To link the readers.
find_package(ZLIB REQUIRED)

# The readers are compiled again, so that the command itself is not instrumented.
get_target_property(reader_sources nearpairs_readers SOURCES)
list(TRANSFORM reader_sources PREPEND "${PROJECT_SOURCE_DIR}/host/cli/")
set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)

add_library(fuzz_readers STATIC ${reader_sources})
target_include_directories(fuzz_readers PUBLIC
    $<TARGET_PROPERTY:nearpairs_readers,INCLUDE_DIRECTORIES>)
target_compile_definitions(fuzz_readers PUBLIC _GNU_SOURCE)
target_compile_options(fuzz_readers PUBLIC ${NPR_WARNINGS} ${sanitizers} -g)
target_link_options(fuzz_readers PUBLIC ${sanitizers})
target_link_libraries(fuzz_readers PUBLIC nearpairs_decimal ZLIB::ZLIB m)

foreach(format IN ITEMS lammps npy text vtk xyz)
    add_executable(fuzz_${format} reader.c)
    target_compile_definitions(fuzz_${format} PRIVATE OPEN=${format}_open)
    target_link_libraries(fuzz_${format} PRIVATE fuzz_readers)
    set_target_properties(fuzz_${format} PROPERTIES LINKER_LANGUAGE C)
endforeach()
