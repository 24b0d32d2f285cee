# The same kernel sources, for the vendor's compiler. This has never met that compiler, only the tests' stand-in for it.
if(NOT SLICECHECK_ASCEND_DEVICE MATCHES "^dav-(2201|3510)$")
  message(FATAL_ERROR "SLICECHECK_ASCEND_DEVICE is dav-2201 for Atlas A2 and A3, or dav-3510 for Ascend 950")
endif()
find_package(ASC QUIET)
if(NOT ASC_FOUND)
  message(FATAL_ERROR "SLICECHECK_ASCEND_DEVICE needs the ASC package of Huawei's CANN toolkit. Source its set_env.sh first.")
endif()
enable_language(ASC)

add_library(slicecheck-ascend-device STATIC launch.asc)
target_link_libraries(slicecheck-ascend-device PUBLIC slicecheck-ascend-tiling)
target_compile_options(slicecheck-ascend-device PRIVATE $<$<COMPILE_LANGUAGE:ASC>:--npu-arch=${SLICECHECK_ASCEND_DEVICE}>)
