#!/usr/bin/env bash
# Usage: git_url_test.sh PYTHON CHECKOUT. It tests what is committed there.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
"$1" -m venv venv
mkdir temporary
PATH=/usr/bin:/bin XDG_CACHE_HOME=$scratch/cache TMPDIR="$scratch/temporary" venv/bin/pip install "git+file://$2"
test ! -e cache/slicecheck

prefix=$(venv/bin/python -c 'import slicecheck; print(slicecheck.PROGRAM.parents[1])')
if grep -rlF "$scratch/temporary" "$prefix"; then exit 1; fi
for name in cli11 dlpack fmt gcc libhwy nlohmann_json rapidcheck; do test -d "$prefix/share/doc/slicecheck/licences/$name"; done
venv/bin/slicecheck fuzz --cases 2000 --seed 1
venv/bin/python -c 'import slicecheck; slicecheck.check(lambda case, x: x[slicecheck.index(case)], dialect="numpy")'
