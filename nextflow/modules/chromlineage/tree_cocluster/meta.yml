# Written by `python -m generator` from the tools' declarations.
name: chromlineage_tree_cocluster
description: "Cluster cell types along the lineage, with a proof of the best fit."
keywords: [chromatin accessibility, cell lineage, tree-cocluster]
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
    - groups:
        type: file
        description: "Groups of loci. Locus clusters, index sets, or your own table with the columns chrom, start, end and group."
    - tree:
        type: file
        description: "Lineage tree. One parent,child pair on each line, or Newick. Spell the cell types as your samples do."
    - levels:
        type: file
        description: "Levels. levels.tsv, from the tool levels. With it, the result does not follow depth. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage tree-cocluster`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  cell_clusters:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/cell_clusters.tsv":
          type: file
          description: "Cell type clusters."
  fit:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/fit.tsv":
          type: file
          description: "Fit for each k."
  coclusters:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/coclusters.tsv":
          type: file
          description: "Co-clusters."
  accessibility:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/accessibility.tsv":
          type: file
          description: "Where each group is open."
  group_means:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/group_means.tsv":
          type: file
          description: "Openness of each group in each cell type."
  unsampled:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/unsampled.tsv":
          type: file
          description: "Clusters of the unsampled nodes."
  projected:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/projected.tsv":
          type: file
          description: "Nearest clusters of cell types outside the tree."
  baselines:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/baselines.tsv":
          type: file
          description: "Fit of the baseline methods."
  baseline_clusters:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/baseline_clusters.tsv":
          type: file
          description: "Clusters of the baseline methods."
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
