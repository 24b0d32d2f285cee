slicecheck_add_layer(worker slicecheck-execute Threads::Threads ${CMAKE_DL_LIBS})

block()
  set(CMAKE_CXX_STANDARD 23)
  set(CMAKE_REQUIRED_LIBRARIES stdc++exp)
  include(CheckCXXSourceCompiles)
  check_cxx_source_compiles("#include <stacktrace>\nint main() { return std::stacktrace::current().empty(); }"
    SLICECHECK_HAS_STACKTRACE)
endblock()
if(SLICECHECK_HAS_STACKTRACE)
  set_source_files_properties(native_stack.cpp PROPERTIES COMPILE_OPTIONS "-std=c++23;-DSLICECHECK_HAS_STACKTRACE")
  target_link_libraries(slicecheck-worker PRIVATE stdc++exp)
endif()

# The worker's code, for a Python interpreter to load.
add_library(python-bridge MODULE python_bridge.cpp)
set_target_properties(python-bridge PROPERTIES PREFIX "" OUTPUT_NAME bridge
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slicecheck/python)
target_link_libraries(python-bridge PRIVATE slicecheck-worker)
install(TARGETS python-bridge LIBRARY DESTINATION lib/slicecheck/python)
