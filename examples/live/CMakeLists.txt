find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(LIVE_LIBRARIES QUIET IMPORTED_TARGET sdl2>=2.0.18 cairo)
endif()
if(NOT LIVE_LIBRARIES_FOUND)
    message(STATUS "SDL2 or cairo was not found, so the live demo is left out")
    return()
endif()

add_executable(live
    arguments.c broad_phase.c canvas.c cells.c controls.c dashboard.c main.c meters.c readout.c
    scene.c window.c world.c
    scenes/crowd.c scenes/flow.c scenes/grid.c scenes/rays.c)
target_link_libraries(live PRIVATE nearpairs::nearpairs PkgConfig::LIVE_LIBRARIES m)
target_compile_options(live PRIVATE ${NPR_WARNINGS})
