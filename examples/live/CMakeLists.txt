find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT CMAKE_CROSSCOMPILING)
    pkg_check_modules(LIVE_SDL QUIET IMPORTED_TARGET sdl2>=2.0.18 SDL2_gfx SDL2_image)
endif()
if(NOT LIVE_SDL_FOUND)
    message(STATUS "SDL2, SDL2_gfx or SDL2_image was not found, so the live demo is left out")
    return()
endif()

add_executable(live
    arguments.c broad_phase.c cells.c circles.c controls.c drift.c main.c readout.c)
target_link_libraries(live PRIVATE nearpairs::nearpairs PkgConfig::LIVE_SDL m)
target_compile_options(live PRIVATE ${NPR_WARNINGS})
