if(CTRF_TOOLS)
  ctrf_test(test_number_output test_number_output.c)
  target_link_libraries(test_number_output PRIVATE ctrf_command)
endif()
