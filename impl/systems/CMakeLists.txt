# Interfaces in the shape of other systems' own.
target_sources(slicecheck-impl PRIVATE
  acl.cpp cann_fill.cpp cann_slice.cpp cldnn_descriptor.cpp cldnn_network.cpp infinitensor.cpp operands.cpp)

if(SLICECHECK_TESTS)
  slicecheck_add_tests(systems-tests
    SOURCES tests/acl_test.cpp tests/allocations.cpp tests/cann_fill_test.cpp tests/cann_slice_test.cpp
            tests/cldnn_from_c.c tests/cldnn_test.cpp tests/infinitensor_test.cpp
    LIBRARIES slicecheck-impl Threads::Threads)

  # Each example prints a line, and CTest holds it to the one after "Prints" in the example's first comment.
  foreach(name acl cann_fill cann_slice cldnn infinitensor)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/../examples/${name}.cpp)
    add_executable(example-${name} ${source})
    target_link_libraries(example-${name} PRIVATE slicecheck-impl Threads::Threads)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(STRINGS ${source} line REGEX "^// Prints: " LIMIT_COUNT 1)
    string(SUBSTRING "${line}" 11 -1 line)
    string(REGEX REPLACE "[][().]" "\\\\\\0" line "${line}")
    add_test(NAME "the example ${name}.cpp prints what it says" COMMAND example-${name})
    set_tests_properties("the example ${name}.cpp prints what it says" PROPERTIES PASS_REGULAR_EXPRESSION "^${line}\n$")
  endforeach()
endif()
