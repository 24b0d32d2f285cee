# Compiler settings and the layout of the build tree.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# An installed program has copies of its small shared libraries here, and finds the others where the build did.
set(SLICECHECK_BUNDLE lib/slicecheck/bundled)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)

if(SLICECHECK_SANITIZE)
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
  add_compile_options(-O1 -g1 ${sanitizers} -D_GLIBCXX_ASSERTIONS)
  add_link_options(${sanitizers})
elseif(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2 -DNDEBUG)
endif()
