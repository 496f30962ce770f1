# The kernel at AVX-512's width without its instructions, so that its logic runs on any processor.
add_library(wide_kernel OBJECT ${PROJECT_SOURCE_DIR}/lib/kernel/source.c)
target_include_directories(wide_kernel PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_compile_definitions(wide_kernel PRIVATE CTRF_KERNEL=wide CTRF_LANES=16)
target_compile_options(wide_kernel PRIVATE -Wno-psabi -O1 -g0)

add_library(math_support STATIC problem.c reference.c $<TARGET_OBJECTS:wide_kernel>)
target_link_libraries(math_support PUBLIC ctrf_support)

foreach(name chains kernels lbfgs dual dense)
  ctrf_test(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE math_support)
endforeach()
target_link_options(test_kernels PRIVATE LINKER:--wrap=ctrf_best_kernel)
