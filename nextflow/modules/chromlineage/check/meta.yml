# Written by `python -m generator` from the tools' declarations.
name: chromlineage_check
description: "List every problem in the inputs of a study, before any long work."
keywords: [chromatin accessibility, cell lineage, check]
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
    - tree:
        type: file
        description: "Lineage tree. One parent,child pair on each line, or Newick. Spell the cell types as your samples do. May be []."
    - loci:
        type: file
        description: "Loci. Your own BED file, in place of the master list. May be []."
    - calls:
        type: file
        description: "Calls. In place of peaks: loci by cell types, 0 or 1. May be []."
    - signal:
        type: file
        description: "Signal table. In place of tracks: loci by cell types or by samples. May be []."
    - states:
        type: file
        description: "States table. In place of tracks: loci by cell types. May be []."
    - blacklist:
        type: list
        description: "Regions to leave out. Loci that overlap them are dropped. Use the ENCODE blacklist of your genome. A list, which may be empty."
    - chrom_sizes:
        type: file
        description: "Chromosome lengths. Loci are clipped to them. May be []."
    - colors:
        type: file
        description: "Colours of the chromatin states. On each line a state, and its colour as #E69F00 or 230,159,0. May be []."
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
    - counts:
        type: file
        description: "Count table. Raw counts, loci by samples, as from featureCounts. May be []."
    - expression:
        type: file
        description: "Expression. Genes by cell types or by samples: counts, normalised values or their logs. Needs the genes. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage check`, or ''. options() in shell.nf quotes them."
output:
  results:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/*":
          type: file
          description: "Everything in the command's output folder."
  summary:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/summary.json":
          type: file
          description: "The settings and the headline figures."
  samples:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/samples.tsv":
          type: file
          description: "Sample sheet."
  sample_quality:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/sample_quality.tsv":
          type: file
          description: "Sample quality."
  loci:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/loci.bed":
          type: file
          description: "Loci."
  calls:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/calls.tsv":
          type: file
          description: "Calls."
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
  columns:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/columns.tsv":
          type: file
          description: "Sheet of the columns of the counts or signal."
  counts:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/counts.tsv":
          type: file
          description: "Counts."
  states:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/states.tsv":
          type: file
          description: "States."
  expression:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/expression.tsv":
          type: file
          description: "Expression."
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
