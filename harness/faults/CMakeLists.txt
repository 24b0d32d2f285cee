add_library(planted-faults MODULE contiguous.cpp copy.cpp fault.cpp fill.cpp fill_value.cpp plan.cpp plugin.cpp registers.cpp row.cpp rules.cpp)
target_link_libraries(planted-faults PRIVATE slicecheck-interface slicecheck-impl)
set_target_properties(planted-faults PROPERTIES PREFIX "")

# The benchmark as a test. Its seed and case counts are fixed, and it fails below 58 in 60 found, 80% as one finding a
# signature, or 90% as a small case.
if(NOT SLICECHECK_SANITIZE)
  set(benchmark ${SLICECHECK_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/benchmark.py --program $<TARGET_FILE:slicecheck> --untimed --seed 1)
  set(batch --cases 30000 plugin:$<TARGET_FILE:planted-faults> ${CMAKE_CURRENT_SOURCE_DIR}/planted.jsonl)
  add_test(NAME "four kinds of planted fault are found, each as a small case"
    COMMAND ${benchmark} ${batch} --only bits --only vector-tail --only core-remainder --only view)
  set_tests_properties("four kinds of planted fault are found, each as a small case" PROPERTIES
    ENVIRONMENT SLOW_CALLS=1 TIMEOUT 600 LABELS benchmark)
  add_test(NAME "all planted faults are found, each as a small case" COMMAND ${benchmark} ${batch})
  set_tests_properties("all planted faults are found, each as a small case" PROPERTIES
    ENVIRONMENT SLOW_CALLS=1 TIMEOUT 1200 LABELS slow)
  add_test(NAME "so are those of the second batch, in Python"
    COMMAND ${benchmark} --cases 60000 py:${CMAKE_CURRENT_SOURCE_DIR}/second/backend.py ${CMAKE_CURRENT_SOURCE_DIR}/second/planted.jsonl)
  set_tests_properties("so are those of the second batch, in Python" PROPERTIES TIMEOUT 1800 LABELS slow)
  add_test(NAME "and those of assignments, gradients and chains"
    COMMAND ${benchmark} --cases 20000 py:${CMAKE_CURRENT_SOURCE_DIR}/third/backend.py ${CMAKE_CURRENT_SOURCE_DIR}/third/planted.jsonl)
  set_tests_properties("and those of assignments, gradients and chains" PROPERTIES TIMEOUT 1800 LABELS slow)
endif()

# The fourth batch is built by hand, with and without instrumentation. This target gives the linter its flags.
file(GLOB fourth CONFIGURE_DEPENDS fourth/*.c)
add_library(planted-fourth OBJECT EXCLUDE_FROM_ALL ${fourth})
target_link_libraries(planted-fourth PRIVATE slicecheck-interface)
