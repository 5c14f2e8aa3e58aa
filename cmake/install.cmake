# Install rules. Installed files find each other by relative paths, so the prefix can be chosen
# at install time and moved afterwards.

include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/nearpairs")

set_target_properties(nearpairs_shared PROPERTIES EXPORT_NAME nearpairs)
set_target_properties(nearpairs_static PROPERTIES EXPORT_NAME static)
install(TARGETS nearpairs_shared nearpairs_static EXPORT nearpairs
    INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(DIRECTORY include/ TYPE INCLUDE)

if(TARGET nearpairs_cli)
    file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
    set(origin "$<IF:$<PLATFORM_ID:Darwin>,@loader_path,$ORIGIN>")
    set_target_properties(nearpairs_cli PROPERTIES INSTALL_RPATH "${origin}/${bin_to_lib}")
    install(TARGETS nearpairs_cli)
endif()

install(EXPORT nearpairs NAMESPACE nearpairs:: FILE nearpairs-targets.cmake
    DESTINATION "${package_dir}")
write_basic_package_version_file(nearpairs-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/nearpairs-config.cmake "${PROJECT_BINARY_DIR}/nearpairs-config-version.cmake"
    DESTINATION "${package_dir}")

set(pkgconfig_dir "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig")
file(RELATIVE_PATH pkgconfig_to_include "${pkgconfig_dir}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM NPR_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/nearpairs.pc.in nearpairs.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/nearpairs.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
