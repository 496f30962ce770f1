add_library(model_support STATIC results.c)
target_link_libraries(model_support PUBLIC ctrf_support)

foreach(name gather prediction topics features categories word_classes explanation reproducibility text_settings
             evaluate streaming warm_start update cluster odd_corpora languages privacy untidy_data supervision
             mentions)
  ctrf_test(test_model_${name} test_${name}.c)
  target_link_libraries(test_model_${name} PRIVATE model_support)
endforeach()

find_package(ZLIB REQUIRED)
find_library(JANSSON_LIBRARY jansson REQUIRED)
target_link_libraries(test_model_word_classes PRIVATE ZLIB::ZLIB ${JANSSON_LIBRARY})
target_sources(test_model_languages PRIVATE ranks.c)
target_link_libraries(test_model_languages PRIVATE Threads::Threads)
target_sources(test_model_cluster PRIVATE ranks.c)
target_link_libraries(test_model_cluster PRIVATE Threads::Threads)
