# Written by `python -m generator` from the tools' declarations.
name: chromlineage_master_list
description: "Make one list of loci from the peaks of all samples."
keywords: [chromatin accessibility, cell lineage, master-list]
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
    - blacklist:
        type: list
        description: "Regions to leave out. Loci that overlap them are dropped. Use the ENCODE blacklist of your genome. A list, which may be empty."
    - chrom_sizes:
        type: file
        description: "Chromosome lengths. Loci are clipped to them. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage master-list`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  loci:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}.bed":
          type: file
          description: "Loci."
  samples:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/samples.tsv":
          type: file
          description: "Peaks of each sample."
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
