add_executable(slicecheck flags.cpp main.cpp)
set_target_properties(slicecheck PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
slicecheck_expose_folder(slicecheck harness/cli PRIVATE)
target_link_libraries(slicecheck PRIVATE slicecheck-tools CLI11::CLI11)
# Instrumented plug-ins and their sanitizers call back into the program.
target_link_options(slicecheck PRIVATE "LINKER:--export-dynamic-symbol=__sanitizer_*,--export-dynamic-symbol=__asan_on_error")
add_dependencies(slicecheck python-bridge)
if(NOT SLICECHECK_SANITIZE)
  target_compile_options(slicecheck PRIVATE -O1)  # it spends no time of its own, and is slow to compile
endif()
install(TARGETS slicecheck RUNTIME DESTINATION bin)
