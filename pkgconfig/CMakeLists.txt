include(CMakePackageConfigHelpers)

# Paths are relative to the .pc file, so that an installed tree can be moved.
set(pc_directory ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
file(RELATIVE_PATH pc_to_include ${pc_directory} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(ctrf.pc.in ctrf.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctrf.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/ctrf)
write_basic_package_version_file(ctrfConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ctrf NAMESPACE ctrf:: FILE ctrfTargets.cmake DESTINATION ${package_directory})
install(FILES ctrfConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/ctrfConfigVersion.cmake
        DESTINATION ${package_directory})
