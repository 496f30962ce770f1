# What is installed beside the libraries: the header, the notices, and the files by which pkg-config
# and CMake find them. Their paths are relative, so that an installed tree can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ctrf TYPE INCLUDE)

file(GLOB_RECURSE notices CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/LICENSES/*
     ${PROJECT_SOURCE_DIR}/lib/LICENSE-*.txt)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/NOTICE.md ${notices} TYPE DOC)

file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

function(ctrf_pc_file name description libs libs_private)
  configure_file(ctrf.pc.in ${name}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

# NAME-static names the archive itself: given -lNAME, a linker takes the shared library.
# `indirect` is what the dependencies need in their turn, in a program linked with -static.
function(ctrf_pc_files name description indirect)
  list(JOIN ARGN " -l" needed)
  set(needed "-l${needed} -lpthread -lm")
  ctrf_pc_file(${name} "${description}" "-L\${libdir} -l${name}" "${needed}")
  ctrf_pc_file(${name}-static "${description}" "-L\${libdir} \${libdir}/lib${name}.a ${needed}"
               "${indirect}")
endfunction()

set(dependencies utf8proc)
ctrf_pc_files(ctrf-score "Score with a saved ctrf model" "" ${dependencies})
if(CTRF_FIT)
  list(PREPEND dependencies gsl openblas icuuc)
  ctrf_pc_files(ctrf "${PROJECT_DESCRIPTION}" "-licudata -lstdc++ -lm" ${dependencies})
endif()

set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/ctrf)
configure_file(ctrfConfig.cmake.in ctrfConfig.cmake @ONLY)
write_basic_package_version_file(ctrfConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT ctrf NAMESPACE ctrf:: FILE ctrfTargets.cmake DESTINATION ${package_directory})
install(FILES ctrfDependency.cmake ${CMAKE_CURRENT_BINARY_DIR}/ctrfConfig.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/ctrfConfigVersion.cmake DESTINATION ${package_directory})
