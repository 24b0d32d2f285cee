slicecheck_add_layer(tools slicecheck-report)

configure_file(bench/workloads.jsonl ${PROJECT_BINARY_DIR}/lib/slicecheck/workloads.jsonl COPYONLY)
install(FILES bench/workloads.jsonl DESTINATION lib/slicecheck)
foreach(script imported.py importer.py model_sizes.py npy_files.py onnx_checks.py onnx_contrib.py onnx_graph.py
               onnx_models.py script.py tflite_file.py tflite_models.py tflite_run.py vendor_tables.py)
  configure_file(convert/${script} ${PROJECT_BINARY_DIR}/lib/slicecheck/convert/${script} COPYONLY)
  install(FILES convert/${script} DESTINATION lib/slicecheck/convert)
endforeach()
