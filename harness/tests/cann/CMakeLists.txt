# The stand-in, under the vendor's three file names. The libraries find each other only through LD_LIBRARY_PATH.
set(CMAKE_CXX_VISIBILITY_PRESET default)
set(CMAKE_SKIP_BUILD_RPATH ON)

add_library(acl_rt SHARED runtime.cpp)
slicecheck_expose_folder(acl_rt harness PUBLIC)
target_link_libraries(acl_rt PUBLIC slicecheck-reference)
add_library(nnopbase SHARED handles.cpp)
add_library(opapi_math SHARED operators.cpp)
target_link_libraries(nnopbase PRIVATE acl_rt)
target_link_libraries(opapi_math PRIVATE acl_rt)
