"""Each group's level at each locus, adjusted for batch, and how noisy that locus is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from chromlineage.analyses.levels.design import Design
from chromlineage.analyses.levels.scaling import pilot_rows
from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.levels import Levels
from chromlineage.core.threads import parallel_map

EVERY_LOCUS = slice(None)
_MOST_PRIOR_FREEDOM = 50.0  # however alike the loci seem, a few are always noisier than the rest
_MOST_NOISE = 10.0  # times the typical variance; noisier loci say no more about how far loci differ
_LEAST_NOISE = 0.25  # times the typical variance; keeps copies of one library from looking exact


@dataclass(frozen=True, eq=False)
class Difference:
    """One group minus another at the loci `rows`; at the others neither has a read or a peak.

    `score` is the difference over its standard error `error`, and follows Student's t with `freedom` if there
    are replicates.
    """

    rows: IntArray
    log2_fold_change: FloatArray
    score: FloatArray
    error: FloatArray
    freedom: FloatArray | None


class Residuals(NamedTuple):
    """Samples × loci: squared residuals, the fitted values, and each residual's degrees of freedom."""

    squares: FloatArray
    fitted: FloatArray
    freedom: FloatArray


class Fit(ABC):
    """`means` is groups × loci, and `batch_effects` batches × loci.

    A sample's variance is a function of its level, which a kind of evidence defines, times its locus's `noise`.
    That factor is moderated towards 1 as in limma (Smyth 2004), and has `freedom`; without replicates it is 1.
    """

    def __init__(self, levels: Levels) -> None:
        self.levels, self.design, self.pilot = levels, Design(levels.samples), pilot_rows(levels.loci)
        self.floors = (self.design.by_group @ levels.detection_limits / self.design.sizes).astype(np.float32)
        self.has_replicates = bool(self.design.freedom.any())
        size = len(levels.loci)
        self.means = np.empty((len(self.design.groups), size), np.float32)
        self.batch_effects = np.zeros((self.design.batches if self.design.adjusts else 0, size), np.float32)
        self._squares, self._own_freedom = np.zeros((2, size), np.float32)
        if self.has_replicates:
            self._learn_variance()
        parallel_map(self._fit_chunk, self.design.chunks(size))
        self.noise, self.freedom = self._moderate()

    @abstractmethod
    def _estimate(self, values: FloatArray) -> tuple[FloatArray, FloatArray]:
        """The groups' means and the batches' effects, from levels as samples × loci."""

    @abstractmethod
    def _residuals(self, values: FloatArray, means: FloatArray, batch_effects: FloatArray) -> Residuals: ...

    @abstractmethod
    def _variance(self, fitted: FloatArray) -> FloatArray:
        """Samples × loci, in the units of the residuals."""

    @abstractmethod
    def _learn_variance(self) -> None:
        """Fit `_variance` to the replicates."""

    @abstractmethod
    def difference(self, later: int, earlier: int) -> Difference: ...

    @abstractmethod
    def inferred_difference(self, levels: FloatArray, floors: FloatArray, variance: FloatArray) -> Difference:
        """The first of two rows of `level` minus the second, where one belongs to no group of samples."""

    @abstractmethod
    def level(self, group: int, rows: IntArray | slice = EVERY_LOCUS) -> FloatArray:
        """The best guess at a group's true level, in log2 units; NaN where its tracks have a gap."""

    @abstractmethod
    def signal(self, group: int) -> FloatArray:
        """A group's mean before the log."""

    @abstractmethod
    def is_seen(self, group: int) -> BoolArray:
        """Where any of its samples has a read or a peak."""

    @abstractmethod
    def level_variance(self, group: int) -> FloatArray: ...

    def group_of(self, cell_type: str, condition: str | None = None) -> int:
        return self.design.groups[cell_type, self.levels.reference if condition is None else condition]

    @property
    def replicated(self) -> list[str]:
        return [name for name in self.levels.cell_types if self.design.sizes[self.group_of(name)] > 1]

    def _samples_by_loci(self, rows: Array | slice) -> FloatArray:
        return np.ascontiguousarray(self.levels.values[rows].T)

    def _residuals_at(self, rows: IntArray) -> Residuals:
        def of_chunk(chunk: slice) -> Residuals:
            values = self._samples_by_loci(rows[chunk])
            return self._residuals(values, *self._estimate(values))

        chunks = parallel_map(of_chunk, self.design.chunks(len(rows)))
        return Residuals(*map(np.hstack, zip(*chunks, strict=True)))

    def _fit_chunk(self, rows: slice) -> None:
        values = self._samples_by_loci(rows)
        self.means[:, rows], batch_effects = means_and_batches = self._estimate(values)
        if self.design.adjusts:
            self.batch_effects[:, rows] = batch_effects
        if self.has_replicates:
            found = self._residuals(values, *means_and_batches)
            self._squares[rows] = (found.squares / self._variance(found.fitted)).sum(axis=0, where=found.freedom > 0)
            self._own_freedom[rows] = found.freedom.sum(axis=0)

    def _moderate(self) -> tuple[FloatArray, FloatArray | None]:
        """The prior's weight comes from how much more the loci's variances differ than chance would make them."""
        unit = np.ones(len(self.levels.loci), np.float32)
        if not self.has_replicates:
            return unit, None
        if self.levels.evidence == "peaks":  # a peak that one replicate lacks says nothing of other cell types' noise
            return unit, unit * np.float32(_MOST_PRIOR_FREEDOM)
        measured = self.pilot[self._own_freedom[self.pilot] > 0]
        freedom = self._own_freedom[measured].astype(float)
        ratios = np.minimum(self._squares[measured] / freedom, _MOST_NOISE)
        prior = _MOST_PRIOR_FREEDOM
        if ratios.any():
            spread = freedom @ (ratios / np.average(ratios, weights=freedom) - 1) ** 2
            excess = (spread - 2 * len(freedom)) / (freedom + 2).sum()
            prior = min(4 + 2 / excess, prior) if excess > 0 else prior
        total = self._own_freedom + np.float32(prior)
        return np.maximum((self._squares + np.float32(prior)) / total, _LEAST_NOISE), total
