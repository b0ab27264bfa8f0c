# Written by `python -m generator` from the tools' declarations.
name: chromlineage_branches
description: "Find the loci gained and lost on each branch, and check that the lineage fits."
keywords: [chromatin accessibility, cell lineage, branches]
tools:
  - chromlineage:
      description: Find which regulatory elements open and close together along a cell lineage
      doi: 10.3389/fgene.2021.707117
      licence: [MIT]
input:
  - - meta:
        type: map
        description: "Names the study, such as [id: 'blood']."
    - calls:
        type: file
        description: "Calls. Loci by cell types, 1 for open and 0 for closed."
    - tree:
        type: file
        description: "Lineage tree. One parent,child pair on each line, or Newick. Spell the cell types as your samples do."
    - levels:
        type: file
        description: "Levels. levels.tsv, from the tool levels. May be []."
    - genes:
        type: file
        description: "Genes. GTF, GFF3, refFlat, or start sites as BED. Gives each locus its nearest gene. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage branches`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  branches:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/branches.tsv":
          type: file
          description: "Gains and losses by branch."
  changes:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/changes.tsv":
          type: file
          description: "Gained and lost loci."
  cell_types:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/cell_types.tsv":
          type: file
          description: "Fit of each cell type."
  calls:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/calls.tsv":
          type: file
          description: "Calls as given."
  progenitors:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/progenitors.tsv":
          type: file
          description: "Ancestral states of the unsampled nodes."
  tree_test:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/tree_test.tsv":
          type: file
          description: "Lengths of the given and the shuffled trees."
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
