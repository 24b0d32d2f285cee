#!/usr/bin/env bash
# Usage: fresh_clone_test.sh CHECKOUT. It tests what is committed there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
git clone --quiet "file://$1" "$scratch/a clone"
mkdir "$scratch/elsewhere"
cd "$scratch/elsewhere"
ln -s "../a clone/slicecheck" link

./link fuzz --cases 20000 --report report.json >first.out 2>first.err
grep -q building first.err
grep -q 'no findings' first.out
grep -q '"libtorch"' report.json

./link replay "../a clone/corpus" 2>second.err
test ! -s second.err

touch "../a clone/impl/plan.cpp"
./link backends 2>third.err
grep -q building third.err

# What it installs outlives it.
deps=$(tail -n 1 "../a clone/build/release/.built")
"$deps/bin/cmake" --install "../a clone/build/release" --prefix prefix >install.log
cp "../a clone"/harness/examples/onnx_slice.{c,py} .
rm -rf "../a clone"
"$deps/bin/gcc" -shared -fPIC -I prefix/include -I prefix/include/slicecheck/bundled onnx_slice.c -o mine.so
prefix/bin/slicecheck fuzz --cases 2000 --backend simd --backend libtorch --backend plugin:mine.so --backend py:onnx_slice.py
