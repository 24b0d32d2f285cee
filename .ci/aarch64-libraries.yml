# Highway's run-time dispatch for the NEON test, installed for linux-aarch64. The headers are those of environment.yml.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libhwy=1.3.0
