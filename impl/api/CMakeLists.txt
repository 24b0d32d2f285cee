# The public calls, and the installed package around them.
target_sources(slicecheck-impl PRIVATE assign.cpp fill.cpp index.cpp slice.cpp)

add_library(slicecheck::kernels ALIAS slicecheck-impl)
set_target_properties(slicecheck-impl PROPERTIES EXPORT_NAME kernels OUTPUT_NAME slicecheck-kernels)
# A C program gets the C++ runtime that a C++ linker would add.
set(cxx_runtime ${CMAKE_CXX_IMPLICIT_LINK_LIBRARIES})
list(REMOVE_ITEM cxx_runtime ${CMAKE_C_IMPLICIT_LINK_LIBRARIES})
foreach(library IN LISTS cxx_runtime)
  target_link_libraries(slicecheck-impl INTERFACE $<INSTALL_INTERFACE:$<$<LINK_LANGUAGE:C>:${library}>>)
endforeach()

set(package_folder lib/cmake/slicecheck)
install(TARGETS slicecheck-impl EXPORT slicecheck ARCHIVE DESTINATION lib COMPONENT kernels INCLUDES DESTINATION include)
install(DIRECTORY ../include/ DESTINATION include COMPONENT kernels)
install(EXPORT slicecheck NAMESPACE slicecheck:: FILE slicecheck-targets.cmake DESTINATION ${package_folder} COMPONENT kernels)

include(CMakePackageConfigHelpers)
configure_file(slicecheck-config.cmake.in slicecheck-config.cmake @ONLY)
write_basic_package_version_file(slicecheck-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/slicecheck-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/slicecheck-config-version.cmake
  DESTINATION ${package_folder} COMPONENT kernels)

if(SLICECHECK_TESTS)
  add_subdirectory(tests)
endif()
