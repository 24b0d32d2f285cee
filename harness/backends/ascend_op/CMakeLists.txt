# What build.py links an operator project with, and all else that it needs, in one folder beside the backends.
set(folder ${PROJECT_BINARY_DIR}/lib/slicecheck/ascend-op)
add_library(slicecheck-ascend-op STATIC describe.cpp driver.cpp operands.cpp $<TARGET_OBJECTS:slicecheck-ascend-host>)
target_link_libraries(slicecheck-ascend-op PRIVATE slicecheck-backends slicecheck-ascend-host)
set_target_properties(slicecheck-ascend-op PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder})
add_dependencies(slicecheck slicecheck-ascend-op)
install(TARGETS slicecheck-ascend-op ARCHIVE DESTINATION lib/slicecheck/ascend-op)

list(JOIN sanitizers " " link_flags)
file(CONFIGURE OUTPUT ${folder}/settings.json CONTENT
  [[{"compiler": "@CMAKE_CXX_COMPILER@", "objcopy": "@CMAKE_OBJCOPY@", "link_flags": "@link_flags@"}]])
foreach(script build.py compiler.py mapping.py project.py)
  configure_file(${script} ${folder}/${script} COPYONLY)
  install(FILES ${script} DESTINATION lib/slicecheck/ascend-op)
endforeach()
install(FILES ${folder}/settings.json DESTINATION lib/slicecheck/ascend-op)

configure_file(mapping.h ${folder}/include/mapping.h COPYONLY)
install(FILES mapping.h DESTINATION lib/slicecheck/ascend-op/include)
foreach(side host sim)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/impl/ascend/${side}/include ${folder}/include/${side} SYMBOLIC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/impl/ascend/${side}/include/ DESTINATION lib/slicecheck/ascend-op/include/${side})
endforeach()
