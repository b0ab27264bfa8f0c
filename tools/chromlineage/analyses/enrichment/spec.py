"""The inputs, parameters and outputs of `enrichment`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from chromlineage.analyses.motif_scan.spec import MotifScanParameters
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, LOCUS_COLUMNS, ColumnSpec, Output
from chromlineage.core.spec.parameter_types import Choice, Flag
from chromlineage.core.spec.tool import SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.genes import GeneSetsSource, GenesSource
    from chromlineage.io.intervals.peaks import PeaksSource
    from chromlineage.io.intervals.regions import RegionsSource
    from chromlineage.io.parsing.table import Source
    from chromlineage.io.parsing.text import PathLike
    from chromlineage.io.sequence.hits import HitsSource
    from chromlineage.io.sequence.motifs import MotifsSource
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.matrix import MatrixSource

_HITS = Input(
    label="Precomputed motif hits",
    help="Instead of motifs: the output of motif-scan on the same loci, as one file or all its chunks.",
    formats="txt",
    allows_multiple=True,
)
_COCLUSTERS = Input(
    label="Co-cluster accessibility",
    help="accessibility.tsv from tree-cocluster, on the same groups. Motifs are scored where each group is open.",
    formats=inputs.TABLE_FORMATS,
)

MOTIFS = Output(
    "motifs.tsv",
    "Enriched motifs",
    {
        "group": str,
        "motif_id": str,
        "motif_name": str,
        "score": float,
        "p": float,
        "q": float,
        "size": int,
        "loci": int,
        "observed": int,
        "expected": float,
        "ratio": float,
        "r": float,
        "n": float,
        **GROUP_NAME_COLUMN,
    },
    optional=True,
)
MOTIF_MATRICES = Output(
    "motif_matrices.tsv",
    "Probability matrices of the top motifs",
    {"motif_id": str, "motif_name": str, "position": int, "A": float, "C": float, "G": float, "T": float},
    optional=True,
)


@define_parameters
class EnrichmentParameters(MotifScanParameters):
    null: str = declare_parameter(
        Choice(
            {
                "matched": "loci matched for GC content and width, and for region sets a genomic block bootstrap",
                "unmatched": "all loci as independent, so GC-rich groups and clustered regions give false positives",
            }
        ),
        "Null model for motif and region set enrichment",
        default="matched",
    )
    motif_loci: str = declare_parameter(
        Choice({"distal": "loci over 3 kb from a TSS", "all": "all loci"}),
        "Loci for motif enrichment if genes are given",
        default="distal",
    )
    export: bool = declare_parameter(
        Flag(),
        "Export each group with a matched background",
        "BED and FASTA files for GREAT, HOMER or MEME.",
        default=False,
    )


@define_spec
class EnrichmentSpec(EnrichmentParameters, SeedParameters, ToolSpec):
    """Test each group of loci for motif, region set and gene set enrichment.

    Give any of: motifs with a genome, precomputed motif hits, region sets, genes. The background of each test is all
    loci of the calls. The seed affects only the sampling of the exported backgrounds.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    groups: GroupsSource = declare_input(inputs.GROUPS)
    motifs: MotifsSource | None = declare_input(inputs.MOTIFS, default=None)
    genome: PathLike | None = declare_input(inputs.GENOME, default=None)
    sequences: PathLike | None = declare_input(inputs.SEQUENCES, default=None)
    hits: HitsSource | Sequence[HitsSource] = declare_input(_HITS, default=())
    regions: RegionsSource = declare_input(inputs.REGIONS, default=())
    genes: GenesSource | None = declare_input(inputs.GENES, default=None)
    gene_sets: GeneSetsSource | None = declare_input(inputs.GENE_SETS, default=None)
    promoters: PeaksSource | None = declare_input(inputs.PROMOTERS, default=None)
    enhancers: PeaksSource | None = declare_input(inputs.ENHANCERS, default=None)
    coclusters: Source | None = declare_input(_COCLUSTERS, default=None)

    outputs = (
        MOTIFS,
        Output(
            "regions.tsv",
            "Enriched regions",
            {
                "group": str,
                "regions": str,
                "loci": int,
                "observed": float,
                "expected": float,
                "ratio": float,
                "p": float,
                "q": float,
                **GROUP_NAME_COLUMN,
            },
            optional=True,
        ),
        Output(
            "variants.tsv",
            "Variants in each group",
            {
                "group": str,
                "regions": str,
                "chrom": str,
                "position": int,
                "variant": str,
                "weight": float,
                "id": str,
                "gene": ColumnSpec(str, optional=True),
                **GROUP_NAME_COLUMN,
            },
            optional=True,
        ),
        Output(
            "nearest_genes.tsv",
            "Nearest genes",
            {**LOCUS_COLUMNS, "gene": str, "distance": int, "location": str},
            optional=True,
        ),
        Output(
            "gene_sets.tsv",
            "Enriched gene sets",
            {
                "group": str,
                "gene_set": str,
                "loci": int,
                "observed": int,
                "expected": float,
                "ratio": float,
                "genes": int,
                "p_loci": float,
                "p_genes": float,
                "p": float,
                "q": float,
                "leading_genes": str,
                **GROUP_NAME_COLUMN,
            },
            optional=True,
        ),
        MOTIF_MATRICES,
        Output(
            "region_cell_types.tsv",
            "Association of region sets with cell types",
            {
                "regions": str,
                "cell_type": str,
                "groups": int,
                "enriched": int,
                "open": int,
                "enriched_and_open": int,
                "p": float,
                "q": float,
            },
            optional=True,
        ),
        Output(
            "annotation.tsv",
            "Proximal and distal fractions of each group",
            {
                "group": str,
                "loci": int,
                "proximal": float,
                "distal": float,
                "median_distance": float,
                "promoter": ColumnSpec(float, optional=True),
                "enhancer": ColumnSpec(float, optional=True),
                **GROUP_NAME_COLUMN,
            },
            optional=True,
        ),
        Output(
            "gene_starts.tsv",
            "TSS of each gene",
            {"gene": str, "chrom": str, "position": int, "strand": str},
            optional=True,
        ),
    )
    libraries = ("pysam", "scipy")
