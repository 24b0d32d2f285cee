# The driver for aarch64. ../neon_test.sh configures this with a cross compiler, `highway_library`, and the host
# build's `harness_sources` and `header_folders`.
cmake_minimum_required(VERSION 3.25)
project(slicecheck-aarch64 VERSION 0 LANGUAGES CXX)

cmake_path(SET checkout NORMALIZE ${PROJECT_SOURCE_DIR}/../../../..)
include(${checkout}/cmake/Settings.cmake)
include(${checkout}/cmake/Targets.cmake)

add_library(dlpack::dlpack INTERFACE IMPORTED)
add_library(hwy::hwy SHARED IMPORTED)
set_target_properties(hwy::hwy PROPERTIES IMPORTED_LOCATION ${highway_library})
include_directories(SYSTEM ${header_folders})

add_subdirectory(${checkout}/reference reference EXCLUDE_FROM_ALL)
add_subdirectory(${checkout}/impl impl EXCLUDE_FROM_ALL)

add_executable(targets-driver ${harness_sources})
slicecheck_expose_folder(targets-driver harness PRIVATE)
target_include_directories(targets-driver PRIVATE ${checkout}/harness/include)
target_compile_definitions(targets-driver PRIVATE FMT_HEADER_ONLY)
target_link_libraries(targets-driver PRIVATE slicecheck-reference slicecheck-impl)

# Compiling takes longer than running, so all but the kernel library are built for a quick build.
foreach(target slicecheck-reference targets-driver)
  target_compile_options(${target} PRIVATE -Og)
  target_precompile_headers(${target} PRIVATE
    <algorithm> <array> <bitset> <cmath> <functional> <numeric> <optional> <ranges> <span> <string> <vector>)
endforeach()
