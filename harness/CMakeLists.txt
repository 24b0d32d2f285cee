add_library(slicecheck-interface INTERFACE)
slicecheck_expose_folder(slicecheck-interface harness INTERFACE)
target_include_directories(slicecheck-interface INTERFACE include)
target_compile_definitions(slicecheck-interface INTERFACE SLICECHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(slicecheck-interface INTERFACE dlpack::dlpack)
install(DIRECTORY include/ DESTINATION include)

add_subdirectory(generate)

# What a worker needs, what only the harness does, and the program. Each folder adds its sources to these.
add_library(slicecheck-worker STATIC)
target_link_libraries(slicecheck-worker PUBLIC slicecheck-generate slicecheck-interface fmt::fmt nlohmann_json::nlohmann_json)
add_library(slicecheck-harness STATIC)
target_link_libraries(slicecheck-harness PUBLIC slicecheck-worker rapidcheck Threads::Threads ${CMAKE_DL_LIBS})
add_executable(slicecheck)
set_target_properties(slicecheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(slicecheck PRIVATE slicecheck-harness CLI11::CLI11)
if(NOT SLICECHECK_SANITIZE)
  target_compile_options(slicecheck PRIVATE -O1)  # the commands spend no time of their own, and are slow to compile
endif()
install(TARGETS slicecheck RUNTIME DESTINATION bin)

find_program(SLICECHECK_PYTHON python3 DOC "The interpreter for Python backends where the one on PATH has no NumPy")
set_source_files_properties(run/library.cpp PROPERTIES COMPILE_DEFINITIONS SLICECHECK_PYTHON="${SLICECHECK_PYTHON}")

foreach(folder backends baseline bench cases cli convert explain judge property record report run shards triage)
  add_subdirectory(${folder})
endforeach()
if(SLICECHECK_TESTS)
  add_subdirectory(faults)
  add_subdirectory(tests)
endif()
