# The examples are also built here, under the project's warnings and for clang-tidy.
get_directory_property(flags COMPILE_OPTIONS)
list(REMOVE_ITEM flags -Wstrict-prototypes) # not a flag of C++
set_directory_properties(PROPERTIES COMPILE_OPTIONS "${flags}")
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(${PROJECT_SOURCE_DIR}/examples examples)
endif()
