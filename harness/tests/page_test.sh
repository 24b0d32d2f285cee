#!/usr/bin/env bash
# Usage: page_test.sh SOURCE_FOLDER PAGE [HEADING]
# Runs the page's sh blocks, or those of one section, with a scratch folder for /tmp.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$1"
awk -v heading="${3:-}" '/^```/ { inside = $0 == "```sh"; next } /^## / { chosen = $0 == heading } inside && (chosen || heading == "")' "$2" |
  sed -E "s#/tmp/([a-z_.]+)( |\$)#$scratch/\1\2#g" >"$scratch/page.sh"
test -s "$scratch/page.sh"
bash -eu "$scratch/page.sh"
