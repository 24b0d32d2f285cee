file(GLOB sources CONFIGURE_DEPENDS *.cpp fill/*.cpp slice/*.cpp)
add_library(slicecheck-reference STATIC ${sources})
slicecheck_expose_folder(slicecheck-reference reference PUBLIC)
slicecheck_compile_by_folder(slicecheck-reference)

if(SLICECHECK_TESTS)
  slicecheck_add_tests(reference-tests SOURCES tests/list_test.cpp tests/number_test.cpp tests/slice_test.cpp
    LIBRARIES slicecheck-reference Threads::Threads)
endif()
slicecheck_optimise_more(slicecheck-reference)
