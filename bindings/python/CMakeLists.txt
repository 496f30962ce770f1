# What pip builds: the shared library alone, placed inside the package.
cmake_minimum_required(VERSION 3.20)
project(ctrf_python LANGUAGES C)

add_subdirectory(../.. ctrf)

# A wheel cannot hold symbolic links, so the one file goes in under the plain name.
install(PROGRAMS $<TARGET_FILE:ctrf> DESTINATION ctrf RENAME libctrf.so COMPONENT python)
