# The build's own copy of the Python package, under pytest.

add_suite_run(python
    COMMAND "${Python3_EXECUTABLE}" -B -m pytest -p no:cacheprovider -q -rs "${CMAKE_CURRENT_SOURCE_DIR}"
    ENVIRONMENT "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "CC=${CMAKE_C_COMPILER}"
        "NEARPAIRS_DATA=${NPR_DATA}")
