foreach(way IN ITEMS installed add_subdirectory fetch_content)
    add_test(NAME packaging-${way} COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" ${way}
        "${PROJECT_SOURCE_DIR}" "${PROJECT_BINARY_DIR}" "${CMAKE_INSTALL_LIBDIR}")
    set_tests_properties(packaging-${way} PROPERTIES
        ENVIRONMENT "CC=${CMAKE_C_COMPILER};CMAKE=${CMAKE_COMMAND}" TIMEOUT 900)
endforeach()
set_tests_properties(packaging-add_subdirectory PROPERTIES LABELS ci)
set_tests_properties(packaging-fetch_content PROPERTIES LABELS extended)
