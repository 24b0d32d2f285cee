#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER COMPILER
set -euo pipefail
examples=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../examples
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" --install "$2" --prefix "$scratch/prefix"
cd "$scratch"

test -f prefix/include/slicecheck/backend.h
prefix/bin/slicecheck fuzz --cases 2000 --seed 1 --backend reference --backend simd --backend numpy
test -f prefix/lib/libslicecheck-property.so

# The simulator's headers and library are enough to build a plug-in.
"$3" -std=c++20 -shared -fPIC -D__NPU_ARCH__=3510 -I prefix/include -I prefix/include/slicecheck/ascend-sim \
  "$examples/crop_plugin.cpp" prefix/lib/libslicecheck-ascend-sim.a -o crop.so
prefix/bin/slicecheck fuzz --cases 2000 --seed 1 --backend ascend-sim --backend plugin:crop.so

# It uses its own copy of a backend, and without that says so.
rm prefix/lib/slicecheck/backend-simd.so
status=0
prefix/bin/slicecheck fuzz --cases 10 --backend simd || status=$?
test "$status" = 3
