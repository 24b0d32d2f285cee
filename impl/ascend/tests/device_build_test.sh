#!/usr/bin/env bash
# Usage: device_build_test.sh CMAKE SOURCE_FOLDER COMPILER CMAKE_OPTION...
# The stand-in package makes the language ASC of the host's compiler and the simulator's header. That tests our side of
# the build, and says nothing about what the vendor's compiler accepts.
set -euo pipefail
cmake=$1 source=$2 compiler=$3
shift 3
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/asc"
cd "$scratch/asc"

cat >compile <<EOF
#!/usr/bin/env bash
set -euo pipefail
arguments=("\${@:2}")
sed 's/<<<.*stream>>>//' "\$1" |
  '$compiler' -std=c++20 -I '$source/impl/ascend/sim/include' "\${arguments[@]/--npu-arch=dav-/-D__NPU_ARCH__=}" -x c++ -
EOF
chmod +x compile
cat >ASCConfig.cmake <<'EOF'
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
EOF
cat >CMakeDetermineASCCompiler.cmake <<'EOF'
set(CMAKE_ASC_COMPILER_ENV_VAR ASC)
set(CMAKE_ASC_COMPILER ${CMAKE_CURRENT_LIST_DIR}/compile)
file(WRITE ${CMAKE_PLATFORM_INFO_DIR}/CMakeASCCompiler.cmake
  "set(CMAKE_ASC_COMPILER ${CMAKE_ASC_COMPILER})\nset(CMAKE_ASC_SOURCE_FILE_EXTENSIONS asc)\nset(CMAKE_ASC_OUTPUT_EXTENSION .o)")
EOF
cat >CMakeASCInformation.cmake <<'EOF'
set(CMAKE_INCLUDE_FLAG_ASC -I)
set(CMAKE_ASC_COMPILE_OBJECT "<CMAKE_ASC_COMPILER> <SOURCE> <INCLUDES> <FLAGS> -c -o <OBJECT>")
set(CMAKE_ASC_CREATE_STATIC_LIBRARY "<CMAKE_AR> qc <TARGET> <OBJECTS>")
EOF
touch CMakeTestASCCompiler.cmake
cd ..

configure=("$cmake" -S "$source" -B build -DCMAKE_CXX_COMPILER="$compiler" -DSLICECHECK_TESTS=OFF -DSLICECHECK_PEERS=OFF "$@")
if "${configure[@]}" -DSLICECHECK_ASCEND_DEVICE=dav-2201 -DCMAKE_DISABLE_FIND_PACKAGE_ASC=ON 2>errors; then exit 1; fi
grep 'CANN' errors

for arch in 2201 3510; do
  "${configure[@]}" -DSLICECHECK_ASCEND_DEVICE=dav-$arch -DCMAKE_DISABLE_FIND_PACKAGE_ASC=OFF -DASC_DIR="$scratch/asc"
  "$cmake" --build build --target slicecheck-ascend-device
  for symbol in launch_slice launch_fill dav_$arch; do grep -q "$symbol" build/impl/ascend/device/libslicecheck-ascend-device.a; done
done
