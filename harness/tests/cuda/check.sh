#!/usr/bin/env bash
# Builds the CUDA kernels, and checks their results and speed on this machine's GPU.
#   check.sh [--rehearse] VECTORS WORKLOADS.jsonl
# VECTORS is a file from pack.sh. It needs nvcc, CMake, a C++20 compiler, and PyTorch and NumPy in python3 or in $PYTHON.
# --rehearse takes the same steps on the emulation, at small sizes. BUILD_FOLDER picks where it builds.
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

cuda=ON cases=200000 side=65536 rehearse=()
if [[ ${1:-} == --rehearse ]]; then
  cuda=OFF cases=20000 side=1100 rehearse=(--rehearse)
  shift
fi
if (($# != 2)); then
  sed -n 's/^# \?//; 2,5p' "${BASH_SOURCE[0]}" >&2
  exit 2
fi
for file; do
  [[ -f $file ]] || { echo "check.sh: $file: no such file" >&2 && exit 2; }
done

python=${PYTHON:-python3}
build=${BUILD_FOLDER:-$here/../../../build/cuda-$cuda}
cmake -S "$here/standalone" -B "$build" -DSLICECHECK_CUDA=$cuda -DPYTHON="$python" >&2 || exit 2
cmake --build "$build" --parallel "$(nproc)" >&2 || exit 2

# A check that fails does not keep the others from running, but a want of a device does.
failed=()
step() {
  local status=0
  printf '\n== %s\n' "$1"
  "${@:2}" || status=$?
  ((status != 3)) || exit 3
  ((status == 0)) || failed+=("$1")
}
step vectors "$build/cuda-check" packed "$1"
step "large tensors" "$build/cuda-check" square $side
step "generated cases" "$build/cuda-check" generated $cases
step "library calls" "$python" -B "$here/calls.py" "${rehearse[@]}" "$build/lib/libslicecheck-cuda.so"
step speed "$python" -B "$here/speed.py" "${rehearse[@]}" "$build/lib/libslicecheck-cuda.so" "$2"

echo
if ((${#failed[@]} > 0)); then
  printf 'FAILED: %s\n' "${failed[@]}"
  exit 1
fi
echo "Every check passed${rehearse:+, as a rehearsal that says nothing of a GPU}."
