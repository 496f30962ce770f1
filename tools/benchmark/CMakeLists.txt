# It reaches into the library, so it is not installed.
add_executable(time_internals time_internals.c)
target_link_libraries(time_internals PRIVATE ctrf_internal)
target_compile_options(time_internals PRIVATE -ffp-contract=fast)

add_executable(time_summary time_summary.c)
target_link_libraries(time_summary PRIVATE ctrf_internal)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux") # other linkers have no --wrap
  add_executable(time_stages time_stages.c)
  target_link_libraries(time_stages PRIVATE ctrf_internal)
  target_link_options(time_stages PRIVATE LINKER:--wrap=ctrf_pool_run,--wrap=ctrf_pool_stage)
endif()
