# The C++ wrapper, built as an engine would build it. The packaging test compiles it in other ways.
enable_language(CXX)
add_executable(cpp_wrapper wrapper.cpp)
set_target_properties(cpp_wrapper PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF)
target_compile_options(cpp_wrapper PRIVATE
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -fno-exceptions -fno-rtti)
target_link_libraries(cpp_wrapper PRIVATE nearpairs_static)
add_suite_run(cpp-wrapper COMMAND cpp_wrapper)
