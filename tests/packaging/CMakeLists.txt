foreach(way IN ITEMS installed examples minimal add_subdirectory fetch_content without_cmake)
    add_test(NAME packaging-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" ${way}
        "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
    set_tests_properties(packaging-${way} PROPERTIES
        ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND}" TIMEOUT 900)
endforeach()
set_tests_properties(packaging-examples packaging-minimal packaging-add_subdirectory
    PROPERTIES LABELS ci)
set_tests_properties(packaging-fetch_content PROPERTIES LABELS extended)

function(add_pip_test way label)
    add_suite_run(pip-${way} LABEL ${label} ENVIRONMENT "PYTHON=${Python3_EXECUTABLE}"
        COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/pip.sh" ${way} "${PROJECT_SOURCE_DIR}" ${ARGN})
endfunction()
add_pip_test(folder ci --config-settings=cmake.build-type=Debug
    --config-settings=cmake.define.NPR_MINIMAL=ON --config-settings=cmake.define.NPR_VECTOR_VARIANTS=)
add_pip_test(git extended)
add_pip_test(wheel ci "${PROJECT_BINARY_DIR}")
