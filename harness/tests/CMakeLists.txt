add_library(planted MODULE planted.cpp)
target_link_libraries(planted PRIVATE slicecheck-interface slicecheck-impl)
add_library(example MODULE ../examples/onnx_slice.c)
target_link_libraries(example PRIVATE slicecheck-interface)
add_library(planted-ascend MODULE planted_ascend.cpp)
add_library(example-ascend MODULE ../examples/crop_plugin.cpp)
foreach(plugin planted-ascend example-ascend)
  target_link_libraries(${plugin} PRIVATE slicecheck-interface slicecheck-ascend-sim)
  target_compile_definitions(${plugin} PRIVATE __NPU_ARCH__=2201)
endforeach()
set_target_properties(planted example planted-ascend example-ascend PROPERTIES PREFIX "")

slicecheck_add_tests(harness-tests
  SOURCES agreement_test.cpp aimed_test.cpp ascend_test.cpp bench_test.cpp cann_test.cpp case_file_test.cpp cli_test.cpp corpus_test.cpp
          faults_test.cpp generator_test.cpp laws_test.cpp operations_test.cpp program.cpp sets_test.cpp
  LIBRARIES slicecheck-harness slicecheck-impl slicecheck-ascend-sim)
add_dependencies(harness-tests slicecheck planted planted-faults example planted-ascend nnopbase opapi_math)
target_compile_definitions(harness-tests PRIVATE
  SOURCE_DIR="${PROJECT_SOURCE_DIR}" BUILD_DIR="${PROJECT_BINARY_DIR}" HAVE_PEERS=$<BOOL:${SLICECHECK_PEERS}>)

slicecheck_add_tests(library-tests SOURCES library_test.cpp LIBRARIES slicecheck-worker slicecheck::kernels)
slicecheck_add_tests(property-tests SOURCES property_test.cpp ../examples/property_test.cpp LIBRARIES slicecheck-property)

foreach(folder cann cuda files gate package reports runtimes targets tools)
  add_subdirectory(${folder})
endforeach()

# An interpreter cannot load a library that was built with the sanitizers.
if(NOT SLICECHECK_SANITIZE)
  target_sources(harness-tests PRIVATE python_test.cpp)
  target_compile_definitions(harness-tests PRIVATE PINNED_PYTHON="${SLICECHECK_PYTHON}")
  add_test(NAME "an installed copy runs without the build tree"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install_test.sh ${CMAKE_COMMAND} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
  add_test(NAME "a fresh clone builds itself and runs from another folder"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/fresh_clone_test.sh ${PROJECT_SOURCE_DIR})
  set_tests_properties("a fresh clone builds itself and runs from another folder" PROPERTIES LABELS slow TIMEOUT 1800)
endif()
slicecheck_compile_by_folder(harness-tests)
# The pages' commands are for the launcher's own build.
if(PROJECT_BINARY_DIR STREQUAL "${PROJECT_SOURCE_DIR}/build/release")
  add_test(NAME "the page on checking an Ascend C kernel works as it is written"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ascend_page_test.sh ${PROJECT_SOURCE_DIR})
  add_test(NAME "the README's everyday commands work as they are written"
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/page_test.sh ${PROJECT_SOURCE_DIR} README.md "## Everyday use")
  cmake_path(GET SLICECHECK_PYTHON PARENT_PATH python_folder)
  foreach(page commands formats kernels search your-kernel)
    set(name "the commands of docs/${page}.md work as they are written")
    add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/page_test.sh ${PROJECT_SOURCE_DIR} docs/${page}.md)
    set_tests_properties(${name} PROPERTIES ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${python_folder})
  endforeach()
endif()
