"""The normalized log2 accessibility of all samples of a study."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from chromlineage.core.arrays import FloatArray, set_arrays_read_only
from chromlineage.core.loci import Loci
from chromlineage.core.matrix import Matrix
from chromlineage.core.samples import Sample

LevelsInputType = Literal["counts", "tracks", "peaks"]
LEVEL_DIGITS = 2  # decimals of the log2 values: a rounding error of 0.3%, far below the noise of any sample


@dataclass(frozen=True, eq=False)
class Levels:
    """Normalized log2 accessibility, loci × samples.

    Attributes
    ----------
    loci
        The locus of each row.
    samples
        The sample of each column.
    values
        The log2 accessibility, shape (locus_count, sample_count). NaN where a track has no data.
    evidence
        The input type: "counts", "tracks" or "peaks".
    depths
        The size factor of each sample: its sequencing depth relative to the mean sample.
    detection_limits
        The value of each sample at a locus without reads or without a peak.
    reference
        The reference condition, whose samples define the lineage.
    """

    loci: Loci
    samples: tuple[Sample, ...]
    values: FloatArray
    evidence: LevelsInputType
    depths: FloatArray
    detection_limits: FloatArray
    reference: str = ""

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "values", "depths", "detection_limits")

    def __repr__(self) -> str:
        return f"Levels({len(self.loci):,} loci × {len(self.samples)} samples, from {self.evidence})"

    @property
    def cell_types(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sample.cell_type for sample in self.samples if sample.condition == self.reference))

    def to_matrix(self) -> Matrix:
        return Matrix(self.loci, tuple(sample.column for sample in self.samples), self.values)

    def to_frame(self) -> pd.DataFrame:
        """Convert to a table with one row per locus.

        Returns
        -------
        pandas.DataFrame
            The columns chrom, start, end and id, then one column per sample.
        """
        return self.to_matrix().to_frame()
