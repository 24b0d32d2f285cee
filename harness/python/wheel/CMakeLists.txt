# The wheel: the Python package, with an installed copy of the program inside it. scikit-build-core configures this.
cmake_minimum_required(VERSION 3.25)
project(slicecheck-wheel LANGUAGES NONE)

set(SLICECHECK_BUILD "" CACHE PATH "A finished build to take the program from; without one, it is built here")
cmake_path(SET checkout NORMALIZE "${CMAKE_CURRENT_SOURCE_DIR}/../../..")

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  message(FATAL_ERROR "slicecheck needs Linux")
endif()

set(build "${SLICECHECK_BUILD}")
if(NOT build)
  set(build "${PROJECT_BINARY_DIR}/program")
  set(tools "${PROJECT_BINARY_DIR}/tools")
  if(tools MATCHES " ")
    message(FATAL_ERROR "The pinned compiler does not work in ${tools}; set TMPDIR to a folder without spaces")
  endif()
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND "${Python_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/fetch_tools.py"
    "${checkout}/environment.yml" "${tools}" "${PROJECT_BINARY_DIR}/downloads")
  # Flags meant for another compiler must not reach the pinned one.
  set(cmake "${CMAKE_COMMAND}" -E env --unset=CFLAGS --unset=CXXFLAGS --unset=CPPFLAGS --unset=LDFLAGS
    --unset=CMAKE_BUILD_TYPE --unset=CMAKE_PREFIX_PATH "PATH=${tools}/bin:$ENV{PATH}" "${tools}/bin/cmake")
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${cmake} -S "${checkout}" -B "${build}" -G Ninja
    "-DCMAKE_PREFIX_PATH=${tools}" "-DCMAKE_C_COMPILER=${tools}/bin/gcc" "-DCMAKE_CXX_COMPILER=${tools}/bin/g++"
    "-DCMAKE_CXX_FLAGS=\"-ffile-prefix-map=${checkout}=\" \"-ffile-prefix-map=${PROJECT_BINARY_DIR}/=\""
    -DSLICECHECK_TESTS=OFF -DSLICECHECK_PEERS=OFF -DSLICECHECK_CUDA=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Catch2=ON)
  add_custom_target(program ALL COMMAND ${cmake} --build "${build}" --target slicecheck USES_TERMINAL VERBATIM)
elseif(NOT EXISTS "${build}/bin/slicecheck")
  message(FATAL_ERROR "SLICECHECK_BUILD: ${build} has no bin/slicecheck")
endif()

load_cache("${build}" READ_WITH_PREFIX built_ CMAKE_COMMAND CMAKE_STRIP)
configure_file(pack.cmake.in pack.cmake @ONLY)
install(SCRIPT "${PROJECT_BINARY_DIR}/pack.cmake")
