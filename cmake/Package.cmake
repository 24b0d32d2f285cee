# What makes an installed copy stand alone, and the archive that `cpack` makes of one.

slicecheck_use_bundle(slicecheck bin)
slicecheck_use_bundle(python-bridge lib/slicecheck/python)
if(TARGET slicecheck-property)
  slicecheck_use_bundle(slicecheck-property lib)
endif()

# The system's own libraries stay out, and so does libtorch with all that it needs.
install(CODE "set(bundle \"\${CMAKE_INSTALL_PREFIX}/${SLICECHECK_BUNDLE}\")")
install(CODE [[
  file(GET_RUNTIME_DEPENDENCIES
    EXECUTABLES "$<TARGET_FILE:slicecheck>" MODULES "$<TARGET_FILE:backend-simd>"
    POST_EXCLUDE_REGEXES "^(/usr)?/lib"
    RESOLVED_DEPENDENCIES_VAR libraries UNRESOLVED_DEPENDENCIES_VAR of_the_system CONFLICTING_DEPENDENCIES_PREFIX twice)
  foreach(library IN LISTS libraries)
    file(INSTALL "${library}" DESTINATION "${bundle}" FOLLOW_SYMLINK_CHAIN)
  endforeach()
]])

# backend.h needs DLPack's header. A folder of its own keeps it from replacing another copy in the prefix.
get_target_property(dlpack_folders dlpack::dlpack INTERFACE_INCLUDE_DIRECTORIES)
find_file(SLICECHECK_DLPACK_HEADER dlpack/dlpack.h HINTS ${dlpack_folders} REQUIRED)
install(FILES ${SLICECHECK_DLPACK_HEADER} DESTINATION include/slicecheck/bundled/dlpack)
install(FILES cmake/slicecheck-harness.cmake DESTINATION lib/cmake/slicecheck)
install(FILES LICENSE DESTINATION share/doc/slicecheck)

# The licences of what is bundled or compiled in. Conda records where it has unpacked each package.
foreach(package catch2 cli11 dlpack eigen fmt libhwy nlohmann_json rapidcheck)
  list(TRANSFORM CMAKE_PREFIX_PATH APPEND "/conda-meta/${package}-[0-9]*.json" OUTPUT_VARIABLE patterns)
  file(GLOB records ${patterns})
  foreach(record IN LISTS records)
    file(READ ${record} json)
    string(JSON unpacked ERROR_VARIABLE error GET "${json}" extracted_package_dir)
    if(EXISTS ${unpacked}/info/licenses)
      file(COPY ${unpacked}/info/licenses/ DESTINATION ${PROJECT_BINARY_DIR}/licences/${package})
    endif()
  endforeach()
endforeach()
find_file(SLICECHECK_GCC_LICENCE share/licenses/gcc-libs/RUNTIME.LIBRARY.EXCEPTION PATHS ${CMAKE_PREFIX_PATH})
if(SLICECHECK_GCC_LICENCE)
  file(COPY ${SLICECHECK_GCC_LICENCE} DESTINATION ${PROJECT_BINARY_DIR}/licences/gcc)
endif()
find_file(SLICECHECK_GPL GPL-3 PATHS /usr/share/common-licenses)
if(SLICECHECK_GPL)
  file(COPY ${SLICECHECK_GPL} DESTINATION ${PROJECT_BINARY_DIR}/licences/gcc)
endif()
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences DESTINATION share/doc/slicecheck OPTIONAL)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME slicecheck-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CHECKSUM SHA256)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
