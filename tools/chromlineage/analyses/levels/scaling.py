"""From counts, tracks or peak scores to levels that can be compared between samples."""

from collections.abc import Sequence

import numpy as np

from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.core.levels import LEVEL_DIGITS, Levels, LevelsInputType
from chromlineage.core.loci import Intervals, Loci, Peaks
from chromlineage.core.overlaps import find_overlapping_pairs
from chromlineage.core.samples import Sample
from chromlineage.core.threads import parallel_map

PRIOR_READS = 0.5  # added before the log, as in voom (Law et al. 2014)
# Tracks have no unit. Adding this share of the mean keeps the ratios of faint loci, which are noise, near 1.
_TRACK_OFFSET = 0.3
_NOMINAL_READS = 50  # at a track's mean locus, for `size_factor`
# The strongest peaks are nearly level, so their order says little: this share of a typical sample's peaks is
# added to each rank. The level then falls with the rank about as the log of real counts does.
_RANK_OFFSET = 0.1
_PILOT_LOCI = 20_000  # give a size factor to about 0.3%
_STEADY_FOLD = 1.2  # a locus that strays further than this, beyond counting noise, counts as if it had not
_AMPLE_READS = 10  # from here on a locus has a full vote on the size factor, however strong it is
_MOST_ROUNDS, _SETTLED = 100, 1e-3


def pilot_rows(loci: Intervals, most: int = _PILOT_LOCI) -> IntArray:
    """Loci spread evenly along the genome, from which the few figures of a whole study are estimated."""
    return loci.get_genome_order()[:: -(-len(loci) // most)]


def size_factor(counts: FloatArray, profile: FloatArray) -> float:
    """The factor by which `counts` exceed `profile` at the loci that do not change.

    This is Huber's estimate: near the median of ratios for deep counts, and the ratio of the sums for sparse ones,
    whose median is zero.
    """
    factor = float(counts.sum() / profile.sum()) if counts.any() else 0.0
    for _ in range(_MOST_ROUNDS if factor else 0):
        expected = factor * profile
        slack = np.sqrt(expected) + 2 / (1 + expected)
        steady = counts.clip(expected / _STEADY_FOLD - slack, expected * _STEADY_FOLD + slack)
        votes = 1 / (expected + _AMPLE_READS)
        step = float(steady @ votes / (expected @ votes))
        factor *= step
        if abs(step - 1) < _SETTLED:
            break
    return factor


def table_levels(loci: Loci, samples: Sequence[Sample], values: Array, evidence: LevelsInputType) -> Levels:
    """Counts or coverage, over each sample's size factor. No column may be empty."""
    depths, typical = _depths(values[pilot_rows(loci)].astype(float), evidence)
    offset = PRIOR_READS if evidence == "counts" else _TRACK_OFFSET * typical
    floor = np.round(np.log2(offset), LEVEL_DIGITS)
    levels = np.divide(values, depths, dtype=np.float32)
    levels += np.float32(2**floor)
    np.log2(levels, out=levels).round(LEVEL_DIGITS, out=levels)
    return Levels(loci, tuple(samples), levels, evidence, depths, np.full(len(samples), floor))


def _depths(pilot: FloatArray, evidence: LevelsInputType) -> tuple[FloatArray, float]:
    """Each sample's size factor over their mean, and the mean value at that depth."""
    totals = np.nansum(pilot, axis=0) + np.finfo(np.float32).tiny
    has_value = ~np.isnan(pilot)
    units = np.ones(len(totals)) if evidence == "counts" else _NOMINAL_READS * len(pilot) / totals
    # A sample of few reads has little say in the profile, which its noise would otherwise fill.
    say = totals * units / (totals * units + _AMPLE_READS * len(pilot))
    profile = np.nansum(pilot * (say / totals), axis=1) / (has_value * say).sum(axis=1).clip(min=say.min())

    def factor(column: int) -> float:
        rows = has_value[:, column] & (profile > 0)
        return (size_factor(pilot[rows, column] * units[column], profile[rows]) or 1.0) / float(units[column])

    factors = np.array(parallel_map(factor, range(len(totals))))
    return _rounded(factors / factors.mean()), float(profile.mean() * factors.mean())


def peak_standing(loci: Loci, peaks: Peaks) -> FloatArray:
    """At each locus, the rank within the sample of the best peak that overlaps it; infinite without one."""
    locus, peak = find_overlapping_pairs(loci, peaks)
    best = np.full(len(loci), np.inf, dtype=np.float32)
    np.minimum.at(best, locus, descending_ranks(peaks.score).take(peak))
    return best


def descending_ranks(scores: FloatArray) -> FloatArray:
    """1 for the highest. Equal scores share their mean rank."""
    order, ranks = np.argsort(-scores), np.empty(len(scores), np.float32)
    ordered = scores.take(order)
    bounds = np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1], True])
    ranks[order] = ((bounds[:-1] + bounds[1:] + 1) / 2).repeat(np.diff(bounds))[: len(scores)]
    return ranks


def rank_levels(loci: Loci, samples: Sequence[Sample], ranks: FloatArray, sizes: IntArray) -> Levels:
    """Minus the log of each peak's rank, which depth does not change; depth only moves the floor.

    `ranks` is loci × samples and is overwritten, and `sizes` counts each sample's peaks.
    """
    typical = float(np.median(sizes))
    offset, unit = _RANK_OFFSET * typical, (1 + _RANK_OFFSET) * typical
    weakest = np.log2(unit / (sizes + offset)).round(LEVEL_DIGITS)
    floors = (weakest - 10.0**-LEVEL_DIGITS).round(LEVEL_DIGITS)
    ranks += np.float32(offset)
    ranks /= np.float32(unit)
    np.negative(np.log2(ranks, out=ranks), out=ranks)
    np.maximum(ranks, floors.astype(np.float32), out=ranks).round(LEVEL_DIGITS, out=ranks)
    return Levels(loci, tuple(samples), ranks, "peaks", _rounded(sizes / sizes.mean()), floors)


def _rounded(depths: FloatArray) -> FloatArray:
    """To the digits that a saved file keeps, so that it gives the same results as the object."""
    return np.array([float(f"{depth:.6g}") for depth in depths])
