# The public headers.
add_library(slicecheck-interface INTERFACE)
target_include_directories(slicecheck-interface INTERFACE include)
target_compile_definitions(slicecheck-interface INTERFACE SLICECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(slicecheck-interface INTERFACE dlpack::dlpack)
install(DIRECTORY include/ DESTINATION include)

find_program(SLICECHECK_PYTHON python3 DOC "The interpreter for Python backends where the one on PATH has no NumPy")

foreach(folder base model generate ops casefile execute worker results search gate triage campaign cli backends report tools property)
  add_subdirectory(${folder})
endforeach()

if(SLICECHECK_TESTS)
  # Tests and planted faults see all of the harness.
  add_library(slicecheck-harness INTERFACE)
  slicecheck_expose_folder(slicecheck-harness harness INTERFACE)
  target_link_libraries(slicecheck-harness INTERFACE slicecheck-tools)
  include_directories(${PROJECT_BINARY_DIR}/include/harness)
  add_subdirectory(faults)
  add_subdirectory(tests)
endif()
