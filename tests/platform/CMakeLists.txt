# What the other builds of answers.c are compared with, in tests/install and the musl stage.
add_executable(answers_ctrf answers.c)
target_link_libraries(answers_ctrf PRIVATE ctrf::ctrf)
