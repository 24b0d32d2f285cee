#!/usr/bin/env bash
# install.sh REQUIREMENTS FOLDER: makes FOLDER a virtual environment with just those packages, unless it is one.
set -euo pipefail
root=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
requirements=$1 folder=$2
# shellcheck source=cmake/setup.sh
source "$root/setup.sh"

# A runtime whose package comes from conda-forge has its own interpreter, whose packages the environment sees.
interpreter=$root/$(basename "$requirements" .txt).yml options=(--system-site-packages)
[[ -e $interpreter ]] || interpreter=$root/environment.yml options=()
ensure_environment "$interpreter"
(
  flock 9
  [[ -e $folder/.complete && -x $folder/bin/python ]] && exit
  echo "slicecheck: installing $(basename "$requirements" .txt) into $folder" >&2
  rm -rf "$folder"
  unset PYTHONPATH PYTHONHOME # pip would count their packages as installed
  logged "$folder.log" "$prefix/bin/python" -m venv --without-pip "${options[@]}" "$folder" &&
    logged "$folder.log" "$prefix/bin/python" -m pip --python "$folder/bin/python" install \
      --no-deps --no-compile --only-binary :all: --requirement "$requirements" &&
    touch "$folder/.complete"
) 9>"$folder.lock" || fail "installing $(basename "$requirements" .txt) failed"
