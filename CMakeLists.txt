cmake_minimum_required(VERSION 3.21)

include(cmake/version.cmake)
project(nearpairs
    VERSION ${NPR_VERSION}
    DESCRIPTION "Every overlapping pair among spheres or boxes, on a GPU or on one CPU thread"
    LANGUAGES C)

include(GNUInstallDirs)
include(cmake/options.cmake)
include(cmake/compiler.cmake)

add_subdirectory(host)
add_library(nearpairs::nearpairs ALIAS nearpairs_shared)
add_library(nearpairs::static ALIAS nearpairs_static)

if(NPR_BUILD_COMMAND)
    add_subdirectory(host/cli)
endif()
if((SKBUILD AND PROJECT_IS_TOP_LEVEL) OR NPR_BUILD_TESTS)
    add_subdirectory(host/python)
endif()
if(NPR_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
if(NPR_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
if(NPR_INSTALL)
    include(cmake/install.cmake)
endif()
