# Written by `python -m generator` from the tools' declarations.
name: chromlineage_enrichment
description: "Find the motifs, bound regions and genes that go with each group of loci."
keywords: [chromatin accessibility, cell lineage, enrichment]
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
    - coclusters:
        type: file
        description: "Where each group is open. accessibility.tsv from tree-cocluster, on the same groups. Motifs are scored in those cell types. May be []."
    - hits:
        type: list
        description: "Saved hits. In place of motifs: from motif-scan on the same loci, whole or as all its chunks. A list, which may be empty."
    - motifs:
        type: file
        description: "Motifs. A JASPAR, MEME, HOMER, CIS-BP or TRANSFAC file. May be []."
    - genome:
        type: file
        description: "Genome. FASTA of the build that the peaks were called on: plain, gzipped or bgzipped. It needs no index. May be []."
    - genome_index:
        type: file
        description: "The genome's .fai, and its .gzi if it is bgzipped; or []."
    - sequences:
        type: file
        description: "Sequences of the loci. In place of the genome: FASTA with one record for each locus, named chrom:start-end. May be []."
    - regions:
        type: list
        description: "The first result of regionInputs() in shell.nf, or []."
    - region_files:
        type: list
        description: "Its second result, or []."
    - genes:
        type: file
        description: "Genes. GTF, GFF3, refFlat, or start sites as BED. Gives each locus its nearest gene. May be []."
    - gene_sets:
        type: list
        description: "Gene sets. A GMT file, such as MSigDB's. Needs the genes. A list, which may be empty."
    - promoters:
        type: file
        description: "Known promoters. To overlap with the loci near start sites. Needs the genes. May be []."
    - enhancers:
        type: file
        description: "Known enhancers. To overlap with the loci far from start sites. Needs the genes. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage enrichment`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}":
          type: directory
          description: "The command's output folder, with summary.json."
  motifs:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/motifs.tsv":
          type: file
          description: "Enriched motifs."
  regions:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/regions.tsv":
          type: file
          description: "Enriched regions."
  variants:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/variants.tsv":
          type: file
          description: "Variants in each group."
  nearest_genes:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/nearest_genes.tsv":
          type: file
          description: "Nearest genes."
  gene_sets:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/gene_sets.tsv":
          type: file
          description: "Enriched gene sets."
  motif_matrices:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/motif_matrices.tsv":
          type: file
          description: "Matrices of the leading motifs."
  region_cell_types:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/region_cell_types.tsv":
          type: file
          description: "Region sets against cell types."
  annotation:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/annotation.tsv":
          type: file
          description: "Proximal and distal fractions of each group."
  gene_starts:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/gene_starts.tsv":
          type: file
          description: "TSS of each gene."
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
