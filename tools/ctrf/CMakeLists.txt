pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_package(ZLIB REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

# All but main, for the two programs and the tests. It sees only the library's public header.
file(GLOB sources CONFIGURE_DEPENDS base/*.c commands/*.c input/*.c output/*.c report/*.c)
add_library(ctrf_command STATIC ${sources})
target_include_directories(ctrf_command PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ctrf_command PUBLIC PkgConfig::JANSSON ZLIB::ZLIB ${CSV_LIBRARY}
                                          ${UTF8PROC_LIBRARY} Threads::Threads m)
include(report/report.cmake)

# A path relative to the program finds the library under any prefix.
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
function(ctrf_program target name source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ctrf_command ctrf ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name}
                                             INSTALL_RPATH $ORIGIN/${to_library})
  install(TARGETS ${target})
endfunction()

ctrf_program(ctrf_cli ctrf main.c)

if(NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ctrf.1 COMMAND ctrf_cli help --format man > ctrf.1
                     DEPENDS ctrf_cli)
  add_custom_target(ctrf_manual ALL DEPENDS ctrf.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctrf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  ctrf_program(ctrf_mpi ctrf-mpi main_mpi.c MPI::MPI_C)
endif()
