# Plain library names, not GSL::gsl, which would bring in GSL's slow CBLAS.
find_library(GSL_LIBRARY gsl REQUIRED)
find_library(OPENBLAS_LIBRARY openblas REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
set(dependencies ${GSL_LIBRARY} ${OPENBLAS_LIBRARY} ${UTF8PROC_LIBRARY} Threads::Threads m)

function(ctrf_object_library name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(${name} PRIVATE -fno-math-errno -fno-trapping-math -ffp-contract=off)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/kernel/source\\.c$")
ctrf_object_library(ctrf_objects ${sources})

macro(ctrf_kernel name lanes)
  ctrf_object_library(ctrf_kernel_${name} kernel/source.c)
  target_compile_definitions(ctrf_kernel_${name} PRIVATE CTRF_KERNEL=${name} CTRF_LANES=${lanes})
  target_compile_options(ctrf_kernel_${name} PRIVATE -ffp-contract=fast ${ARGN})
endmacro()
ctrf_kernel(baseline 4)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  ctrf_kernel(avx2 8 -mavx2 -mfma)
  ctrf_kernel(avx512 16 -mavx512f -mfma)
endif()

# The assembler reads the English tables. Their hash in the flags keeps compiler caches honest.
set(tables ${CMAKE_CURRENT_SOURCE_DIR}/text/tables)
set(table_definitions CTRF_TABLES="${tables}")
foreach(table tagger.bin polarity.txt)
  file(SHA1 ${tables}/${table} hash)
  list(APPEND table_definitions CTRF_TABLE_${hash})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables}/${table})
endforeach()
set_source_files_properties(text/tables.c PROPERTIES COMPILE_DEFINITIONS "${table_definitions}")

add_library(ctrf SHARED ${objects})
add_library(ctrf_static STATIC ${objects})
foreach(library ctrf ctrf_static)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE ${dependencies})
endforeach()
set_target_properties(ctrf_static PROPERTIES OUTPUT_NAME ctrf)
set_target_properties(ctrf PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
                                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/ctrf.map)
target_link_options(ctrf PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/ctrf.map)
add_library(ctrf::ctrf ALIAS ctrf)

# For tests and table builders, which reach past the public header.
add_library(ctrf_internal INTERFACE)
target_include_directories(ctrf_internal INTERFACE .)
target_link_libraries(ctrf_internal INTERFACE ctrf_static m)

install(TARGETS ctrf ctrf_static EXPORT ctrf)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ctrf TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE ${tables}/LICENSE-EWT.txt ${tables}/LICENSE-WORDNET.txt
        TYPE DOC)
