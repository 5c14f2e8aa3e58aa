# docs/peers.md describes this benchmark, and packages.txt lists what it needs on Debian.

enable_language(CXX)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nanoflann REQUIRED)
find_package(OpenCL REQUIRED)
pkg_check_modules(BULLET REQUIRED IMPORTED_TARGET bullet)
# CGAL's CMake package would add GMP and -frounding-math, which comparing boxes does not need.
find_path(CGAL_HEADERS CGAL/box_intersection_d.h REQUIRED)

add_executable(nearpairs_peers
    child.cpp
    contests.cpp
    context.cpp
    main.cpp
    options.cpp
    queries.cpp
    table.cpp
    trial.cpp
    workload.cpp
    systems/bullet_grid.cpp
    systems/bullet_lbvh.cpp
    systems/bullet_opencl.cpp
    systems/bullet_rays.cpp
    systems/bullet_tree.cpp
    systems/cgal.cpp
    systems/nanoflann.cpp
    systems/nanoflann_queries.cpp
    systems/nearpairs.cpp
    systems/single_queries.cpp
    systems/textbook_grid.cpp)
target_include_directories(nearpairs_peers PRIVATE .)
target_include_directories(nearpairs_peers SYSTEM PRIVATE "${CGAL_HEADERS}")
target_compile_definitions(nearpairs_peers PRIVATE CL_TARGET_OPENCL_VERSION=120
    CL_HPP_TARGET_OPENCL_VERSION=120 CL_HPP_MINIMUM_OPENCL_VERSION=120 CL_HPP_ENABLE_EXCEPTIONS)
target_link_libraries(nearpairs_peers PRIVATE nearpairs_scenes nearpairs_shared
    PkgConfig::BULLET Bullet3OpenCL_clew Bullet3Common OpenCL::OpenCL nanoflann::nanoflann
    CLI11::CLI11 fmt::fmt)

# Unlike C, C++ warns of the fields that a designated initialiser leaves at zero.
set(warnings ${NPR_WARNINGS} -Wno-missing-field-initializers)
list(FILTER warnings EXCLUDE REGEX "prototypes")
target_compile_options(nearpairs_peers PRIVATE ${warnings})

add_executable(nearpairs_sweeps sweeps.cpp)
target_link_libraries(nearpairs_sweeps PRIVATE nearpairs_static CLI11::CLI11 fmt::fmt)
target_compile_options(nearpairs_sweeps PRIVATE ${warnings})

add_executable(bullet_broadphases bullet_broadphases.cpp)
target_link_libraries(bullet_broadphases PRIVATE bullet_broadphase fmt::fmt)
