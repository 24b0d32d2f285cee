target_sources(slicecheck-harness PRIVATE
  bench_chart.cpp bench_report.cpp coverage.cpp files.cpp finding_text.cpp json_report.cpp model_report.cpp
  text_report.cpp write_report.cpp)
