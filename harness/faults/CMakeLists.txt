add_library(planted-faults MODULE contiguous.cpp copy.cpp fault.cpp fill.cpp fill_value.cpp plan.cpp plugin.cpp registers.cpp row.cpp rules.cpp)
target_link_libraries(planted-faults PRIVATE slicecheck-interface slicecheck-impl)
set_target_properties(planted-faults PROPERTIES PREFIX "")
