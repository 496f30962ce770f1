add_library(summary_support STATIC opinions.c)
target_link_libraries(summary_support PUBLIC ctrf_support)

foreach(name dates statistics excerpts groups pooling)
  ctrf_test(test_summary_${name} test_${name}.c)
  target_link_libraries(test_summary_${name} PRIVATE summary_support)
endforeach()
