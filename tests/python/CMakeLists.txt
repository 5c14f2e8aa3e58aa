# The build's own copy of the Python package, under pytest. The tests in frameworks/ need PyTorch
# and JAX, and those in atomistic/ need ASE and vesin. `.ci/run` has a step for each folder.

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(pytest "${Python3_EXECUTABLE}" -B -m pytest -p no:cacheprovider -q -rs)
set(package "${PROJECT_BINARY_DIR}/python")

add_suite_run(python COMMAND ${pytest} "${here}" "--ignore=${here}/cuda" "--ignore=${here}/frameworks"
    "--ignore=${here}/atomistic"
    ENVIRONMENT "PYTHONPATH=${package}" "CC=${CMAKE_C_COMPILER}" "NEARPAIRS_DATA=${NPR_DATA}")

add_suite_run(cuda-python LABEL ci COMMAND ${pytest} "${here}/cuda"
    ENVIRONMENT "PYTHONPATH=${package}:${here}:${here}/cuda"
        "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/cuda/lib")
