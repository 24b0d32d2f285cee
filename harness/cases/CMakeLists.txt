target_sources(slicecheck-worker PRIVATE from_json.cpp index_text.cpp json_field.cpp names.cpp to_json.cpp)
target_sources(slicecheck-harness PRIVATE json_file.cpp reader.cpp text.cpp)
