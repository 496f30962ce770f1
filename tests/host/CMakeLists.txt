# The library's calls to the system go through faults.c, which can fail, count or hurry them.
add_library(ctrf_host_support OBJECT faults.c host.c soundness.c walk.c)
target_link_libraries(ctrf_host_support PUBLIC ctrf_support ctrf::gsl)
foreach(function posix_memalign free pthread_create pthread_join pread pwrite fsync close rename
                 clock_gettime)
  target_link_options(ctrf_host_support INTERFACE LINKER:--wrap=${function})
endforeach()

foreach(name arguments cancelling damaged_models environment limits long_documents memory odd_input
             process saving summaries threads)
  ctrf_test(host_${name} test_${name}.c)
  target_link_libraries(host_${name} PRIVATE ctrf_host_support)
  set_tests_properties(host_${name} PROPERTIES TIMEOUT 900) # so that a hang is a failure
endforeach()

# Compiled here from Debian's package "locales", so that the system's own set does not matter.
find_program(LOCALEDEF localedef)
if(LOCALEDEF AND EXISTS /usr/share/i18n/locales/tr_TR)
  foreach(locale de_DE.ISO-8859-1 tr_TR.ISO-8859-9 tr_TR.UTF-8)
    string(REPLACE "." ";-f;" arguments ${locale})
    add_custom_command(OUTPUT ${locale}/LC_CTYPE COMMAND ${LOCALEDEF} -i ${arguments} ./${locale})
    target_sources(host_environment PRIVATE ${locale}/LC_CTYPE)
  endforeach()
  target_compile_definitions(host_environment PRIVATE LOCALES="${CMAKE_CURRENT_BINARY_DIR}")
endif()
