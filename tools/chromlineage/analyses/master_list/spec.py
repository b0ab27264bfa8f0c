"""The inputs, parameters and outputs of `master-list`."""

from typing import TYPE_CHECKING

from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Choice, Integer
from chromlineage.core.spec.tool import ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.regions import BlacklistSource
    from chromlineage.io.intervals.sizes import ChromosomeSizesSource
    from chromlineage.io.study.samples import SamplesSource

SAMPLES_OUTPUT = Output(
    "samples.tsv", "Peak counts by sample", {"cell_type": str, "replicate": str, "peaks": int, "without_summit": int}
)


@define_parameters
class MasterListParameters:
    method: str = declare_parameter(
        Choice(
            {
                "auto": "summit if every file has summits, else union",
                "summit": "fixed-width windows around summits, selected from left to right, as in George et al. 2021",
                "union": "merge overlapping peaks, as in Snapshot",
                "iterative": "fixed-width windows around summits, by iterative overlap removal, as in ArchR",
            }
        ),
        "Consensus peak method",
        default="auto",
    )
    window: int = declare_parameter(Integer(1), "Summit window width (bp)", default=500)


@define_spec
class MasterListSpec(MasterListParameters, ToolSpec):
    """Build a consensus peak set from the peaks of all samples.

    Provide a sample sheet, or only the peak files. The resulting loci do not overlap.
    """

    samples: SamplesSource | None = declare_input(inputs.SAMPLES_OR_PEAKS, default=None)
    blacklist: BlacklistSource | None = declare_input(inputs.BLACKLIST, default=None)
    chrom_sizes: ChromosomeSizesSource | None = declare_input(inputs.CHROM_SIZES, default=None)

    main_output = Output("loci.bed", "Consensus peak set")
    outputs = (SAMPLES_OUTPUT,)
