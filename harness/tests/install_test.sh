#!/usr/bin/env bash
# Usage: install_test.sh CMAKE BUILD_FOLDER COMPILER
# Tries an installed copy and an unpacked archive, each moved, with the checkout out of sight.
set -euo pipefail
checkout=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../..")
cmake=$1 build=$2 compiler=$3
tools=$(dirname "$cmake")
cached() { sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"; }
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset CMAKE_PREFIX_PATH LD_LIBRARY_PATH

"$cmake" --install "$build" --prefix first >install.log
mv first installed
"$tools/cpack" --config "$build/CPackConfig.cmake" -B package
(cd package && sha256sum --check ./*.sha256)
mkdir "an archive"
tar -xf package/slicecheck-*.tar.gz -C "an archive" --strip-components 1

# Runs a command with the folders in $hidden empty, where this user may have a mount namespace.
hidden=("$build" "$checkout")
alone() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare -rm bash -ec 'while [[ $1 != -- ]]; do mount -t tmpfs none "$1"; shift; done; exec "${@:2}"' - "${hidden[@]}" -- "$@"
}
if ! alone true; then
  echo "Skipped: hiding the checkout from an installed copy, which needs a mount namespace"
  alone() { "$@"; }
fi
fails_with() {
  local status=0
  "${@:2}" || status=$?
  test "$status" = "$1"
}

mkdir project
cp "$checkout"/harness/examples/onnx_slice.{c,py} project
cat >project/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.25)
project(kernels LANGUAGES C)
enable_testing()
find_package(slicecheck 0.1 REQUIRED COMPONENTS harness)
add_library(mine MODULE onnx_slice.c)
target_link_libraries(mine PRIVATE slicecheck::plugin)
slicecheck_add_test(NAME slice-c BACKEND mine CASES 20000 ARGS --report ${PROJECT_BINARY_DIR}/slice-c.xml)
END
grep 'NAME slice-py' "$checkout/docs/ci.md" >>project/CMakeLists.txt
configure() {
  "$cmake" -S project -G "$(cached CMAKE_GENERATOR)" -DCMAKE_MAKE_PROGRAM="$(cached CMAKE_MAKE_PROGRAM)" \
    -DCMAKE_C_COMPILER="$(cached CMAKE_C_COMPILER)" -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON "$@"
}

for copy in installed "an archive"; do
  test -f "$copy/lib/libslicecheck-property.so"
  alone "$copy/bin/slicecheck" fuzz --cases 2000 --seed 1 --jobs 1 --backend reference --backend simd --backend numpy \
    --report report.html
  configure -B "$copy-user" -DCMAKE_PREFIX_PATH="$scratch/$copy"
  "$cmake" --build "$copy-user"
  alone "$tools/ctest" --test-dir "$copy-user" --output-on-failure -L slicecheck | tee ctest.log
  grep -q 'tests passed.* out of 2' ctest.log
  grep -q '"plugin:libmine.so"' "$copy-user/slice-c.xml"
done

# A fault fails its test. The function passes its arguments on, and names a wrong one.
sed -i 's/max(start, -x.shape\[axis\])/start/' project/onnx_slice.py
fails_with 8 "$tools/ctest" --test-dir installed-user -R slice-py --output-on-failure >ctest.log
grep -q 'mismatch: py:onnx_slice.py' ctest.log
echo 'slicecheck_add_test(NAME more BACKEND simd BASELINE known.json SEED 0 ARGS --time 1)' >>project/CMakeLists.txt
configure -B installed-user
"$tools/ctest" --test-dir installed-user -N -V -R more >ctest.log
grep -qF "\"fuzz\" \"--backend\" \"simd\" \"--seed\" \"0\" \"--baseline\" \"$PWD/project/known.json\" \"--time\" \"1\"" ctest.log
echo 'slicecheck_add_test(NAME typo BACKEND mine CASSE 5)' >>project/CMakeLists.txt
fails_with 1 configure -B installed-user 2>configure.log
grep -q 'unknown arguments: CASSE' configure.log

# The simulator and the property library work with the system's compiler, where there is one.
[[ ! -x /usr/bin/g++ ]] || compiler=/usr/bin/g++
mkdir cxx
cat >cxx/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.25)
project(kernels LANGUAGES CXX)
find_package(slicecheck REQUIRED COMPONENTS harness)
find_package(Catch2 3 REQUIRED)
find_package(rapidcheck REQUIRED)
add_library(crop MODULE "$checkout/harness/examples/crop_plugin.cpp")
target_compile_definitions(crop PRIVATE __NPU_ARCH__=3510)
target_link_libraries(crop PRIVATE slicecheck::ascend-sim)
add_executable(properties "$checkout/harness/examples/property_test.cpp")
target_link_libraries(properties PRIVATE slicecheck::property Catch2::Catch2WithMain rapidcheck)
END
"$cmake" -S cxx -B cxx/build -G "$(cached CMAKE_GENERATOR)" -DCMAKE_MAKE_PROGRAM="$(cached CMAKE_MAKE_PROGRAM)" \
  -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_DISABLE_FIND_PACKAGE_hwy=ON -DCMAKE_PREFIX_PATH="$scratch/installed;$tools/.."
"$cmake" --build cxx/build
cxx/build/properties
cp cxx/build/libcrop.so crop.so
[[ ! -d $tools/../conda-meta ]] || test -s "an archive/share/doc/slicecheck/licences/gcc/RUNTIME.LIBRARY.EXCEPTION"
cp -r "$checkout/harness/examples/ascend_ops/slice" operator
alone env CXX="$compiler" XDG_CACHE_HOME="$PWD/cache" "an archive/bin/slicecheck" fuzz --cases 500 --backend ascend-op:operator

# As on another machine: every library but the system's comes from the copy.
ldd "an archive"/{bin/slicecheck,lib/slicecheck/{backend-simd,backend-ascend-sim,python/bridge}.so} >libraries.log
if grep '=>' libraries.log | grep -vE "=> ($PWD/an archive/|(/usr)?/lib)"; then exit 1; fi
if [[ -d $tools/../conda-meta ]]; then hidden+=("$tools/.."); fi
alone "an archive/bin/slicecheck" fuzz --cases 2000 --seed 1 --jobs 1 --backend simd --backend ascend-sim \
  --backend plugin:crop.so --backend "plugin:an archive-user/libmine.so"

# It uses its own copy of a backend, and without that says so.
rm installed/lib/slicecheck/backend-simd.so
fails_with 3 installed/bin/slicecheck fuzz --cases 10 --backend simd
