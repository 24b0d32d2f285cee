#!/usr/bin/env bash
# Usage: run.sh TARGET SECONDS
# Runs libFuzzer on index_text, case_file or table_cells. Its corpus, and any input that fails, stay in build/fuzz/TARGET.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
root=$(readlink -f "$here/../../../..")
target=$1 seconds=$2
# shellcheck source=cmake/setup.sh
source "$root/cmake/setup.sh"
ensure_environment "$root/.ci/environment.yml"
clang=$prefix/bin/clang
ensure_environment "$root/environment.yml"

folder=$root/build/fuzz/$target
mkdir -p "$folder/corpus"
cd "$folder"
number=0
while read -r name seed; do
  number=$((number + 1))
  [[ $name != "$target" ]] || printf '%b' "$seed" >"corpus/seed-$number"
done <"$here/seeds.txt"

# The pinned g++ has no libFuzzer, so the linters' clang compiles against that one's headers and libraries.
compile() {
  "$clang" --no-default-config --driver-mode=g++ -std=c++20 -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS \
    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all \
    --gcc-install-dir="$(dirname "$("$prefix/bin/g++" -print-libgcc-file-name)")" \
    --sysroot="$("$prefix/bin/g++" -print-sysroot)" -I "$root" -isystem "$prefix/include" \
    "$here/$target.cpp" "$@" -L "$prefix/lib" -Wl,-rpath,"$prefix/lib" -lfmt -o fuzzer
}

# What the fuzzed files call comes from the release build.
libraries=("-Wl,--start-group" "$root"/build/release/harness/{generate,model,ops}/*.a
  "$root/build/release/reference/libslicecheck-reference.a" "-Wl,--end-group")
fuzzer=(./fuzzer)
case $target in
  index_text) compile "$root"/harness/{base/text,casefile/index_text}.cpp "${libraries[@]}" ;;
  case_file)
    cat "$root"/corpus/rules/*.jsonl | split -l 1 -a 3 - corpus/rule-
    compile "$root"/harness/base/{json,json_field,json_file,names,text}.cpp \
      "$root"/harness/casefile/{from_json,index_text,read_call,to_json}.cpp "${libraries[@]}"
    ;;
  table_cells)
    [[ -d packages ]] || "$prefix/bin/python" -m pip install --quiet --only-binary :all: --target packages atheris==3.1.0
    fuzzer=(env PYTHONPATH="packages:$root/harness/tools/convert" "$prefix/bin/python" -B "$here/table_cells.py")
    ;;
  *) fail "$target is no target" ;;
esac
"${fuzzer[@]}" corpus -seed=1 -max_total_time="$seconds" -max_len=1024 -timeout=60 -verbosity=0 -print_final_stats=1
