"""The inputs and outputs of `levels`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, Output
from chromlineage.core.spec.tool import ColumnNameParameters, ConditionParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.study.sample_tables import TableSource
    from chromlineage.io.study.samples import SamplesSource

SAMPLES = Output(
    "samples.tsv",
    "Size factor of each sample",
    {"sample": str, "cell_type": str, "replicate": str, "batch": str, "condition": str, "depth": float, "floor": float},
    optional=True,
)


@define_spec
class LevelsSpec(ConditionParameters, ColumnNameParameters, ToolSpec):
    """Normalize all samples for library size, to log2 accessibility.

    Uses the first available input: counts, else signal, else the scores of the peaks at the loci. A sample sheet
    assigns columns to replicates and batches; without one, B_rep1 and B_rep2 are replicates of B.
    """

    samples: SamplesSource | None = declare_input(inputs.SAMPLES_OR_PEAKS, default=None)
    loci: LociSource | None = declare_input(
        inputs.LOCI, default=None, help="Required with peaks. With counts or signal, they select the rows."
    )
    counts: TableSource | None = declare_input(inputs.COUNTS, default=None)
    signal: TableSource | None = declare_input(
        inputs.SIGNAL, default=None, help="Loci by samples: sample_signal.tsv of quantify, or any coverage values."
    )

    outputs = (
        Output("levels.tsv", "Normalized log2 accessibility", optional=True, content="levels"),
        Output("calls.tsv", "Depth-normalized calls", LOCUS_COLUMNS, optional=True, content="calls"),
        Output("signal.tsv", "Normalized signal", LOCUS_COLUMNS, optional=True, content="signal"),
        SAMPLES,
    )
    libraries = ("scipy",)
