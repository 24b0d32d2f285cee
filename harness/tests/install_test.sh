#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" --install "$2" --prefix "$scratch/prefix"
cd "$scratch"

test -f prefix/include/slicecheck/backend.h
prefix/bin/slicecheck fuzz --cases 2000 --seed 1 --backend reference --backend simd

# It uses its own copy of a backend, and without that says so.
rm prefix/lib/slicecheck/backend-simd.so
status=0
prefix/bin/slicecheck fuzz --cases 10 --backend simd || status=$?
test "$status" = 3
