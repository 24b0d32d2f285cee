# Everything that building and running needs. ./slicecheck installs it into the user's cache folder.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - gxx=14.4.0
  - cmake=4.4.4
  - ninja=1.13.2
  - libtorch=2.14.1=cpu_mkl*
  - eigen=5.0.1
  - libhwy=1.4.0
  - catch2=3.16.0
  - rapidcheck=2023.4.13
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - dlpack=1.3
  # For Python backends, where the python3 on PATH has no NumPy.
  - python=3.14
  - numpy=2.5.5
  - ml_dtypes=0.5.4
