#!/usr/bin/env bash
# Usage: wheel_test.sh PYTHON BUILD_FOLDER
# Packs that build as a wheel, and tries it in a fresh virtual environment, with the checkout out of sight.
set -euo pipefail
here=$(readlink -f "$(dirname "${BASH_SOURCE[0]}")")
checkout=$(readlink -f "$here/../../..")
python=$1 build=$2
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH LD_LIBRARY_PATH
export PIP_NO_COMPILE=0 # which pip reads as --no-compile

"$python" -m pip wheel --quiet --no-deps --wheel-dir . "$checkout" -C "cmake.define.SLICECHECK_BUILD=$build"
test -f slicecheck-*-py3-none-linux_*.whl
mkdir tests
cp "$here"/*_test.py "$here/requirements.txt" tests
cp "$checkout/harness/examples/onnx_slice.py" .
awk '/^```/ { inside = $0 == "```sh"; next } /^## / { chosen = $0 == "## Quick start" } inside && chosen' \
  "$checkout/docs/python.md" >quick_start.sh

# Runs a command with those folders empty, where this user may have a mount namespace.
alone() {
  # shellcheck disable=SC2016 # the inner shell expands these
  unshare -rm bash -ec 'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; exec "${@:3}"' - "$build" "$checkout" "$@"
}
if ! alone true; then
  echo "Skipped: hiding the checkout from the wheel, which needs a mount namespace"
  alone() { "$@"; }
fi

status=0
PATH=$(dirname "$python"):$PATH alone bash -e quick_start.sh >quick_start.log || status=$?
cat quick_start.log
test "$status" = 1
grep -q '1 failed' quick_start.log
grep -q 'FindingError: mismatch: py:my_slice.py' quick_start.log

.venv/bin/pip install --quiet --requirement tests/requirements.txt
TOOLS=$(sed -n 's/^CMAKE_PREFIX_PATH:[A-Z]*=//p' "$build/CMakeCache.txt") XDG_CACHE_HOME=$scratch/cache \
  alone .venv/bin/pytest -q tests/{wheel,plugin,hypothesis,onnx}_test.py
