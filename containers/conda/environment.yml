# chromlineage from this source tree, with the libraries at the versions of the images.
name: chromlineage
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - pip
  - pip:
      - --constraint ../requirements.lock
      - ../..
