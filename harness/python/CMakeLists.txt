# The Python package, in the folder where every Python backend can import it.
file(GLOB files RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS slicecheck/*.py slicecheck/py.typed)
set(folder ${PROJECT_BINARY_DIR}/lib/slicecheck/python)
file(GLOB copies RELATIVE ${folder} ${folder}/slicecheck/*.py)
foreach(copy IN LISTS copies)
  if(NOT copy IN_LIST files)
    file(REMOVE ${folder}/${copy})
  endif()
endforeach()
foreach(file IN LISTS files)
  configure_file(${file} ${folder}/${file} COPYONLY)
endforeach()
install(FILES ${files} DESTINATION lib/slicecheck/python/slicecheck)

# The interpreter for a machine whose python3 has no NumPy. It is not compiled in, so that a wheel can leave it out.
file(CONFIGURE OUTPUT ${folder}/interpreter.txt CONTENT "${SLICECHECK_PYTHON}\n")
install(FILES ${folder}/interpreter.txt DESTINATION lib/slicecheck/python)
