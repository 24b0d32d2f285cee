# What build.py links an operator project with, and all else that it needs, in one folder beside the backends.
set(folder ${PROJECT_BINARY_DIR}/lib/slicecheck/ascend-op)
add_library(slicecheck-ascend-op STATIC describe.cpp driver.cpp operands.cpp untraced.cpp $<TARGET_OBJECTS:slicecheck-ascend-host>)
target_link_libraries(slicecheck-ascend-op PRIVATE slicecheck-backends slicecheck-ascend-host)
set_target_properties(slicecheck-ascend-op PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${folder})
add_dependencies(slicecheck slicecheck-ascend-op)
install(TARGETS slicecheck-ascend-op ARCHIVE DESTINATION lib/slicecheck/ascend-op)

list(JOIN sanitizers " " link_flags)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.so.6
  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
file(CONFIGURE OUTPUT ${folder}/settings.json CONTENT
  [[{"compiler": "@CMAKE_CXX_COMPILER@", "objcopy": "@CMAKE_OBJCOPY@", "runtime": "@runtime@", "link_flags": "@link_flags@"}]])
foreach(script build.py compiler.py mapping.py project.py)
  configure_file(${script} ${folder}/${script} COPYONLY)
  install(FILES ${script} DESTINATION lib/slicecheck/ascend-op)
endforeach()
install(FILES ${folder}/settings.json DESTINATION lib/slicecheck/ascend-op)

configure_file(mapping.h ${folder}/include/mapping.h COPYONLY)
install(FILES mapping.h DESTINATION lib/slicecheck/ascend-op/include)
function(offer_headers name source)
  file(CREATE_LINK ${source} ${folder}/include/${name} SYMBOLIC)
  install(DIRECTORY ${source}/ DESTINATION lib/slicecheck/ascend-op/include/${name})
endfunction()
offer_headers(sim ${PROJECT_SOURCE_DIR}/impl/ascend/sim/include)
offer_headers(host ${PROJECT_SOURCE_DIR}/impl/ascend/host/include)
offer_headers(toolkit ${PROJECT_BINARY_DIR}/impl/ascend/host/toolkit)
