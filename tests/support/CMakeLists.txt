# Link a test with ctrf_support and include "support/planted.h" or "support/shortcuts.h".
add_library(ctrf_support STATIC planted.c shortcuts.c)
target_include_directories(ctrf_support PUBLIC ..)
target_link_libraries(ctrf_support PUBLIC ctrf_internal PkgConfig::CMOCKA)
