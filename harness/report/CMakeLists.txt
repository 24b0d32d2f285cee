target_sources(slicecheck-harness PRIVATE
  bench_chart.cpp bench_report.cpp coverage.cpp files.cpp finding_text.cpp json_report.cpp model_report.cpp
  text_report.cpp write_report.cpp)
target_sources(slicecheck-harness PRIVATE
  corpus_files.cpp html_grid.cpp html_report.cpp junit_report.cpp markdown_report.cpp markup.cpp overview.cpp version.cpp)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS html_report.css)
file(READ html_report.css style)
set(libraries "fmt ${fmt_VERSION}" "nlohmann_json ${nlohmann_json_VERSION}" "CLI11 ${CLI11_VERSION}" "Highway ${hwy_VERSION}")
if(SLICECHECK_PEERS)
  get_directory_property(eigen DIRECTORY ../backends DEFINITION Eigen3_VERSION)
  get_directory_property(torch DIRECTORY ../backends DEFINITION Torch_VERSION)
  list(APPEND libraries "Eigen ${eigen}" "libtorch ${torch}")
endif()
list(JOIN libraries "\n  " libraries)
configure_file(built_in.h.in generated/built_in.h @ONLY)
set_source_files_properties(html_report.cpp version.cpp TARGET_DIRECTORY slicecheck-harness
  PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
