# Written by `python -m generator` from the tools' declarations.
channels:
  - conda-forge
  - bioconda
dependencies:
  - python=3.14
  - chromlineage=0.1.0
