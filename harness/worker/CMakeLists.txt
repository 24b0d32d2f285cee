slicecheck_add_layer(worker slicecheck-execute Threads::Threads ${CMAKE_DL_LIBS})
target_compile_definitions(slicecheck-worker PRIVATE SLICECHECK_PYTHON="${SLICECHECK_PYTHON}")

# The worker's code, for a Python interpreter to load.
add_library(python-bridge MODULE python_bridge.cpp)
set_target_properties(python-bridge PROPERTIES PREFIX "" OUTPUT_NAME bridge
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slicecheck/python)
target_link_libraries(python-bridge PRIVATE slicecheck-worker)
install(TARGETS python-bridge LIBRARY DESTINATION lib/slicecheck/python)
