# Bullet's headers are slow to compile, so this is built only on request: --target bullet_example

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(EXAMPLE_BULLET QUIET IMPORTED_TARGET bullet)
endif()
if(NOT EXAMPLE_BULLET_FOUND)
    message(STATUS "Bullet was not found, so its example is left out")
    return()
endif()

enable_language(CXX)
add_library(bullet_broadphase STATIC EXCLUDE_FROM_ALL broadphase.cpp)
target_include_directories(bullet_broadphase PUBLIC .)
target_compile_features(bullet_broadphase PUBLIC cxx_std_17)
target_link_libraries(bullet_broadphase PUBLIC nearpairs::nearpairs PkgConfig::EXAMPLE_BULLET)

add_executable(bullet_example EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(bullet_example PRIVATE bullet_broadphase)

set(warnings ${NPR_WARNINGS})
list(FILTER warnings EXCLUDE REGEX "prototypes")
target_compile_options(bullet_broadphase PUBLIC ${warnings})
