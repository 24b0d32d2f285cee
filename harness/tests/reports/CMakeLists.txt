target_sources(harness-tests PRIVATE forms_test.cpp grid_test.cpp safety_test.cpp)
set_source_files_properties(forms_test.cpp TARGET_DIRECTORY harness-tests
  PROPERTIES COMPILE_DEFINITIONS PINNED_PYTHON="${SLICECHECK_PYTHON}")
