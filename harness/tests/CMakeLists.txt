add_library(planted MODULE planted.cpp)
target_link_libraries(planted PRIVATE slicecheck-interface slicecheck-impl)
add_library(example MODULE ../examples/onnx_slice.c)
target_link_libraries(example PRIVATE slicecheck-interface)
set_target_properties(planted example PROPERTIES PREFIX "")

slicecheck_add_tests(harness-tests
  SOURCES agreement_test.cpp case_file_test.cpp cli_test.cpp corpus_test.cpp faults_test.cpp generator_test.cpp
          laws_test.cpp program.cpp
  LIBRARIES slicecheck-harness slicecheck-impl)
add_dependencies(harness-tests slicecheck planted example)
target_compile_definitions(harness-tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" HAVE_PEERS=$<BOOL:${SLICECHECK_PEERS}>)

if(NOT SLICECHECK_SANITIZE)
  add_test(NAME "an installed copy runs without the build tree"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR})
  add_test(NAME "a fresh clone builds itself and runs from another folder"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fresh_clone_test.sh ${PROJECT_SOURCE_DIR})
  set_tests_properties("a fresh clone builds itself and runs from another folder" PROPERTIES LABELS slow TIMEOUT 1800)
endif()
