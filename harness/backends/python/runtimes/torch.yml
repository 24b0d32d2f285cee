# PyPI's PyTorch needs CUDA's libraries, so this one comes with the interpreter, as does the compiler for torch.compile.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - pytorch=2.14.1=cpu_mkl*
  - gxx=14.4.0
  - pip
