ctrf_test(golden test_golden.c answers.c documents.c)
target_link_libraries(golden PRIVATE ctrf_support)

# Prints the answers of a new golden model.
add_executable(golden_writer writer.c answers.c documents.c)
target_link_libraries(golden_writer PRIVATE ctrf_support)
