# Each fuzz_NAME.c is a libFuzzer target, with seeds in seeds/NAME. run.sh builds and runs them.
# Without libFuzzer they are only compiled, which keeps them in step with the code.
if(NOT TARGET ctrf_command)
  return()
endif()

add_library(fuzz_helpers STATIC scoring.c ../host/soundness.c)
ctrf_dependency(jansson HEADER jansson.h) # a second opinion on JSON
target_link_libraries(fuzz_helpers PUBLIC ctrf_command ctrf_support ctrf::jansson)

add_executable(model_seeds model_seeds.c)
target_link_libraries(model_seeds PRIVATE ctrf_support)

file(GLOB targets CONFIGURE_DEPENDS fuzz_*.c)
foreach(source ${targets})
  get_filename_component(name ${source} NAME_WE)
  if(CTRF_SANITIZE MATCHES "fuzzer-no-link")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  target_link_libraries(${name} PRIVATE fuzz_helpers)
endforeach()
