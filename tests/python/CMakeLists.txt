# The build's own copy of the Python package, under pytest. The tests in frameworks/ need PyTorch
# and JAX, and `.ci/run frameworks` runs them.

set(here "${CMAKE_CURRENT_SOURCE_DIR}")
set(pytest "${Python3_EXECUTABLE}" -B -m pytest -p no:cacheprovider -q -rs)
set(package "${PROJECT_BINARY_DIR}/python")

add_suite_run(python COMMAND ${pytest} "${here}" "--ignore=${here}/cuda" "--ignore=${here}/frameworks"
    ENVIRONMENT "PYTHONPATH=${package}" "CC=${CMAKE_C_COMPILER}" "NEARPAIRS_DATA=${NPR_DATA}")

add_suite_run(cuda-python LABEL ci COMMAND ${pytest} "${here}/cuda"
    ENVIRONMENT "PYTHONPATH=${package}:${here}:${here}/cuda"
        "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/tests/cuda/lib")
