"""The depth-normalized features that clustering derives from the levels of a study."""

from dataclasses import dataclass
from typing import Self

from chromlineage.core.arrays import Array, BoolArray, IntArray, set_arrays_read_only

MAX_RANK_SCORE = 255  # rank scores fit in a uint8, and integer sums are independent of the order of the loci


@dataclass(frozen=True, eq=False)
class NormalizedCalls:
    """Features that are independent of sequencing depth, aligned to the rows and columns of a call matrix.

    Attributes
    ----------
    calls
        The depth-normalized calls.
    rank_scores
        Decrease linearly with rank, from `MAX_RANK_SCORE` at a cell type's most accessible locus to 0 after its
        top-ranked loci.
    breadths
        For each locus, the number of cell types whose signal is near the locus's maximum.
    centered_levels
        Each locus's levels minus their mean, in units of 0.01 log2. None if the input is peaks, whose centered levels
        cluster no better than the calls.
    """

    calls: BoolArray
    rank_scores: Array
    breadths: IntArray
    centered_levels: Array | None = None

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "calls", "rank_scores", "breadths")

    def take(self, rows: Array) -> Self:
        centered_levels = None if self.centered_levels is None else self.centered_levels[rows]
        return type(self)(self.calls[rows], self.rank_scores[rows], self.breadths[rows], centered_levels)
