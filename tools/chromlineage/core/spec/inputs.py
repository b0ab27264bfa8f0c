"""The inputs that several tools share."""

from dataclasses import replace

from chromlineage.core.spec.options import Input

TABLE_FORMATS = "tabular,tsv,csv"
REGION_FORMATS = "bed,encodepeak,interval,tabular"

SAMPLES = Input(
    label="Sample sheet",
    help="Its columns are cell_type and any of peaks, signal, states, sample, replicate, batch and condition.",
    formats=TABLE_FORMATS,
)
SAMPLES_OR_PEAKS = replace(SAMPLES, allows_peak_files=True)
LOCI = Input(
    label="Loci",
    help="The consensus peak set from master-list, or any BED file.",
    formats="bed,encodepeak,interval",
)
CALLS = Input(
    label="Calls",
    help="Binary accessibility matrix, loci by cell types: 1 for open and 0 for closed.",
    formats=TABLE_FORMATS,
)
COUNTS = Input(label="Count table", help="Raw counts, loci by samples, as from featureCounts.", formats=TABLE_FORMATS)
CELLS = Input(
    label="Single-cell count matrix",
    help="Raw counts at peaks: an AnnData .h5ad file, or a 10x .h5 file or matrix directory.",
    formats="h5ad,h5",
)
BARCODES = Input(
    label="Cell metadata table",
    help="A header, then one row per cell with its barcode and labels. Not required with an AnnData.",
    formats=TABLE_FORMATS,
)
FRAGMENTS = Input(
    label="Single-cell fragments",
    help="Instead of the count matrix, with loci: one fragments file per library, as Cell Ranger writes it.",
    formats="bed,interval,tabular,bed_tabix.gz,bgzip",
    allows_multiple=True,
)
LEVELS = Input(label="Levels", help="Normalized log2 accessibility: levels.tsv from levels.", formats=TABLE_FORMATS)
LEVELS_WITH_CALLS = replace(
    LEVELS,
    help="Normalized log2 accessibility: levels.tsv from levels. It corrects the result for sequencing depth.",
)
SIGNAL = Input(label="Signal table", help="Loci by cell types, as from quantify.", formats=TABLE_FORMATS)
STATES = Input(label="States table", help="Loci by cell types, as from quantify.", formats=TABLE_FORMATS)
GROUPS = Input(
    label="Groups of loci",
    help="Locus clusters, index sets, or any table with the columns chrom, start, end and group.",
    formats=TABLE_FORMATS,
)
TREE = Input(
    label="Lineage tree",
    help="One parent,child pair per line, or Newick. The cell type names must match those of the samples.",
    formats="newick,csv,tabular,tsv,txt",
)
BLACKLIST = Input(
    label="Blacklist regions",
    help="Loci that overlap them are excluded. Use the ENCODE blacklist of your genome.",
    concatenates_files=True,
    formats=REGION_FORMATS,
)
CHROM_SIZES = Input(label="Chromosome sizes", help="Loci are clipped to them.", formats="len,tabular,tsv")
MOTIFS = Input(label="Motifs", help="A JASPAR, MEME, HOMER, CIS-BP or TRANSFAC file.", formats="txt")
GENOME = Input(
    label="Genome",
    help="FASTA of the assembly that the peaks were called on: plain, gzipped or bgzipped. It needs no index.",
    formats="fasta,fasta.gz",
)
SEQUENCES = Input(
    label="Sequences of the loci",
    help="Instead of the genome: FASTA with one record per locus, named chrom:start-end.",
    formats="fasta,fasta.gz",
)
REGIONS = Input(
    label="Region sets",
    help="ChIP-seq peaks, enhancers or other regions; or variants, as VCF or a table of chrom, pos and weight. "
    "Each set is named after its file.",
    formats=f"{REGION_FORMATS},vcf,vcf_bgzip,csv",
    allows_multiple=True,
    allows_names=True,
)
GENES = Input(
    label="Genes",
    help="GTF, GFF3, refFlat, or TSSs as BED. Annotates each locus with its nearest gene.",
    formats="gtf,gtf.gz,gff3,gff3.gz,bed,tabular",
)
GENE_SETS = Input(
    label="Gene sets", help="A GMT file, such as MSigDB's. Requires the genes.", formats="txt", concatenates_files=True
)
PROMOTERS = Input(
    label="Known promoters", help="To overlap with the TSS-proximal loci. Requires the genes.", formats=REGION_FORMATS
)
ENHANCERS = Input(
    label="Known enhancers",
    help="To overlap with the TSS-distal loci. Requires the genes.",
    formats=REGION_FORMATS,
)
COLORS = Input(
    label="Colours of the chromatin states",
    help="One line per state: its label, and its colour as #E69F00 or 230,159,0.",
    formats="txt",
)
