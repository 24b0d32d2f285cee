# An interpreter cannot load a library that was built with the sanitizers.
if(SLICECHECK_SANITIZE)
  return()
endif()

set(name "the Python package checks functions, and parses an index")
add_test(NAME ${name} COMMAND ${SLICECHECK_PYTHON} -B -m unittest check_test index_test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT PYTHONPATH=${PROJECT_BINARY_DIR}/lib/slicecheck/python)

# Only a build from the pinned environment bundles every library, and knows their licences.
if(NOT EXISTS "${CMAKE_PREFIX_PATH}/conda-meta")
  return()
endif()

set(name "a wheel of this build works alone, with pytest and Hypothesis")
add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/wheel_test.sh ${SLICECHECK_PYTHON} ${PROJECT_BINARY_DIR})
set_tests_properties(${name} PROPERTIES LABELS rebuilds TIMEOUT 900
  ENVIRONMENT "CMAKE_EXECUTABLE=${CMAKE_COMMAND};CMAKE_GENERATOR=${CMAKE_GENERATOR}"
  ENVIRONMENT_MODIFICATION "PATH=path_list_append:$<PATH:GET_PARENT_PATH,${CMAKE_MAKE_PROGRAM}>")

set(name "pip builds and installs a git URL without conda")
add_test(NAME ${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/git_url_test.sh ${SLICECHECK_PYTHON} ${PROJECT_SOURCE_DIR})
set_tests_properties(${name} PROPERTIES LABELS slow TIMEOUT 2400)
