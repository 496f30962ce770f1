# Defines ctrf::ctrf (shared) and ctrf::ctrf_static.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/ctrfTargets.cmake)
