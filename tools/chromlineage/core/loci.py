"""Genomic intervals: 0-based and half-open."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from chromlineage.core.arrays import Array, FloatArray, IntArray, get_read_only_view, set_arrays_read_only
from chromlineage.core.caching import cached_on_instance
from chromlineage.core.names import match_chromosomes

NO_CHROMOSOME = "."
NO_SUMMIT = -1
POSITION_BITS = 40  # the low bits of a linear position; the chromosome code is in the bits above


@dataclass(frozen=True, eq=False)
class Intervals:
    """Row i lies on `chromosomes[chrom[i]]`, from `start[i]` up to but not including `end[i]`."""

    chromosomes: tuple[str, ...]
    chrom: IntArray
    start: IntArray
    end: IntArray

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "chrom", "start", "end")

    def __len__(self) -> int:
        return len(self.start)

    def take(self, rows: Array | slice) -> Self:
        """Return the intervals that `rows` selects: an index array, a boolean mask or a slice."""
        columns: dict[str, Any] = {field.name: getattr(self, field.name)[rows] for field in fields(self)[1:]}
        return replace(self, **columns)

    def to_linear_positions(self, positions: IntArray, chromosomes: Sequence[str] | None = None) -> IntArray:
        """Convert one position per row to a genome-wide linear position: `(code << POSITION_BITS) + position`.

        No two chromosomes are adjacent in these coordinates. With `chromosomes`, the codes are indices into that list,
        and a row on a chromosome that is not in it gets a negative position.
        """
        codes = np.arange(len(self.chromosomes)) if chromosomes is None else self.map_chromosome_codes(chromosomes)
        return (codes << POSITION_BITS).take(self.chrom) + positions

    def map_chromosome_codes(self, chromosomes: Sequence[str]) -> IntArray:
        """Return the index in `chromosomes` of each of `self.chromosomes`, or -1. `chr1` matches `1`."""
        code_by_name = {name: code for code, name in enumerate(chromosomes)}
        matched_names = match_chromosomes(self.chromosomes, chromosomes)
        return np.array(
            [code_by_name[matched_names[name]] if name in matched_names else -1 for name in self.chromosomes],
            dtype=np.int64,
        )

    @cached_on_instance
    def get_genome_order(self) -> IntArray:
        """Return the rows sorted by chromosome, start and end. Use it where a result must not depend on file order."""
        return get_read_only_view(np.lexsort((self.end, self.to_linear_positions(self.start))))

    @cached_on_instance
    def get_genome_ranks(self) -> IntArray:
        """Return each row's rank in `get_genome_order`, which is the inverse permutation."""
        return get_read_only_view(np.argsort(self.get_genome_order(), kind="stable"))

    def format_region(self, row: int | np.integer[Any]) -> str:
        return f"{self.chromosomes[self.chrom[row]]}:{self.start[row]}-{self.end[row]}"

    def format_regions(self) -> pd.Index[str]:
        """Format each row as `chrom:start-end`."""
        start, end = (pa.array(coordinates).cast(pa.string()) for coordinates in (self.start, self.end))
        chrom = pa.array([f"{name}:" for name in self.chromosomes], pa.string()).take(self.chrom)
        return pd.Index(pc.binary_join_element_wise(chrom, start, "-", end, "").to_pandas())

    def to_frame(self) -> pd.DataFrame:
        chrom = pd.Categorical.from_codes(self.chrom, pd.Index(self.chromosomes))
        return pd.DataFrame({"chrom": chrom, "start": self.start, "end": self.end})


@dataclass(frozen=True, eq=False)
class Loci(Intervals):
    """The rows of every matrix and grouping: distinct 0-based, half-open intervals with ids.

    The rows of a matrix without coordinates are numbered consecutively on the chromosome `.`.

    Attributes
    ----------
    chromosomes
        The chromosome names.
    chrom
        For each locus, the index of its chromosome in `chromosomes`.
    start
        The 0-based start of each locus.
    end
        The exclusive end of each locus.
    ids
        The id of each locus.
    """

    ids: pd.Index[str]

    @classmethod
    def from_intervals(cls, intervals: Intervals, ids: pd.Index[str] | None = None) -> Self:
        """Build loci from `intervals`. If `ids` is None, each id is `chrom:start-end`."""
        names = intervals.format_regions() if ids is None else ids
        return cls(intervals.chromosomes, intervals.chrom, intervals.start, intervals.end, names)

    @property
    def has_coordinates(self) -> bool:
        return self.chromosomes != (NO_CHROMOSOME,)

    def find_rows(self, other: Intervals) -> IntArray:
        """Return, for each interval of `other`, the row of the locus with the same coordinates, or -1."""
        linear_starts, other_linear_starts = (
            self.to_linear_positions(self.start),
            other.to_linear_positions(other.start, self.chromosomes),
        )
        if np.array_equal(linear_starts, other_linear_starts) and np.array_equal(self.end, other.end):
            return np.arange(len(self))
        index = pd.MultiIndex.from_arrays([linear_starts, self.end])
        return index.get_indexer(pd.MultiIndex.from_arrays([other_linear_starts, other.end]))

    def to_frame(self) -> pd.DataFrame:
        """Convert to a table with one row per locus.

        Returns
        -------
        pandas.DataFrame
            The columns chrom, start, end and id.
        """
        return super().to_frame().assign(id=self.ids)


@dataclass(frozen=True, eq=False)
class Peaks(Intervals):
    """Peaks or other regions. `summit` is a position on the chromosome, or `NO_SUMMIT`."""

    summit: IntArray
    score: FloatArray

    def __post_init__(self) -> None:
        set_arrays_read_only(self, "chrom", "start", "end", "summit", "score")

    @property
    def has_summits(self) -> bool:
        return bool((self.summit != NO_SUMMIT).any())

    def compute_centers(self) -> IntArray:
        """Return each peak's summit, or its midpoint if it has no summit."""
        return np.where(self.summit == NO_SUMMIT, (self.start + self.end) // 2, self.summit)


@dataclass(frozen=True, eq=False)
class Variants(Peaks):
    """Genetic variants, as 1-bp regions.

    `score` is each variant's weight, such as its fine-mapping posterior; all NaN in an unweighted set.
    """

    ids: pd.Index[str]
