# The MPI layer, on ranks of one machine. ../environment.cmake.in has the settings for Open MPI.

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(nearpairs_mpi_tests ${sources})
target_link_libraries(nearpairs_mpi_tests PRIVATE nearpairs_mpi_static test_support MPI::MPI_C)
target_compile_options(nearpairs_mpi_tests PRIVATE ${NPR_WARNINGS})

# Open MPI leaks. The suites count the layer's own blocks.
set(environment ASAN_OPTIONS=detect_leaks=0)
set(mpirun "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG})
set(tests $<TARGET_FILE:nearpairs_mpi_tests>)
foreach(ranks IN ITEMS 8 3 2 1)
    add_suite_run(mpi-${ranks} COMMAND ${mpirun} ${ranks} ${tests}
        ENVIRONMENT ${environment} "CK_EXCLUDE_TAGS=opencl posed huge")
endforeach()
set_tests_properties(mpi-8 PROPERTIES LABELS ci)
add_suite_run(mpi-opencl COMMAND ${mpirun} 3 ${tests}
    ENVIRONMENT ${environment} CK_INCLUDE_TAGS=opencl "POCL_DEVICES=basic pthread")
if(NOT NPR_SANITIZE)
    add_suite_run(mpi-posed-devices LABEL ci COMMAND ${mpirun} 3 ${tests}
        ENVIRONMENT CK_INCLUDE_TAGS=posed OPENCL_LAYERS=$<TARGET_FILE:fault_layer>
            NEARPAIRS_TEST_POSES=Iris,Quadro,Unavailable,GeForce,Titan)
endif()
add_suite_run(mpi-huge LABEL extended COMMAND ${mpirun} 2 ${tests} ENVIRONMENT CK_INCLUDE_TAGS=huge)

if(TARGET across_ranks)
    add_suite_run(example-across_ranks COMMAND ${mpirun} 4 $<TARGET_FILE:across_ranks>
        ENVIRONMENT ${environment})
endif()
if(TARGET nearpairs_mpi_cli)
    add_suite_run(cli-mpi COMMAND "${Python3_EXECUTABLE}" -B "${PROJECT_SOURCE_DIR}/tests/cli/test_mpi.py"
        ENVIRONMENT ${environment} NEARPAIRS=$<TARGET_FILE:nearpairs_cli>
            NEARPAIRS_LOSSY=$<TARGET_FILE:nearpairs_lossy>
            NEARPAIRS_MPI=$<TARGET_FILE:nearpairs_mpi_cli> "MPIRUN=${MPIEXEC_EXECUTABLE}")
endif()
