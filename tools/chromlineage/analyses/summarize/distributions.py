"""Distributions of signal within groups of loci, and bins for signal profiles around the loci."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.loci import Intervals
from chromlineage.core.memberships import Groups
from chromlineage.core.threads import parallel_map

_MAX_LINEAR_RANGE_RATIO = 8  # maximum / mean, above which the signal is shown on a log scale
_BINS_PER_STEP = 4  # histogram bins per grid step of a density
_MAX_DENSITY_SAMPLE_SIZE = 2_000
_ROWS_PER_BLOCK = 1024  # small enough to be transposed within the CPU cache


@dataclass(frozen=True)
class SignalScale:
    """The display range of a signal. A heavy-tailed signal is transformed to log10(1 + value / log_offset)."""

    low: float
    high: float
    log_offset: float | None

    @classmethod
    def from_signal(cls, signal: Array) -> Self:
        """Choose the scale. `log_offset` is the power of ten below the mean, so plots hardly depend on the units."""
        if (is_missing := np.isnan(signal)).all():
            return cls(0, 1, None)
        present_values = signal[~is_missing] if is_missing.any() else signal
        low, high, mean = (
            float(present_values.min()),
            float(present_values.max()),
            float(present_values.mean(dtype=np.float64)),
        )
        if low >= 0 and high > _MAX_LINEAR_RANGE_RATIO * mean > 0:
            return cls(0, high, 10.0 ** math.floor(math.log10(mean)))
        return cls(min(low, 0), high if high > min(low, 0) else 1, None)

    def transform_values(self, values: Array | float) -> FloatArray:
        return np.asarray(values if self.log_offset is None else np.log10(1 + values / self.log_offset))

    def invert_transform(self, transformed: FloatArray) -> FloatArray:
        return transformed if self.log_offset is None else np.asarray((10**transformed - 1) * self.log_offset)


def estimate_signal_distributions(
    groups: Groups, signal: Array, scale: SignalScale, step_count: int
) -> tuple[FloatArray, FloatArray]:
    """Return densities on an even grid over `scale` (groups × cell types × `step_count`), and quartiles on that scale.

    The density is a Gaussian kernel estimate with Silverman's bandwidth, but at least 0.6 steps so that the grid
    resolves it, and is trimmed to the range of the values. A large group is subsampled to evenly spaced order
    statistics. Missing values are excluded.
    """
    column_count, bin_count = signal.shape[1], (step_count - 1) * _BINS_PER_STEP + 1
    low, high = float(scale.transform_values(scale.low)), float(scale.transform_values(scale.high))
    histograms = np.zeros((len(groups.names), column_count, bin_count), np.float32)
    quartiles = np.full((len(groups.names), column_count, 3), np.nan)
    sample_sizes = np.zeros((len(groups.names), column_count))
    members = list(groups.members().values())

    def summarize_group(group: int) -> None:
        rows = members[group]
        sorted_values = np.empty((column_count, len(rows)), signal.dtype)
        for block_start in range(0, len(rows), _ROWS_PER_BLOCK):
            sorted_values[:, block_start : block_start + _ROWS_PER_BLOCK] = signal.take(
                rows[block_start : block_start + _ROWS_PER_BLOCK], axis=0
            ).T
        sorted_values.sort(axis=1)
        present_counts, has_missing = np.full(column_count, len(rows)), np.isnan(sorted_values[:, -1])
        present_counts[has_missing] -= np.isnan(sorted_values[has_missing]).sum(axis=1)
        sample_sizes[group] = present_counts
        quartiles[group] = scale.transform_values(
            _interpolate_quantiles(sorted_values, present_counts, np.array([0.25, 0.5, 0.75]))
        )
        stride = math.ceil(len(rows) / _MAX_DENSITY_SAMPLE_SIZE)
        bin_indices = np.rint(
            (scale.transform_values(sorted_values[:, stride // 2 :: stride]) - low) * ((bin_count - 1) / (high - low))
        )
        flat_indices = (bin_indices + np.arange(column_count)[:, None] * bin_count)[~np.isnan(bin_indices)].astype(
            np.intp
        )
        histograms[group] = np.bincount(flat_indices, minlength=column_count * bin_count).reshape(
            column_count, bin_count
        )

    parallel_map(summarize_group, np.flatnonzero(groups.sizes()).tolist())
    robust_sd = np.nan_to_num(quartiles[:, :, 2] - quartiles[:, :, 0]) / 1.34 * (step_count - 1) / (high - low)
    densities = _smooth_histograms(histograms, 0.9 * robust_sd * np.maximum(sample_sizes, 1) ** -0.2, step_count)
    is_nonempty, centres = histograms > 0, np.arange(step_count) * _BINS_PER_STEP
    first_bin, last_bin = (
        is_nonempty.argmax(axis=2)[..., None],
        bin_count - 1 - is_nonempty[..., ::-1].argmax(axis=2)[..., None],
    )
    return densities * (
        (centres >= first_bin - _BINS_PER_STEP // 2) & (centres <= last_bin + _BINS_PER_STEP // 2)
    ), quartiles


def _interpolate_quantiles(sorted_values: Array, present_counts: IntArray, probabilities: FloatArray) -> FloatArray:
    """Interpolate linearly in each row of `sorted_values`, whose first `present_counts` values are not NaN."""
    positions = np.maximum(present_counts - 1, 0)[:, None] * probabilities
    lower, upper = (
        np.take_along_axis(sorted_values, round_position(positions).astype(int), axis=1)
        for round_position in (np.floor, np.ceil)
    )
    return np.asarray(lower + (upper - lower) * (positions % 1))


def _smooth_histograms(histograms: FloatArray, bandwidths: FloatArray, step_count: int) -> FloatArray:
    """Apply Gaussian kernels. `bandwidths`, in grid steps, are quantized so that each class is one matrix product."""
    bandwidth_classes = np.rint(3 * np.log2(np.maximum(bandwidths, 0.6) / 0.6))
    distances = np.arange(histograms.shape[2])[:, None] / _BINS_PER_STEP - np.arange(step_count)
    densities = np.empty((*histograms.shape[:2], step_count), np.float32)
    for bandwidth_class in np.unique(bandwidth_classes):
        kernel = np.exp(-0.5 * np.minimum(np.abs(distances) / (0.6 * 2 ** (bandwidth_class / 3)), 8) ** 2)
        densities[bandwidth_classes == bandwidth_class] = histograms[
            bandwidth_classes == bandwidth_class
        ] @ kernel.astype(np.float32)
    return densities


def has_complete_flanks(loci: Intervals, flank: int) -> BoolArray:
    """Return whether ±`flank` bp around each locus's centre lie between 0 and the last locus end of its chromosome."""
    chromosome_ends, centres = np.zeros(len(loci.chromosomes), np.int64), (loci.start + loci.end) // 2
    np.maximum.at(chromosome_ends, loci.chrom, loci.end)
    return np.asarray((centres >= flank) & (centres + flank <= chromosome_ends[loci.chrom]))


def make_flanking_bins(loci: Intervals, flank: int, bin_count: int) -> Intervals:
    """Return `bin_count` equal intervals per locus, covering ±`flank` bp around its centre."""
    edges = (loci.start + loci.end)[:, None] // 2 + np.linspace(-flank, flank, bin_count + 1).astype(int)
    return Intervals(loci.chromosomes, np.repeat(loci.chrom, bin_count), edges[:, :-1].ravel(), edges[:, 1:].ravel())


def sort_and_downsample_rows(values: FloatArray, max_rows: int) -> FloatArray:
    """Sort `values` (cell types × loci × bins) by descending locus total, and average adjacent loci to `max_rows`."""
    sorted_values = values[:, np.argsort(-values.sum(axis=(0, 2)), kind="stable")]
    chunks = np.array_split(sorted_values, min(max_rows, sorted_values.shape[1]), axis=1)
    return np.stack([chunk.mean(axis=1) for chunk in chunks], axis=1)
