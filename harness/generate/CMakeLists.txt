# The generator's core links nothing but the reference, which needs only the standard library.
add_library(slicecheck-generate STATIC
  admit.cpp complexity.cpp edit.cpp enumeration.cpp fill_value.cpp generator.cpp geometry.cpp item_speller.cpp mutate.cpp
  neighbour.cpp neighbourhood.cpp shrink.cpp sibling.cpp sides.cpp small_scope.cpp speller.cpp sweep.cpp translate.cpp)
slicecheck_expose_folder(slicecheck-generate harness PUBLIC)
target_link_libraries(slicecheck-generate PUBLIC slicecheck-reference)
