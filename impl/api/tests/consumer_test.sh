#!/usr/bin/env bash
# Usage: consumer_test.sh CMAKE GENERATOR MAKE_PROGRAM CC CXX (BUILD_FOLDER | HWY_DIR DLPACK_DIR)
# Installs the library, from that build or from a new one without the harness, and builds the manual's examples on it.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../../..")
cmake=$1 generator=$2
unset CMAKE_PREFIX_PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
options=(-DCMAKE_MAKE_PROGRAM="$3" -DCMAKE_C_COMPILER="$4" -DCMAKE_CXX_COMPILER="$5"
  -DCMAKE_PROJECT_INCLUDE="$scratch/search_nowhere.cmake")
# CMake may search nowhere by itself, so a package is found only if the command or our own package says where it is.
printf 'set(CMAKE_FIND_USE_%s OFF)\n' CMAKE_SYSTEM_PATH SYSTEM_ENVIRONMENT_PATH PACKAGE_REGISTRY >search_nowhere.cmake

# Builds the sources in $1 into the folder $2. Further arguments go to CMake.
build() {
  "$cmake" -S "$1" -B "$2" -G "$generator" "${options[@]}" "${@:3}"
  "$cmake" --build "$2"
}

# The page's code blocks of the language $1.
block() { awk -v fence='```'"$1" '/^```/ { inside = $0 == fence; next } inside' "$root/docs/kernels.md"; }

if (($# == 6)); then
  "$cmake" --install "$6" --component kernels --prefix first
else
  build "$root" alone -DSLICECHECK_HARNESS=OFF -Dhwy_DIR="$6" -Ddlpack_DIR="$7"
  "$cmake" --install alone --prefix first
  rm -r alone
fi
mv first "a prefix"

mkdir cpp c
block cmake >cpp/CMakeLists.txt
block cpp >cpp/example.cpp
cp "$here/c_consumer/CMakeLists.txt" c
block c >c/example.c
strict="-Wall -Wextra -Wpedantic -Wconversion -Werror"
for project in cpp c; do
  build $project $project/build -DCMAKE_PREFIX_PATH="$scratch/a prefix" -DCMAKE_C_FLAGS="$strict" \
    -DCMAKE_CXX_FLAGS="$strict" -DCMAKE_NO_SYSTEM_FROM_IMPORTED=ON
done

for program in cpp/build/example c/build/example c/build/host; do
  "$program" | diff <(block text) -
  ldd "$program" | awk '{ print $1 }' >needed
  grep -q libhwy.so needed
  if grep -E 'torch|c10|hwy_contrib' needed; then exit 1; fi
done
# Two shared libraries may each hold their own version.
nm --dynamic --defined-only c/build/libplugin.so >exported
grep -q main exported
if grep -E 'sck_|slicecheck' exported; then exit 1; fi
