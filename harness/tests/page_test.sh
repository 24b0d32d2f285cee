#!/usr/bin/env bash
# Usage: page_test.sh SOURCE_FOLDER PAGE
# Runs the page's sh blocks, with a scratch folder for /tmp.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$1"
awk '/^```/ { inside = $0 == "```sh"; next } inside' "$2" | sed -E "s#/tmp/([a-z_.]+)( |\$)#$scratch/\1\2#g" >"$scratch/page.sh"
test -s "$scratch/page.sh"
bash -eu "$scratch/page.sh"
