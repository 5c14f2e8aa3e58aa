# Install rules. Installed files find each other by relative paths, so the prefix can be chosen
# at install time and moved afterwards.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/nearpairs")

set_target_properties(nearpairs_shared PROPERTIES EXPORT_NAME nearpairs)
set_target_properties(nearpairs_static PROPERTIES EXPORT_NAME static)
install(TARGETS nearpairs_shared nearpairs_static EXPORT nearpairs
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES include/nearpairs.h include/nearpairs.hpp include/nearpairs_cl.h
    include/nearpairs_cuda.h TYPE INCLUDE)
set(modules nearpairs)

# An MPI outside the system's folders is found again by the path that it was linked from.
if(TARGET nearpairs_mpi_shared)
    set_target_properties(nearpairs_mpi_shared PROPERTIES EXPORT_NAME mpi INSTALL_RPATH_USE_LINK_PATH ON
        INSTALL_RPATH "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    set_target_properties(nearpairs_mpi_static PROPERTIES EXPORT_NAME mpi_static)
    install(TARGETS nearpairs_mpi_shared nearpairs_mpi_static EXPORT nearpairs)
    install(FILES include/nearpairs_mpi.h TYPE INCLUDE)
    list(APPEND modules nearpairs-mpi)
endif()

foreach(command IN ITEMS nearpairs_cli nearpairs_mpi_cli)
    if(TARGET ${command})
        set_target_properties(${command} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
        install(TARGETS ${command})
    endif()
endforeach()

install(EXPORT nearpairs NAMESPACE nearpairs:: FILE nearpairs-targets.cmake
    DESTINATION "${package_dir}")
write_basic_package_version_file(nearpairs-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/nearpairs-config.cmake "${PROJECT_BINARY_DIR}/nearpairs-config-version.cmake"
    DESTINATION "${package_dir}")

set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pkgconfig_to_include "${pkgconfig_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM NPR_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
foreach(module IN LISTS modules)
    configure_file(cmake/${module}.pc.in ${module}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${module}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
