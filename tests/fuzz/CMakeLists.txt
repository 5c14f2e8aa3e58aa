# libFuzzer targets for the command's readers. docs/command.md says how to run them.

if(NOT CMAKE_C_COMPILER_ID MATCHES "Clang")
    message(FATAL_ERROR "NPR_BUILD_FUZZERS needs clang: configure with -DCMAKE_C_COMPILER=clang")
endif()

# The readers are compiled again, so that the command itself is not instrumented.
get_target_property(reader_sources nearpairs_readers SOURCES)
list(TRANSFORM reader_sources PREPEND "${PROJECT_SOURCE_DIR}/host/cli/")
set(sanitizers -fsanitize=fuzzer,address,undefined,float-cast-overflow -fno-sanitize-recover=all)

foreach(format IN ITEMS npy text)
    add_executable(fuzz_${format} reader.c ${reader_sources})
    target_include_directories(fuzz_${format} PRIVATE
        $<TARGET_PROPERTY:nearpairs_readers,INCLUDE_DIRECTORIES>)
    target_compile_definitions(fuzz_${format} PRIVATE _GNU_SOURCE READER=${format}_read)
    target_compile_options(fuzz_${format} PRIVATE ${NPR_WARNINGS} ${sanitizers} -g)
    target_link_options(fuzz_${format} PRIVATE ${sanitizers})
    target_link_libraries(fuzz_${format} PRIVATE m)
endforeach()
