# The interpreter of the runtimes' environments. Some of them have no wheel for a newer one.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - pip
