find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(CTRF_DATA ${PROJECT_SOURCE_DIR}/../shared/data CACHE PATH
    "Real data sets; tests that need one skip where it is absent")

# A CMocka program. It may reach past the public header.
function(ctrf_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE ctrf_internal PkgConfig::CMOCKA)
  target_compile_definitions(${name} PRIVATE CTRF_DATA="${CTRF_DATA}"
                                             CTRF_SOURCE="${PROJECT_SOURCE_DIR}")
  add_test(NAME ${name} COMMAND ${name})
endfunction()

file(GLOB parts CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(part ${parts})
  get_filename_component(directory ${part} DIRECTORY)
  add_subdirectory(${directory})
endforeach()
