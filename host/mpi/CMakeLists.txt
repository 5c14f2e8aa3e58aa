# The MPI layer. Of the library, it uses the public API and host/base.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library_part(nearpairs_mpi_objects ${sources})
target_link_libraries(nearpairs_mpi_objects PRIVATE MPI::MPI_C)

# The static core has the base's symbols. The shared one hides them, so there MPI needs a copy.
add_library(nearpairs_mpi_static STATIC $<TARGET_OBJECTS:nearpairs_mpi_objects>)
add_library(nearpairs_mpi_shared SHARED
    $<TARGET_OBJECTS:nearpairs_mpi_objects> $<TARGET_OBJECTS:nearpairs_base>)
# A program links the MPI of its own language, so the installed package need not look for one.
target_link_libraries(nearpairs_mpi_static PUBLIC nearpairs_static)
target_link_libraries(nearpairs_mpi_shared PUBLIC nearpairs_shared
    PRIVATE MPI::MPI_C ${NPR_SYSTEM_LIBRARIES})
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
    add_executable(nearpairs_mpi_cli
        cli/bench.c cli/decomposition.c cli/main.c cli/node_cores.c cli/pairs.c cli/write.c)
    target_link_libraries(nearpairs_mpi_cli PRIVATE nearpairs_mpi_static nearpairs_commands MPI::MPI_C)
    target_compile_options(nearpairs_mpi_cli PRIVATE ${NPR_WARNINGS})
    set_target_properties(nearpairs_mpi_cli PROPERTIES
        OUTPUT_NAME nearpairs-mpi RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
endif()
