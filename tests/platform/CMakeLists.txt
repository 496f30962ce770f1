# The same program on each library, for test_scoring_library.py and the musl stage.
foreach(library ctrf score)
  add_executable(answers_${library} answers.c)
  target_link_libraries(answers_${library} PRIVATE ctrf::${library})
endforeach()
