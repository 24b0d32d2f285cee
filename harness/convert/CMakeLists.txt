target_sources(slicecheck-harness PRIVATE bundle.cpp script.cpp)
set_source_files_properties(script.cpp TARGET_DIRECTORY slicecheck-harness
  PROPERTIES COMPILE_DEFINITIONS SLICECHECK_PYTHON="${SLICECHECK_PYTHON}")
foreach(script importer.py npy_files.py onnx_graph.py onnx_models.py script.py vendor_tables.py)
  configure_file(${script} ${PROJECT_BINARY_DIR}/lib/slicecheck/convert/${script} COPYONLY)
  install(FILES ${script} DESTINATION lib/slicecheck/convert)
endforeach()
