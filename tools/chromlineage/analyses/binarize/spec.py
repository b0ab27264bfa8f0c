"""The inputs, parameters and outputs of `binarize`."""

from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import LOCUS_COLUMNS, Output
from chromlineage.core.spec.parameter_types import Integer, Number
from chromlineage.core.spec.tool import ConditionParameters, ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.study.samples import SamplesSource
    from chromlineage.io.tables.matrix import MatrixSource

_TABLE_INPUT = Input(
    label="Signal, count or call matrix",
    help="Instead of peaks: a table of loci by samples, such as nf-core's consensus table.",
    formats=inputs.TABLE_FORMATS,
)

SAMPLES_OUTPUT = Output(
    "samples.tsv", "Open loci by sample", {"cell_type": str, "replicate": str, "peaks": int, "open_loci": int}
)


@define_parameters
class BinarizeParameters:
    min_replicates: int | None = declare_parameter(
        Integer(1),
        "Minimum replicates with an open call",
        default=None,
        default_description="half of a cell type's replicates, but at least two where it has two",
    )


@define_spec
class BinarizeSpec(BinarizeParameters, ConditionParameters, ToolSpec):
    """Call binary accessibility: each locus open or closed in each cell type.

    Provide loci with a sample sheet or peak files: a locus is open where a peak overlaps it by at least 1 bp. Or
    provide a table of signal, counts or calls; loci are then optional, and select its rows.
    """

    samples: SamplesSource | None = declare_input(inputs.SAMPLES_OR_PEAKS, default=None)
    loci: LociSource | None = declare_input(inputs.LOCI, default=None)
    table: MatrixSource | None = declare_input(_TABLE_INPUT, default=None)
    _: KW_ONLY
    threshold: float | None = declare_parameter(
        Number(), "Minimum table value of an open locus", "Omit it if the table holds calls.", default=None
    )

    main_output = Output("calls.tsv", "Binary accessibility calls", LOCUS_COLUMNS, content="calls")
    outputs = (
        SAMPLES_OUTPUT,
        Output(
            "cell_types.tsv",
            "Open loci by cell type",
            {"cell_type": str, "replicates": int, "required": int, "open_loci": int},
        ),
        Output(
            "replicates.tsv",
            "Replicate concordance",
            {"cell_type": str, "replicate_a": str, "replicate_b": str, "jaccard": float},
        ),
    )
