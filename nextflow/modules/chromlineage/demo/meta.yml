# Written by `python -m generator` from the tools' declarations.
name: chromlineage_demo
description: "Simulate a small blood lineage and run every step on it."
keywords: [chromatin accessibility, cell lineage, demo]
tools:
  - chromlineage:
      description: Find which regulatory elements open and close together along a cell lineage
      doi: 10.3389/fgene.2021.707117
      licence: [MIT]
input:
  - meta:
      type: map
      description: "Names the study, such as [id: 'blood']."
  - settings:
      type: string
      description: "Options of `chromlineage demo`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  report:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/report.html":
          type: file
          description: "Report as a web page."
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
