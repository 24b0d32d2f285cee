#!/usr/bin/env bash
# Usage: walk_test.sh CMAKE BUILD_FOLDER C_COMPILER
# Follows docs/ci.md, with the page's own blocks, in a separate project whose kernel is faulty.
set -euo pipefail
root=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")/../../..")
# shellcheck source=cmake/setup.sh
source "$root/cmake/setup.sh"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$1" --install "$2" --prefix "$scratch/installed" >/dev/null
PATH=$scratch/installed/bin:$(dirname "$1"):$PATH:$(environment_prefix "$root/.ci/environment.yml")/bin
export CC=$3 CMAKE_GENERATOR=Ninja PARALLEL_HOME=$scratch
mkdir "$scratch/project"
cd "$scratch/project"

# block LANGUAGE N: the page's Nth block of that language.
block() { awk -v fence="\`\`\`$1" -v n="$2" '/^```/ { inside = $0 == fence && ++seen == n; next } inside' "$root/docs/ci.md"; }
follow() { block sh "$1" >step.sh && test -s step.sh && bash -eu step.sh >output 2>&1; }
stop() { cat output && echo "walk_test: $1" && exit 1; }
passes() { follow "$1" || stop "block $1 should pass"; }
fails() { ! follow "$1" || stop "block $1 should fail"; }
says() { grep -qE -- "$1" output || stop "the output should match: $1"; }
readonly start=1 gate=2 waive=3 shards=4 versions=5

# Two faults with one verdict, one step apart: the last element of a long row is not moved on to.
kernel_with() {
  sed "s/offset + (ranges\[axis\].first + i \*/offset + (ranges[axis].first + (i - (axis == x->ndim - 1 \&\& i > 6 \&\& i == ranges[axis].count - 1 \&\& ($1))) */" \
    "$root/harness/examples/onnx_slice.c" >kernel.c
}
first='ranges[axis].step == -2' second='ranges[axis].step == -3'

block cmake 1 >CMakeLists.txt
kernel_with "$first"
passes $start
fails $gate
says 'x\[.*::?-2\].*' && says ': 1 finding$'

passes $waive
says 'known.json now has 1 waiver$'
sed -i 's|"link": ""|"link": "https://example.org/7"|' known.json
passes $gate
says ': no findings, 1 known$' && says 'link +https://example.org/7'

if type -P parallel actionlint >/dev/null; then
  passes $shards
  says '^100,000 cases .*: no findings, 1 known$'
  block yaml 1 >workflow.yml
  actionlint workflow.yml
  rm shard-*.json
elif [[ -n ${CI:-} ]]; then
  stop "GNU parallel and actionlint are needed"
else
  echo "Skipped: the examples for GNU parallel and GitHub Actions; .ci/lint installs their tools"
fi
block bash 1 >shard.sh
for task in 1 2 3 4; do SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=4 bash shard.sh >output; done
slicecheck merge shard-*.json --report all.json >output
passes $versions
says '^0 new, 0 fixed, 1 unchanged$'

kernel_with "$first || $second"
fails $gate
says ': 1 finding, 1 known$' && says 'in NumPy +x\[.*:-3\]'

kernel_with 0
passes $gate
says ': no findings, 1 fixed$' && says 'link +https://example.org/7'
passes $versions
says '^0 new, 1 fixed, 0 unchanged$'
passes $waive
says 'known.json now has 0 waivers$'
