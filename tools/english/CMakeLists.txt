# Needed only to rebuild the tagger's table, so it is not installed.
find_package(ZLIB REQUIRED)
add_executable(train_tagger train_tagger.c dictionary.c treebank.c)
target_link_libraries(train_tagger PRIVATE ctrf_internal ZLIB::ZLIB)
