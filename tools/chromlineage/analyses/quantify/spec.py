"""The inputs, parameters and outputs of `quantify`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, Output
from chromlineage.core.spec.parameter_types import Flag
from chromlineage.core.spec.read_counting import QuantifyParameters
from chromlineage.core.spec.tool import ConditionParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.parsing.text import PathLike
    from chromlineage.io.study.samples import SamplesSource

_PARTS_INPUT = Input(
    label="Partial results of raw jobs", help="Instead of the sample sheet.", formats="tabular", allows_multiple=True
)

SAMPLES_OUTPUT = Output(
    "samples.tsv",
    "Total signal and scale factor per track",
    {"cell_type": str, "replicate": str, "format": str, "total": float, "scale": float, "covered_share": float},
    optional=True,
)


@define_spec
class QuantifySpec(QuantifyParameters, ConditionParameters, ToolSpec):
    """Quantify signal and chromatin states at each locus.

    Signal comes from bigWig, bedGraph, BAM, CRAM or fragments files, and states from BED, bedGraph or bigBed.
    """

    samples: SamplesSource | None = declare_input(inputs.SAMPLES, default=None)
    loci: LociSource | None = declare_input(
        inputs.LOCI, default=None, required=True, help="BED, or any table with their coordinates."
    )
    parts: Sequence[PathLike] = declare_input(_PARTS_INPUT, default=())
    _: KW_ONLY
    raw: bool = declare_parameter(
        Flag(), "Write only part.tsv, a partial result for a later job to merge", default=False
    )

    outputs = (
        Output("signal.tsv", "Signal", LOCUS_COLUMNS, optional=True, content="signal"),
        Output("sample_signal.tsv", "Unscaled signal per sample", LOCUS_COLUMNS, optional=True, content="signal"),
        Output("states.tsv", "Chromatin states", LOCUS_COLUMNS, optional=True, content="states"),
        SAMPLES_OUTPUT,
        Output("part.tsv", "Partial result of a raw job", optional=True),
    )
    libraries = ("pysam",)
