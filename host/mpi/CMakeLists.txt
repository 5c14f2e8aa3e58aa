# The MPI layer. It sees only the library's public headers.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(nearpairs_mpi_objects OBJECT ${sources})
target_include_directories(nearpairs_mpi_objects PRIVATE "${PROJECT_SOURCE_DIR}/include")
target_link_libraries(nearpairs_mpi_objects PRIVATE MPI::MPI_C)
target_compile_options(nearpairs_mpi_objects PRIVATE ${NPR_WARNINGS})
set_target_properties(nearpairs_mpi_objects PROPERTIES
    POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)

add_library(nearpairs_mpi_static STATIC $<TARGET_OBJECTS:nearpairs_mpi_objects>)
add_library(nearpairs_mpi_shared SHARED $<TARGET_OBJECTS:nearpairs_mpi_objects>)
# A program links the MPI of its own language, so the installed package need not look for one.
target_link_libraries(nearpairs_mpi_static PUBLIC nearpairs_static)
target_link_libraries(nearpairs_mpi_shared PUBLIC nearpairs_shared PRIVATE MPI::MPI_C m)
set_target_properties(nearpairs_mpi_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(nearpairs_mpi_static nearpairs_mpi_shared PROPERTIES
    OUTPUT_NAME nearpairs_mpi LINKER_LANGUAGE C
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}"
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
add_library(nearpairs::mpi ALIAS nearpairs_mpi_shared)
add_library(nearpairs::mpi_static ALIAS nearpairs_mpi_static)

if(TARGET nearpairs_commands)
    enable_language(CXX) # To link the readers.
    add_executable(nearpairs_mpi_cli cli/bench.c cli/crew.c cli/main.c cli/pairs.c cli/write.c)
    target_link_libraries(nearpairs_mpi_cli PRIVATE nearpairs_mpi_static nearpairs_commands MPI::MPI_C)
    target_compile_options(nearpairs_mpi_cli PRIVATE ${NPR_WARNINGS})
    set_target_properties(nearpairs_mpi_cli PROPERTIES
        OUTPUT_NAME nearpairs-mpi RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
