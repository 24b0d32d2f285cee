# Makes headers under this folder of the checkout, and no others, visible to the target and to what links it. So impl/
# cannot include reference/, nor a layer of the harness a later one: they would not compile.
function(slicecheck_expose_folder target folder)
  string(REPLACE / - name ${folder})
  set(root ${PROJECT_BINARY_DIR}/include/${name})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH checkout)
  file(CREATE_LINK ${checkout}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} ${ARGN} $<BUILD_INTERFACE:${root}>)
endfunction()

# For code that runs once a case. It gains a few percent from more inlining, and as much from clearing its structs
# without `rep stos`, which is slow to start.
function(slicecheck_optimise_more target)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND NOT SLICECHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -O3)
    if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
      target_compile_options(${target} PRIVATE -mmemset-strategy=vector_loop:1024:noalign,libcall:-1:noalign)
    endif()
  endif()
endfunction()

# The current folder of the harness as a library, which sees itself and what it links.
function(slicecheck_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "_bridge.cpp$")
  add_library(slicecheck-${name} STATIC ${sources})
  slicecheck_expose_folder(slicecheck-${name} harness/${name} PUBLIC)
  target_link_libraries(slicecheck-${name} PUBLIC ${ARGN})
  slicecheck_compile_by_folder(slicecheck-${name})
endfunction()

# Has a target that is installed into this folder look first among the libraries that Package.cmake bundles. It is linked
# so from the start: to change the path later, CMake would pad it with empty entries, which mean the working folder.
function(slicecheck_use_bundle target folder)
  file(RELATIVE_PATH bundle /${folder} /${SLICECHECK_BUNDLE})
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "$ORIGIN/${bundle}" BUILD_WITH_INSTALL_RPATH ON)
endfunction()

# A built-in backend, at the place where the program looks for it: lib/slicecheck beside its bin.
function(slicecheck_add_backend name)
  add_library(backend-${name} MODULE ${name}.cpp)
  set_target_properties(backend-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/slicecheck)
  target_link_libraries(backend-${name} PRIVATE slicecheck-backends ${ARGN})
  add_dependencies(slicecheck backend-${name})
  install(TARGETS backend-${name} LIBRARY DESTINATION lib/slicecheck)
  slicecheck_use_bundle(backend-${name} lib/slicecheck)
endfunction()

# Compiles the target's sources of each folder as one file, which takes less than half as long: most of the time goes into
# the same templates. So a name that is private to a file must still be unique in its folder.
function(slicecheck_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD "${SLICECHECK_UNITY}" UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# A Catch2 program, each of whose test cases is a CTest test. Those tagged [slow] get the label "slow".
function(slicecheck_add_tests target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${target} ${arg_SOURCES})
  target_link_libraries(${target} PRIVATE Catch2::Catch2WithMain rapidcheck ${arg_LIBRARIES})
  if(NOT SLICECHECK_SANITIZE)
    target_compile_options(${target} PRIVATE -O1)
  endif()
  set(properties ENVIRONMENT "RC_PARAMS=seed=1 max_success=3000")
  catch_discover_tests(${target} EXTRA_ARGS --rng-seed 1 TEST_SPEC "~[slow]" PROPERTIES ${properties} TIMEOUT 300)
  catch_discover_tests(${target} EXTRA_ARGS --rng-seed 1 TEST_SPEC "[slow]" PROPERTIES ${properties} TIMEOUT 1200 LABELS slow)
endfunction()
