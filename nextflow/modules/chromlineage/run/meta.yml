# Written by `python -m generator` from the tools' declarations.
name: chromlineage_run
description: "Run every step that the inputs allow, from peaks, counts or single cells to the report."
keywords: [chromatin accessibility, cell lineage, run]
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
    - cells:
        type: file
        description: "Matrix of single cells. Raw counts at peaks: AnnData's .h5ad, or 10x's .h5 or matrix folder. May be []."
    - barcodes:
        type: file
        description: "Table of barcodes. A header, then a row for each cell with its barcode and labels. An AnnData needs none. May be []."
  - settings:
      type: string
      description: "Options of `chromlineage run`, or ''. options() in shell.nf quotes them."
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
  calls:
    - - meta:
          type: map
          description: The input's meta.
      - "${prefix}/calls.tsv":
          type: file
          description: "Calls."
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
