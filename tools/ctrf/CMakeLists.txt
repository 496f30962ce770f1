ctrf_dependency(z HEADER zlib.h)
find_package(Iconv REQUIRED)

# All but main, for the two programs and the tests. Of the library it uses the public header, and
# its own copy of the code that replaces a file.
file(GLOB sources CONFIGURE_DEPENDS */*.c)
configure_file(${PROJECT_SOURCE_DIR}/lib/platform/replace.h borrowed/platform/replace.h COPYONLY)
add_library(ctrf_command STATIC ${sources} ${PROJECT_SOURCE_DIR}/lib/platform/replace.c)
target_include_directories(ctrf_command PUBLIC . ${PROJECT_SOURCE_DIR}/include
                                               ${CMAKE_CURRENT_BINARY_DIR}/borrowed)
target_link_libraries(ctrf_command PUBLIC ctrf::z ctrf::utf8proc
                                          Iconv::Iconv Threads::Threads m)
include(report/report.cmake)

function(ctrf_program target name source)
  add_executable(${target} ${source})
  target_link_libraries(${target} PRIVATE ctrf_command ctrf ${ARGN})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
  if(CTRF_INSTALL)
    # A path relative to the program finds the library under any prefix.
    file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
    set(origin $ORIGIN)
    if(APPLE)
      set(origin @loader_path)
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${origin}/${to_library})
    install(TARGETS ${target})
  endif()
endfunction()

ctrf_program(ctrf_cli ctrf main.c)

if(CTRF_INSTALL AND NOT CMAKE_CROSSCOMPILING)
  add_custom_command(OUTPUT ctrf.1 COMMAND ctrf_cli help --format man > ctrf.1
                     DEPENDS ctrf_cli)
  add_custom_target(ctrf_manual ALL DEPENDS ctrf.1)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/ctrf.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  ctrf_program(ctrf_mpi ctrf-mpi main_mpi.c MPI::MPI_C)
endif()
