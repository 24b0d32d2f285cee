# The host's side of the toolkit, for operator projects.
add_library(slicecheck-ascend-host OBJECT registry.cpp)
target_include_directories(slicecheck-ascend-host PUBLIC include)
target_link_libraries(slicecheck-ascend-host PUBLIC slicecheck-ascend-sim)
