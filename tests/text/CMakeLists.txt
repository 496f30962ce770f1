find_package(ZLIB REQUIRED)
ctrf_test(test_tokens test_tokens.c text_support.c)
ctrf_test(test_token_properties test_token_properties.c text_support.c)
ctrf_test(test_english test_english.c text_support.c)
ctrf_test(test_english_accuracy test_english_accuracy.c text_support.c
          ${PROJECT_SOURCE_DIR}/tools/english/treebank.c)
target_include_directories(test_english_accuracy PRIVATE ${PROJECT_SOURCE_DIR}/tools/english)
find_library(JANSSON_LIBRARY jansson REQUIRED)
target_link_libraries(test_english_accuracy PRIVATE ZLIB::ZLIB ${JANSSON_LIBRARY})
