name: hfslab
channels:
  - conda-forge
dependencies:
  - python=3.12  # exact, because Binder ignores a lower bound
  - pip
  - pip:
      - --constraint tested-versions.txt
      - .
