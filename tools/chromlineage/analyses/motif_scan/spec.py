"""The inputs, parameters and outputs of `motif-scan`."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY
from typing import TYPE_CHECKING

from chromlineage.core.errors import SettingError
from chromlineage.core.spec import inputs
from chromlineage.core.spec.options import Input, declare_input, declare_parameter, define_parameters, define_spec
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Number, Text
from chromlineage.core.spec.tool import ToolSpec

if TYPE_CHECKING:
    from chromlineage.io.intervals.loci import LociSource
    from chromlineage.io.parsing.text import PathLike
    from chromlineage.io.sequence.hits import HitsSource
    from chromlineage.io.sequence.motifs import MotifsSource

SINGLE_CHUNK = "1/1"
_PARTS = Input(
    label="Hits of chunks to merge", help="Instead of motifs and sequences.", formats="txt", allows_multiple=True
)


def parse_chunk(chunk: str) -> tuple[int, int]:
    """Parse "i/N" into the 1-based chunk number i and the chunk count N."""
    match = re.fullmatch(r"([0-9]{1,5})/([0-9]{1,5})", str(chunk))
    if not match or not 1 <= int(match[1]) <= int(match[2]):
        raise SettingError(f"chunk must be i/N with i from 1 to N, such as 2/8, not {chunk!r}")
    return int(match[1]), int(match[2])


@define_parameters
class MotifScanParameters:
    motif_p: float = declare_parameter(
        Number(exclusive_minimum=0, maximum=1e-3),
        "P-value threshold of a motif match",
        "The probability of a match at one position and strand of background sequence.",
        default=5e-6,
    )
    background_gc: float = declare_parameter(Number(0.1, 0.9), "GC content of the background model", default=0.5)


@define_spec
class MotifScanSpec(MotifScanParameters, ToolSpec):
    """Scan both strands of each locus for motif matches.

    `enrichment` reuses the hits for any grouping. Both tools merge the hits of chunks.
    """

    loci: LociSource = declare_input(
        inputs.LOCI, help="BED, or any table with their coordinates, such as the calls.", formats=inputs.REGION_FORMATS
    )
    motifs: MotifsSource | None = declare_input(inputs.MOTIFS, default=None)
    genome: PathLike | None = declare_input(inputs.GENOME, default=None)
    sequences: PathLike | None = declare_input(inputs.SEQUENCES, default=None)
    parts: Sequence[HitsSource] = declare_input(_PARTS, default=())
    _: KW_ONLY
    chunk: str = declare_parameter(Text("I/N", parse_chunk), "Scan only chunk I of N", default=SINGLE_CHUNK)

    main_output = Output("hits.tsv", "Motif hits", attribute="_hits")
    outputs = (
        Output("motifs.tsv", "Loci with each motif", {"motif_id": str, "motif_name": str, "width": int, "loci": int}),
    )
    libraries = ("pysam", "scipy")
    resources = "medium"
