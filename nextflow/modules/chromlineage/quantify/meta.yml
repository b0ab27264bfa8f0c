# Written by `python -m generator` from the tools' declarations.
name: chromlineage_quantify
description: "Measure signal and chromatin states at every locus."
keywords: [chromatin accessibility, cell lineage, quantify]
tools:
  - chromlineage:
      description: Find which regulatory elements open and close together along a cell lineage
      doi: 10.3389/fgene.2021.707117
      licence: [MIT]
input:
  - - meta:
        type: map
        description: "Names the study, such as [id: 'blood']."
    - samples:
        type: list
        description: "The first result of sampleInputs() in shell.nf, or []."
    - sample_files:
        type: list
        description: "Its second result, or []."
    - loci:
        type: file
        description: "Loci. BED, or any table with their coordinates."
    - parts:
        type: list
        description: "Results of raw jobs. In place of the sample sheet. A list, which may be empty."
  - settings:
      type: string
      description: "Options of `chromlineage quantify`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  signal:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/signal.tsv":
          type: file
          description: "Signal."
  sample_signal:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/sample_signal.tsv":
          type: file
          description: "Signal of each sample."
  states:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/states.tsv":
          type: file
          description: "States."
  samples:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/samples.tsv":
          type: file
          description: "Depth of each track."
  part:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/part.tsv":
          type: file
          description: "Measurements of a raw job."
topics:
  versions:
    - - process:
          type: string
          description: The name of the process.
      - tool:
          type: string
          description: The name of the program.
      - version:
          type: eval
          description: Its version.
