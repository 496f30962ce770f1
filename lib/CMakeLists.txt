# Every source goes into both libraries, except these.
set(fit_only "^(fit|vectors)/|^math/(dense|driver_gsl)|^platform/blas|icu[a-z_]*\\.c$")
set(score_only math/driver_plain.c corpus/word_breaks_none.c)

set(score_dependencies ctrf::utf8proc Threads::Threads m)
set(fit_dependencies ctrf::gsl ctrf::openblas ctrf::icuuc)

# ctrf_objects(LIST NAME SOURCE...) compiles the sources as target NAME, and adds them to LIST.
function(ctrf_objects list name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} BEFORE PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${name} PRIVATE CTRF_BUILDING)
  target_compile_options(${name} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off)
  target_link_libraries(${name} PRIVATE ctrf::utf8proc ctrf::xxhash)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                           UNITY_BUILD OFF INTERPROCEDURAL_OPTIMIZATION OFF)
  set(${list} ${${list}} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.c)
list(REMOVE_ITEM sources kernel/source.c ${score_only})
set(fit_sources ${sources})
list(FILTER fit_sources INCLUDE REGEX ${fit_only})
list(FILTER sources EXCLUDE REGEX ${fit_only})
set(common "")
ctrf_objects(common ctrf_objects ${sources})

macro(ctrf_kernel name lanes)
  ctrf_objects(common ctrf_kernel_${name} kernel/source.c)
  target_compile_definitions(ctrf_kernel_${name} PRIVATE CTRF_KERNEL=${name} CTRF_LANES=${lanes})
  target_compile_options(ctrf_kernel_${name} PRIVATE -ffp-contract=fast ${ARGN})
endmacro()
ctrf_kernel(baseline 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  ctrf_kernel(avx2 8 -mavx2 -mfma)
  ctrf_kernel(avx512 16 -mavx512f -mfma)
endif()

# Its code runs before the C library or a sanitizer can be called.
set_source_files_properties(platform/blas_limits.c PROPERTIES COMPILE_OPTIONS
                            "-fno-sanitize=all;-fno-stack-protector;-fno-builtin;-fno-lto")

# Each tables.c embeds files of the folder `tables` beside it: see platform/embed.h. Their hashes in
# the flags make it compile again when one changes, also under a compiler cache.
file(GLOB_RECURSE embedders CONFIGURE_DEPENDS tables.c)
foreach(embedder ${embedders})
  string(REGEX REPLACE "\\.c$" "" folder ${embedder})
  file(GLOB_RECURSE tables CONFIGURE_DEPENDS ${folder}/*)
  set(definitions CTRF_TABLES="${folder}")
  foreach(table ${tables})
    file(SHA1 ${table} hash)
    list(APPEND definitions CTRF_TABLE_${hash})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
  set_source_files_properties(${embedder} PROPERTIES COMPILE_DEFINITIONS "${definitions}"
                                                     COMPILE_OPTIONS -fno-lto)
endforeach()

# ctrf_libraries(TARGET NAME FILE ...) makes libFILE, shared and static, which other projects know as
# ctrf::NAME and ctrf::NAME_static.
function(ctrf_libraries target name file)
  cmake_parse_arguments(PARSE_ARGV 3 the "" VERSION_SCRIPT "OBJECTS;DEPENDENCIES")
  add_library(${target} SHARED ${the_OBJECTS})
  add_library(${target}_static STATIC ${the_OBJECTS})
  foreach(kind "" _static)
    set(library ${target}${kind})
    add_library(ctrf::${name}${kind} ALIAS ${library})
    set_target_properties(${library} PROPERTIES OUTPUT_NAME ${file} EXPORT_NAME ${name}${kind})
    target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
    target_link_libraries(${library} PRIVATE ${the_DEPENDENCIES})
  endforeach()
  set_target_properties(${target} PROPERTIES VERSION ${PROJECT_VERSION}
                                             SOVERSION ${PROJECT_VERSION_MAJOR})
  # Mach-O has no symbol versions, and its linker refuses undefined symbols unasked.
  if(NOT APPLE)
    target_link_options(${target} PRIVATE LINKER:--version-script=${the_VERSION_SCRIPT})
    set_target_properties(${target} PROPERTIES LINK_DEPENDS ${the_VERSION_SCRIPT})
    if(CTRF_WERROR AND NOT CTRF_SANITIZE)
      target_link_options(${target} PRIVATE LINKER:--no-undefined)
    endif()
  endif()
  if(CTRF_INSTALL)
    install(TARGETS ${target} ${target}_static EXPORT ctrf
            INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()

# Some linkers refuse a version script that names a function which is not there.
file(READ ctrf.map versions)
string(REGEX REPLACE " *ctrf_fit_[a-z_]+;\n" "" versions "${versions}")
file(CONFIGURE OUTPUT ctrf-score.map CONTENT "${versions}")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ctrf.map)

set(score ${common})
ctrf_objects(score ctrf_score_objects ${score_only})
ctrf_libraries(ctrf_score score ctrf-score OBJECTS ${score} DEPENDENCIES ${score_dependencies}
               VERSION_SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/ctrf-score.map)

if(CTRF_FIT)
  set(whole ${common})
  ctrf_objects(whole ctrf_fit_objects ${fit_sources})
  target_link_libraries(ctrf_fit_objects PRIVATE ${fit_dependencies})
  ctrf_libraries(ctrf ctrf ctrf OBJECTS ${whole}
                 DEPENDENCIES ${fit_dependencies} ${score_dependencies}
                 VERSION_SCRIPT ${CMAKE_CURRENT_SOURCE_DIR}/ctrf.map)

  # For tests and table builders, which reach past the public header.
  add_library(ctrf_internal INTERFACE)
  target_include_directories(ctrf_internal INTERFACE .)
  target_link_libraries(ctrf_internal INTERFACE ctrf_static ctrf::utf8proc ctrf::xxhash m)
endif()
