# Compiling it is the test. check.sh has the rest.
add_library(abi_constants OBJECT constants.c)
target_link_libraries(abi_constants PRIVATE ctrf)
target_compile_options(abi_constants PRIVATE -Wpedantic)
set_target_properties(abi_constants PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
