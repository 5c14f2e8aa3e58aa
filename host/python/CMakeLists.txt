# The Python package is its sources and the shared library, under one name on every system.

set(library nearpairs.library)

if(SKBUILD) # pip is building a wheel, and adds the sources itself.
    install(PROGRAMS $<TARGET_FILE:nearpairs_shared> DESTINATION nearpairs RENAME ${library})
    return()
endif()

# The build's own copy, for PYTHONPATH=build/python.
set(package "${PROJECT_BINARY_DIR}/python/nearpairs")
file(GLOB sources CONFIGURE_DEPENDS nearpairs/*.py nearpairs/py.typed)
add_custom_command(OUTPUT "${package}/${library}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${package}"
    COMMAND "${CMAKE_COMMAND}" -E copy ${sources} "${package}"
    COMMAND "${CMAKE_COMMAND}" -E copy $<TARGET_FILE:nearpairs_shared> "${package}/${library}"
    DEPENDS ${sources} nearpairs_shared VERBATIM)
add_custom_target(nearpairs_python ALL DEPENDS "${package}/${library}")
