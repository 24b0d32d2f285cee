set(folder ${PROJECT_BINARY_DIR}/lib/slicecheck/python)
foreach(script adapter.py numpy_backend.py slicecheck_loading.py slicecheck_script.py)
  configure_file(${script} ${folder}/${script} COPYONLY)
  install(FILES ${script} DESTINATION lib/slicecheck/python)
endforeach()

file(GLOB runtime_files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS
  runtimes/*.py runtimes/*.sh runtimes/*.yml runtimes/requirements/*.txt)
file(REMOVE_RECURSE ${folder}/runtimes)
foreach(file ${runtime_files})
  configure_file(${file} ${folder}/${file} COPYONLY)
endforeach()
configure_file(${PROJECT_SOURCE_DIR}/cmake/setup.sh ${folder}/runtimes/setup.sh COPYONLY)
install(DIRECTORY ${folder}/runtimes DESTINATION lib/slicecheck/python PATTERN __pycache__ EXCLUDE)
