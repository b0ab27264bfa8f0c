"""The parameters of read counting, which the tools share with the readers of alignments and fragments."""

from chromlineage.core.spec.options import declare_parameter, define_parameters
from chromlineage.core.spec.parameter_types import Flag, Integer


@define_parameters
class CountingParameters:
    insertions: bool = declare_parameter(
        Flag(), "Count Tn5 insertions", "Count both ends of each fragment instead of the fragment.", default=False
    )


@define_parameters
class QuantifyParameters(CountingParameters):
    min_mapq: int = declare_parameter(
        Integer(0, 255), "Minimum mapping quality (MAPQ) of a BAM or CRAM read", default=0
    )
    keep_duplicates: bool = declare_parameter(
        Flag(), "Count BAM and CRAM reads that are marked as duplicates", default=False
    )
