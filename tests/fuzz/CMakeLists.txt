# One libFuzzer program for each fuzz_NAME.c, which starts from the files in seeds/NAME:
#   CC=clang cmake -B build-fuzz -DCTRF_TESTS=ON -DCTRF_FUZZ=ON \
#       -DCTRF_SANITIZE=address,undefined,fuzzer-no-link
#   cmake --build build-fuzz --target fuzzers && ctest --test-dir build-fuzz -L fuzz
option(CTRF_FUZZ "Build the libFuzzer targets" OFF)
set(CTRF_FUZZ_LIMIT -runs=10000 CACHE STRING "When a fuzz test ends, such as -max_total_time=600")
if(NOT CTRF_FUZZ)
  return()
endif()
if(NOT CMAKE_C_COMPILER_ID MATCHES Clang OR NOT CTRF_SANITIZE MATCHES fuzzer-no-link)
  message(FATAL_ERROR "CTRF_FUZZ needs clang, and fuzzer-no-link in CTRF_SANITIZE")
endif()

add_custom_target(fuzzers)
file(GLOB sources CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${sources})
  get_filename_component(target ${source} NAME_WE)
  string(REGEX REPLACE "^fuzz_" "" name ${target})
  add_executable(${target} ${source})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE CTRF_SOURCE="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${target} PRIVATE ctrf_command ctrf_internal)
  target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${target})

  # New inputs go to the first folder, so the seeds stay as they are.
  set(found ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  file(MAKE_DIRECTORY ${found})
  file(GLOB seeds LIST_DIRECTORIES true seeds/${name})
  add_test(NAME ${target} COMMAND ${target} -seed=1 -timeout=20 ${CTRF_FUZZ_LIMIT} ${found} ${seeds})
  set_tests_properties(${target} PROPERTIES LABELS fuzz)
endforeach()
