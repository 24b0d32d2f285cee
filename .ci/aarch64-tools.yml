# The cross compiler and the emulator for the NEON test. Users need neither.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx_impl_linux-aarch64=14.3.0
  - qemu-execve-aarch64=10.2.2
