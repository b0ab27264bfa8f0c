"""Chunks of genome-wide tracks, and the values of one track at the loci."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, IntArray

COVERAGE_FORMATS = ("bigWig", "bedGraph")
FRAGMENT_FORMATS = ("BAM", "fragments")
STATES_FORMAT = "states"


@dataclass(frozen=True, eq=False)
class TrackChunk:
    """A chunk of a track's intervals, sorted by start, in the loci's linear coordinates (`to_linear_positions`).

    `values` holds signal, or codes into `labels`. Fragments have none.
    """

    start: IntArray
    end: IntArray
    values: Array
    labels: tuple[str, ...] = ()

    @classmethod
    def from_unsorted(
        cls, start: IntArray, end: IntArray, values: Array | None = None, labels: tuple[str, ...] = ()
    ) -> Self:
        """Sort, and drop empty intervals and those on other chromosomes, whose positions are negative."""
        valid_rows = np.flatnonzero((start >= 0) & (end > start))
        order = valid_rows[np.argsort(start[valid_rows], kind="stable")]
        return cls(start[order], end[order], np.empty(0) if values is None else values[order], labels)

    def to_insertion_sites(self) -> TrackChunk:
        """Return the first and the last base of each interval: for a fragment, its two Tn5 insertion sites."""
        positions = np.r_[self.start, self.end - 1]
        return TrackChunk.from_unsorted(positions, positions + 1, np.tile(self.values, 2) if len(self.values) else None)


@dataclass(frozen=True, eq=False)
class TrackMeasurement:
    """One sample's signal (float32) or states (codes into `labels`) at every locus."""

    cell_type: str
    replicate: str
    format: str
    values: Array
    labels: tuple[str, ...] = ()
    condition: str = ""

    def find_observed_states(self) -> IntArray:
        """Return the codes of the `labels` that occur at one or more loci."""
        return np.flatnonzero(np.bincount(self.values + 1)[1:])


def flag_quiescent_states(labels: Iterable[str]) -> BoolArray:
    """Return a mask of the quiescent states, which IDEAS labels `0` and ChromHMM models `Quies` or similar."""
    return np.array([label == "0" or "quies" in label.casefold() for label in labels], dtype=bool)
