# The linters. Users need none of these.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang=22.1.0
  - shellcheck=0.11.0
