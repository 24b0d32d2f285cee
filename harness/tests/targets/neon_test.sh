#!/usr/bin/env bash
# Usage: neon_test.sh CMAKE GENERATOR, in the build folder that holds inputs.cmake.
# Cross-compiles the driver and runs it under qemu. Without the tools it is skipped, unless CI is set.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../../..")
# shellcheck source=cmake/setup.sh
source "$root/cmake/setup.sh"

tools=$(environment_prefix "$root/.ci/aarch64-tools.yml")
libraries=$(environment_prefix "$root/.ci/aarch64-libraries.yml")
if [[ ! -e $tools/.complete || ! -e $libraries/.complete ]]; then
  why="the NEON test needs a cross compiler and qemu, which .ci/install-aarch64 installs (1.1 GB)"
  [[ -z ${CI:-} ]] || fail "$why"
  echo "Skipped: $why"
  exit 77
fi

# CMake keeps a folder's first compiler, so other tools get another folder.
folder=aarch64-${tools##*-}
env -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u CMAKE_BUILD_TYPE "$1" -S "$here/aarch64" -B "$folder" -G "$2" -C inputs.cmake \
  -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 \
  -DCMAKE_CXX_COMPILER="$tools/bin/aarch64-conda-linux-gnu-g++" -Dhighway_library="$libraries/lib/libhwy.so"
"$1" --build "$folder"
"$tools/bin/qemu-execve-aarch64" -L "$tools/aarch64-conda-linux-gnu/sysroot" -cpu neoverse-n1 \
  "$folder/targets-driver" 30000 70 5 NEON_WITHOUT_AES
