"""The inputs, parameters and outputs of `check`."""

from typing import TYPE_CHECKING

from chromlineage.analyses.expression.spec import EXPRESSION
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, Output
from chromlineage.core.spec.parameter_types import Flag
from chromlineage.core.spec.tool import ColumnNameParameters, ConditionParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.genes import GeneSetsSource, GenesSource
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.intervals.peaks import PeaksSource
    from chromlineage.io.intervals.regions import BlacklistSource, RegionsSource
    from chromlineage.io.intervals.sizes import ChromosomeSizesSource
    from chromlineage.io.parsing.text import PathLike
    from chromlineage.io.sequence.motifs import MotifsSource
    from chromlineage.io.study.sample_tables import TableSource
    from chromlineage.io.study.samples import SamplesSource
    from chromlineage.io.tables.expression import ExpressionSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.tracks.colors import ColorsSource
    from chromlineage.io.trees.lineage import LineageSource

_SHEET_COLUMNS = dict.fromkeys(
    ("cell_type", "replicate", "peaks", "signal", "states", "sample", "batch", "condition"), str
)


@define_spec
class StudySources(ColumnNameParameters):
    """The inputs of a whole study, which `check` and `run` share."""

    samples: SamplesSource | None = declare_input(inputs.SAMPLES_OR_PEAKS, default=None)
    tree: LineageSource | None = declare_input(inputs.TREE, default=None)
    loci: LociSource | None = declare_input(
        inputs.LOCI, default=None, help="A BED file, in place of the consensus peak set."
    )
    calls: MatrixSource | None = declare_input(
        inputs.CALLS, default=None, help="In place of peaks: loci by cell types, 0 or 1."
    )
    signal: MatrixSource | None = declare_input(
        inputs.SIGNAL, default=None, help="In place of tracks: loci by cell types or by samples."
    )
    states: MatrixSource | None = declare_input(
        inputs.STATES, default=None, help="In place of tracks: loci by cell types."
    )
    blacklist: BlacklistSource | None = declare_input(inputs.BLACKLIST, default=None)
    chrom_sizes: ChromosomeSizesSource | None = declare_input(inputs.CHROM_SIZES, default=None)
    motifs: MotifsSource | None = declare_input(inputs.MOTIFS, default=None)
    genome: PathLike | None = declare_input(inputs.GENOME, default=None)
    sequences: PathLike | None = declare_input(inputs.SEQUENCES, default=None)
    regions: RegionsSource = declare_input(inputs.REGIONS, default=())
    genes: GenesSource | None = declare_input(inputs.GENES, default=None)
    gene_sets: GeneSetsSource | None = declare_input(inputs.GENE_SETS, default=None)
    promoters: PeaksSource | None = declare_input(inputs.PROMOTERS, default=None)
    enhancers: PeaksSource | None = declare_input(inputs.ENHANCERS, default=None)
    colors: ColorsSource | None = declare_input(inputs.COLORS, default=None)
    counts: TableSource | None = declare_input(inputs.COUNTS, default=None)
    expression: ExpressionSource | None = declare_input(EXPRESSION, default=None)


@define_parameters
class CheckParameters:
    keep_samples: bool = declare_parameter(
        Flag(),
        "Keep samples that fail QC",
        "They are reported in a warning, but neither rejected nor excluded.",
        default=False,
    )


@define_parameters
class CheckSpec(StudySources, ConditionParameters, CheckParameters, ToolSpec):
    """Validate the inputs of a study and run sample QC.

    Every problem is listed before any analysis starts, and each sample is compared with the others. The optional output
    is a sample QC table and a validated copy of the sample sheet, the loci and the matrices.
    """

    skip_sample_files: bool = declare_parameter(
        Flag(), "Read the sample sheet, but none of the files it lists", default=False
    )

    outputs = (
        Output("samples.tsv", "Sample sheet", _SHEET_COLUMNS),
        Output(
            "sample_quality.tsv",
            "Sample QC",
            {
                "sample": str,
                "cell_type": str,
                "replicate": str,
                "status": str,
                "sites": int,
                "reads": int,
                "overlap": float,
                "correlation": float,
                "closest": str,
                "rank": int,
                "evidence": str,
            },
            optional=True,
        ),
        Output("loci.bed", "Loci", optional=True),
        Output("calls.tsv", "Calls", LOCUS_COLUMNS, optional=True, content="calls"),
        Output("signal.tsv", "Signal", LOCUS_COLUMNS, optional=True, content="signal"),
        Output("sample_signal.tsv", "Signal of each sample", LOCUS_COLUMNS, optional=True, content="signal"),
        Output("columns.tsv", "Sample sheet of the count or signal columns", _SHEET_COLUMNS, optional=True),
        Output("counts.tsv", "Counts", optional=True),
        Output("states.tsv", "States", LOCUS_COLUMNS, optional=True, content="states"),
        Output("expression.tsv", "Expression", optional=True),
    )
    requires_output = False
    libraries = ("networkx", "scipy")
