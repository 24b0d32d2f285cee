# The harness's part of find_package(slicecheck): its targets, and slicecheck_add_test().

set(slicecheck_harness_FOUND TRUE)
if(NOT TARGET slicecheck::slicecheck)
  get_filename_component(_slicecheck_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
  add_executable(slicecheck::slicecheck IMPORTED)
  set_target_properties(slicecheck::slicecheck PROPERTIES IMPORTED_LOCATION "${_slicecheck_prefix}/bin/slicecheck")
  add_library(slicecheck::plugin INTERFACE IMPORTED)
  set_target_properties(slicecheck::plugin PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${_slicecheck_prefix}/include;${_slicecheck_prefix}/include/slicecheck/bundled")
  add_library(slicecheck::ascend-sim STATIC IMPORTED)
  set_target_properties(slicecheck::ascend-sim PROPERTIES
    IMPORTED_LOCATION "${_slicecheck_prefix}/lib/libslicecheck-ascend-sim.a"
    INTERFACE_INCLUDE_DIRECTORIES "${_slicecheck_prefix}/include/slicecheck/ascend-sim"
    INTERFACE_COMPILE_FEATURES cxx_std_20 INTERFACE_LINK_LIBRARIES slicecheck::plugin)
  if(EXISTS "${_slicecheck_prefix}/lib/libslicecheck-property.so")
    # The user's compiler may come with an older libstdc++ than the library needs.
    file(GLOB _slicecheck_runtime "${_slicecheck_prefix}/lib/slicecheck/bundled/libstdc++.so.6")
    add_library(slicecheck::property SHARED IMPORTED)
    set_target_properties(slicecheck::property PROPERTIES
      IMPORTED_LOCATION "${_slicecheck_prefix}/lib/libslicecheck-property.so"
      INTERFACE_COMPILE_FEATURES cxx_std_20 INTERFACE_LINK_LIBRARIES "slicecheck::plugin;${_slicecheck_runtime}")
  endif()
endif()

# slicecheck_add_test(NAME name BACKEND target-or-file [BASELINE file] [CASES n] [SEED n] [ARGS argument...])
function(slicecheck_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME;BACKEND;BASELINE;CASES;SEED" "ARGS")
  list(REMOVE_ITEM arg_KEYWORDS_MISSING_VALUES ARGS)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "slicecheck_add_test: unknown arguments: ${arg_UNPARSED_ARGUMENTS}. Options for fuzz go after ARGS.")
  elseif(arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "slicecheck_add_test: no value after ${arg_KEYWORDS_MISSING_VALUES}.")
  elseif(NOT DEFINED arg_NAME OR NOT DEFINED arg_BACKEND)
    message(FATAL_ERROR "slicecheck_add_test: NAME and BACKEND are needed.")
  endif()

  # Baselines and reports know a backend by its name as typed, so that has no path of this machine in it.
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  if(TARGET "${arg_BACKEND}")
    get_target_property(type "${arg_BACKEND}" TYPE)
    if(NOT type MATCHES "^(MODULE|SHARED|UNKNOWN)_LIBRARY$")
      message(FATAL_ERROR "slicecheck_add_test: ${arg_BACKEND} must be a MODULE or SHARED library, and is a ${type}.")
    endif()
    set(backend "plugin:$<TARGET_FILE_NAME:${arg_BACKEND}>")
    set(folder "$<TARGET_FILE_DIR:${arg_BACKEND}>")
  elseif(arg_BACKEND MATCHES "^(py|plugin):" OR NOT arg_BACKEND MATCHES "\\.(py|so(\\.[0-9]+)*)$")
    set(backend "${arg_BACKEND}")
  else()
    get_filename_component(file "${arg_BACKEND}" ABSOLUTE)
    get_filename_component(folder "${file}" DIRECTORY)
    get_filename_component(name "${file}" NAME)
    if(name MATCHES "\\.py$")
      set(backend "py:${name}")
    else()
      set(backend "plugin:${name}")
    endif()
  endif()

  # A gate gives the same answer until the kernel changes, so by default the seed and the count are fixed.
  set(options "")
  if(DEFINED arg_CASES)
    list(APPEND options --cases "${arg_CASES}")
  elseif(NOT ";${arg_ARGS};" MATCHES ";--(time|cases)[;=]")
    list(APPEND options --cases 100000)
  endif()
  if(DEFINED arg_SEED)
    list(APPEND options --seed "${arg_SEED}")
  elseif(NOT ";${arg_ARGS};" MATCHES ";--seed[;=]")
    list(APPEND options --seed 1)
  endif()
  if(DEFINED arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
    list(APPEND options --baseline "${baseline}")
  endif()
  add_test(NAME "${arg_NAME}" COMMAND slicecheck::slicecheck fuzz --backend "${backend}" ${options} ${arg_ARGS}
    WORKING_DIRECTORY "${folder}")
  set_tests_properties("${arg_NAME}" PROPERTIES LABELS slicecheck)
endfunction()
