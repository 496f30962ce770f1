# A project of its own: cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=<ctrf's prefix>
cmake_minimum_required(VERSION 3.20)
project(ctrf_examples LANGUAGES C CXX)

if(NOT TARGET ctrf::ctrf)
  find_package(ctrf REQUIRED)
endif()
set(CTRF_TARGET ctrf::ctrf CACHE STRING "ctrf::ctrf or ctrf::ctrf_static")
link_libraries(${CTRF_TARGET})

add_executable(minimal minimal.c)

add_executable(explain explain.cpp)
set_target_properties(explain PROPERTIES CXX_STANDARD 17 CXX_EXTENSIONS OFF)

find_package(Threads REQUIRED)
add_executable(server server.c)
target_link_libraries(server PRIVATE Threads::Threads)

find_package(PkgConfig REQUIRED)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
add_executable(recommender recommender.c)
target_link_libraries(recommender PRIVATE PkgConfig::JANSSON)
