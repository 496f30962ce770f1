# The examples are also built here, under the project's warnings and for clang-tidy.
get_directory_property(flags COMPILE_OPTIONS)
list(REMOVE_ITEM flags -Wstrict-prototypes) # not a flag of C++
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${flags}")
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
endif()

find_path(SQLITE_INCLUDE_DIR sqlite3ext.h)
if(SQLITE_INCLUDE_DIR)
  add_library(sqlite_extension OBJECT ${PROJECT_SOURCE_DIR}/examples/ffi/sqlite_extension.c)
  target_include_directories(sqlite_extension PRIVATE ${SQLITE_INCLUDE_DIR})
  target_link_libraries(sqlite_extension PRIVATE ctrf::score)
endif()
