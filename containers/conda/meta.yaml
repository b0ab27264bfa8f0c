{% set version = "0.1.0" %}

package:
  name: chromlineage
  version: {{ version }}

source:
  # For Bioconda, put the url and sha256 of a release here.
  path: ../..

build:
  number: 0
  noarch: python
  script: {{ PYTHON }} -m pip install . --no-deps --no-build-isolation --no-cache-dir -vv
  entry_points:
    - chromlineage = chromlineage.cli.main:main
  run_exports:
    - {{ pin_subpackage("chromlineage", max_pin="x.x") }}

requirements:
  host:
    - python >=3.14
    - pip
    - setuptools >=84
  run:
    - python >=3.14
    - anndata >=0.14
    - click >=8.5
    - h5py >=3.16
    - hdf5plugin >=7.1
    - networkit >=11.3
    - networkx >=3.7
    - numpy >=2.6
    - pandas >=3.1
    - pyarrow >=27
    - pypdf >=7.5
    - pysam >=0.24
    - python-isal >=1.9
    - python-louvain >=0.16
    - scikit-learn >=1.10
    - scipy >=1.18
    - threadpoolctl >=3.8
    - tqdm >=4.70
    - vl-convert-python >=1.9,<2

test:
  imports:
    - chromlineage
  commands:
    - chromlineage --version
    - chromlineage demo --size 500 -o demo

about:
  # The project has no site of its own, so this is the paper of its method.
  home: https://doi.org/10.3389/fgene.2021.707117
  license: MIT
  license_family: MIT
  license_file: LICENSE
  summary: Find which regulatory elements open and close together along a cell lineage
