#!/usr/bin/env bash
# pack.sh PATH... >FILE    writes case files as check.sh takes them, on a machine that can build the harness
# pack.sh --unpack <FILE   turns such lines back into cases
set -euo pipefail
root=$(readlink -f "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../..")
# shellcheck source=cmake/setup.sh
source "$root/cmake/setup.sh"

build "$root/build/release" cuda-pack
exec "$root/build/release/harness/tests/cuda/cuda-pack" "$@"
