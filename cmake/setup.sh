# shellcheck shell=bash
# Set-up for ./slicecheck, ./slicecheck-test and .ci/run, which source this with $root set. Messages go to stderr.

: "${root:?}"

fail() {
  printf 'slicecheck: %s\n' "$@" >&2
  exit 2
}

# Where the conda environment that the file $1 describes belongs: in the user's cache folder, because installed programs
# keep a path into it.
environment_prefix() {
  echo "${XDG_CACHE_HOME:-$HOME/.cache}/slicecheck/env-$(cksum <"$1" | cut -d ' ' -f 1)"
}

# Installs that environment, unless it is there, and sets $prefix to it.
ensure_environment() {
  local manager
  prefix=$(environment_prefix "$1")
  [[ -e $prefix/.complete ]] && return
  manager=$(type -P micromamba mamba conda | head -n 1) || true
  manager=${manager:-${MAMBA_EXE:-${CONDA_EXE:-}}}
  [[ -n $manager ]] || fail "the dependencies come from conda-forge, and none of micromamba, mamba and conda is on PATH." \
    "To get one, see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
  mkdir -p "${prefix%/*}" || fail "cannot make ${prefix%/*}; XDG_CACHE_HOME picks another place"
  (
    flock 9
    [[ -e $prefix/.complete ]] && exit
    echo "slicecheck: installing the dependencies into $prefix (once)" >&2
    rm -rf "$prefix"
    logged "$prefix.log" "$manager" env create --yes --prefix "$prefix" --file "$1" && touch "$prefix/.complete"
  ) 9>"$prefix.lock" || fail "installing the dependencies failed"
}

# Runs a command with its output in the file $1, and shows the end of that if it fails. Until then it says how far it
# is three times a minute.
logged() {
  local status=0
  "${@:2}" 2>&1 </dev/null | {
    local line step='' began=$SECONDS said=$SECONDS
    while IFS= read -r -t 5 line || (($? > 128)) || [[ -n $line ]]; do
      [[ -z $line ]] || printf '%s\n' "$line"
      [[ $line =~ ^\[([0-9]+)/([0-9]+)\] ]] && step=", step ${BASH_REMATCH[1]} of ${BASH_REMATCH[2]}"
      ((SECONDS - said < 20)) || { said=$SECONDS && echo "slicecheck: $((said - began)) s$step" >&2; }
    done >"$1"
  }
  status=${PIPESTATUS[0]}
  ((status == 0)) || tail -n 40 "$1" >&2
  return "$status"
}

# Whether no source has changed since the build in the folder $1 began. Folders count, so that a deleted file does.
is_built() {
  local built_root built_prefix
  [[ -e $1/.built && -x $1/bin/slicecheck ]] || return
  { read -r built_root && read -r built_prefix; } <"$1/.built"
  [[ $built_root == "$root" && -e $built_prefix/.complete ]] &&
    [[ -z $(find "$root"/{CMakeLists.txt,environment.yml,cmake,reference,impl,harness} -newer "$1/.built" -print -quit) ]]
}

# Configures the folder $1 unless that is done. Further arguments go to CMake.
configure() {
  local folder=$1 identity
  shift
  ensure_environment "$root/environment.yml"
  identity=$(printf '%s\n' "$root" "$prefix")
  [[ $(cat "$folder/.configured" 2>/dev/null) == "$identity" ]] && return
  mkdir -p "$folder" || fail "cannot make $folder"
  # Flags meant for another compiler, such as those of an active conda environment, must not reach the pinned one.
  logged "$folder/configure.log" env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u CMAKE_BUILD_TYPE PATH="$prefix/bin:$PATH" \
    cmake --fresh -S "$root" -B "$folder" -G Ninja -DCMAKE_PREFIX_PATH="$prefix" \
    -DCMAKE_C_COMPILER="$prefix/bin/gcc" -DCMAKE_CXX_COMPILER="$prefix/bin/g++" "$@" || fail "configuring failed"
  echo "$identity" >"$folder/.configured"
}

# Builds the target $2 in the folder $1. Further arguments go to CMake. Two launchers at once take turns.
build() {
  local folder=$1 target=$2
  shift 2
  ensure_environment "$root/environment.yml"
  mkdir -p "$folder" || fail "cannot make $folder"
  (
    flock 9
    configure "$folder" "$@"
    cp "$folder/.configured" "$folder/.building"
    echo "slicecheck: building in $folder" >&2
    local compile=(env PATH="$prefix/bin:$PATH" cmake --build "$folder" --target "$target")
    if [[ -t 2 ]]; then "${compile[@]}" >&2 </dev/null; else logged "$folder/build.log" "${compile[@]}"; fi || fail "the build failed"
    mv "$folder/.building" "$folder/.built"
  ) 9>"$folder/.lock" || exit 2
}
