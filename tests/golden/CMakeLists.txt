ctrf_test(golden test_golden.c answers.c)
target_link_libraries(golden PRIVATE ctrf_support)

# For remake.sh.
add_executable(golden_writer writer.c answers.c)
target_link_libraries(golden_writer PRIVATE ctrf_support)
