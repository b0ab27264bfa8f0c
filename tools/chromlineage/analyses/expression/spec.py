"""The inputs, parameters and outputs of `expression`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, Output
from chromlineage.core.spec.parameter_types import Choice, Number
from chromlineage.core.spec.tool import ConditionParameters, SeedParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.genes import GenesSource
    from chromlineage.io.parsing.table import Source
    from chromlineage.io.study.samples import SamplesSource
    from chromlineage.io.tables.expression import ExpressionSource
    from chromlineage.io.tables.groups import GroupsSource
    from chromlineage.io.tables.matrix import MatrixSource
    from chromlineage.io.trees.lineage import LineageSource

EXPRESSION = Input(
    label="Expression",
    help="RNA-seq, as genes by cell types or samples: counts, normalized values or their logs. Requires the genes.",
    formats=inputs.TABLE_FORMATS,
)
_MOTIF_TESTS = Input(
    label="Enriched motifs",
    help="motifs.tsv from enrichment, on the same groups. Used to rank the transcription factors of these motifs.",
    formats=inputs.TABLE_FORMATS,
)

TARGETS = Output(
    "targets.tsv",
    "Target genes",
    {
        "group": str,
        "gene": str,
        "log2_fold_change": float,
        "correlation": float,
        "q": float,
        "loci": int,
        "id": str,
        "distance": int,
        **GROUP_NAME_COLUMN,
    },
)
FACTORS = Output(
    "factors.tsv",
    "Candidate transcription factors",
    {
        "group": str,
        "factor": str,
        "motif_name": str,
        "motif_q": float,
        "named": bool,
        "level": float,
        "expressed": bool,
        "log2_fold_change": float,
        "correlation": float,
        "follows": bool,
        **GROUP_NAME_COLUMN,
    },
    optional=True,
)
AGREEMENT = Output(
    "agreement.tsv",
    "Agreement on each branch",
    {"parent": str, "child": str, "correlation": float, "changed_genes": int, "same_direction": float},
    optional=True,
)


@define_parameters
class ExpressionParameters:
    expression_scale: str = declare_parameter(
        Choice(
            {
                "auto": "log2 if any value is negative, or if some are non-integer and none exceeds 30; else linear",
                "linear": "counts, TPM or the like",
                "log2": "their log2",
                "ln": "their natural log, as from Seurat or Scanpy",
                "log10": "their log10",
            }
        ),
        "Scale of the expression values",
        default="auto",
    )
    target_fdr: float = declare_parameter(
        Number(exclusive_minimum=0, maximum=1),
        "False discovery rate of the target genes",
        "The expected fraction of false positives in a group's list, estimated by permuting the expression.",
        default=0.25,
    )


@define_spec
class ExpressionSpec(ExpressionParameters, ConditionParameters, SeedParameters, ToolSpec):
    """Find each group's candidate target genes and transcription factors from RNA-seq.

    A target gene has a TSS within 50 kb of the group's loci, and its expression correlates with their accessibility.
    Given the changes from branches and their tree, it also reports how well differential accessibility agrees with
    the change in expression on each branch.
    """

    calls: MatrixSource = declare_input(inputs.CALLS)
    groups: GroupsSource = declare_input(inputs.GROUPS)
    expression: ExpressionSource = declare_input(EXPRESSION)
    genes: GenesSource = declare_input(inputs.GENES, help="GTF, GFF3, refFlat, or TSS positions as BED.")
    tree: LineageSource | None = declare_input(
        inputs.TREE, default=None, help="For groups that are the changes on its branches."
    )
    motif_tests: Source | None = declare_input(_MOTIF_TESTS, default=None)
    samples: SamplesSource | None = declare_input(
        inputs.SAMPLES, default=None, help="Needed only if the expression columns are named by its sample names."
    )

    outputs = (
        TARGETS,
        Output(
            "group_tests.tsv",
            "Test of each group",
            {
                "group": str,
                "size": int,
                "genes": int,
                "following": int,
                "expected": float,
                "p": float,
                "adjusted_p": float,
                "targets": int,
                **GROUP_NAME_COLUMN,
            },
        ),
        FACTORS,
        AGREEMENT,
        Output(
            "cell_types.tsv",
            "Agreement in each cell type",
            {"cell_type": str, "samples": int, "correlation": float, "best_match": str},
        ),
    )
    libraries = ("networkx", "scipy")
    resources = "single"
