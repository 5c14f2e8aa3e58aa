# What to build. Inside another project, the default is the library alone.

set(tests_by_default OFF)
if(PROJECT_IS_TOP_LEVEL)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
    endif()
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(CHECK QUIET check)
    endif()
    if(CHECK_FOUND)
        set(tests_by_default ON)
    elseif(NOT DEFINED NPR_BUILD_TESTS)
        message(STATUS "The Check library was not found, so the tests are left out")
    endif()
endif()

# The command needs POSIX.
set(command_by_default OFF)
if(PROJECT_IS_TOP_LEVEL AND UNIX)
    set(command_by_default ON)
endif()

option(NPR_BUILD_COMMAND "Build the nearpairs command" ${command_by_default})
option(NPR_BUILD_MPI "Build the MPI layer, if MPI is found" ${UNIX})
option(NPR_BUILD_EXAMPLES "Build the examples" ${PROJECT_IS_TOP_LEVEL})
option(NPR_BUILD_TESTS "Build the tests, which need Check" ${tests_by_default})
option(NPR_BUILD_PEERS "With the tests, build the benchmark against other libraries" OFF)
option(NPR_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(NPR_WERROR "Treat compiler warnings as errors" OFF)
set(NPR_SANITIZE "" CACHE STRING "A value for -fsanitize=, such as address,undefined or thread")
