add_executable(bouncing bouncing.c)
target_link_libraries(bouncing PRIVATE nearpairs::nearpairs)
target_compile_options(bouncing PRIVATE ${NPR_WARNINGS})

add_subdirectory(live)
