# The linters, and the tools that try the examples of docs/ci.md. Users need none of these.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-format=22.1.0
  - clang-tools=22.1.0
  - clang=22.1.0
  - shellcheck=0.11.0
  - ruff=0.16.9
  - mypy=1.20.0
  - python=3.14
  - numpy=2.5.5  # these three for their types
  - pytest=9.1.1
  - hypothesis=6.170.1
  - actionlint=1.7.12
  - parallel=20260922
