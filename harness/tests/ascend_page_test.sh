#!/usr/bin/env bash
# Usage: ascend_page_test.sh SOURCE_FOLDER
# Runs the Ascend commands of docs/your-kernel.md as they stand, then again with the mistake that the page shows.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$1"
harness/tests/page_test.sh . docs/your-kernel.md "## An Ascend operator project"
harness/tests/page_test.sh . docs/your-kernel.md "## In Ascend C" | tee "$scratch/out"
grep -q 'no findings' "$scratch/out"
grep -q 'modelled' "$scratch/out"

cp harness/examples/crop_* "$scratch"
sed -i 's/TQueBind<TPosition::VECIN, TPosition::VECOUT, 1>/TQue<TPosition::VECIN, 1>/' "$scratch/crop_kernel.asc"
sed "s|harness/examples/|$scratch/|; s/2201/3510/" docs/your-kernel.md >"$scratch/page.md"
status=0
harness/tests/page_test.sh . "$scratch/page.md" "## In Ascend C" >"$scratch/out" || status=$?
test "$status" = 1
shown=$(grep '^  it says ' docs/your-kernel.md)
grep -F "$shown" "$scratch/out"
