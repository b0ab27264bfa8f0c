"""Sample QC metrics from peaks, calls or counts: site counts, pairwise overlap and correlation.

A sample's sites are its peaks, its open loci, or its loci with a read.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from chromlineage.core.arrays import Array, BoolArray, FloatArray, IntArray
from chromlineage.core.loci import Intervals, Loci, Peaks
from chromlineage.core.overlaps import flag_overlapping, from_linear_positions
from chromlineage.core.threads import parallel_map

MAX_PROBES = 500  # sites per sample; a fraction of them has a standard error of at most 2.2%
PROBE_RADIUS = 250  # bases on either side of a site's midpoint, so that single-base summits overlap too
CONTROL_OFFSET_RANGE = (
    10_000,
    100_000,
)  # bases: far enough to leave a site, near enough to keep the local site density
STRONG_FRACTION = 0.25  # of a sample's loci by their counts, or of its peaks by their scores
_MAX_COMPARED_LOCI = 100_000


@dataclass(frozen=True)
class SampleMetrics:
    """`overlap[i, j]` is the fraction of sample i within the sites of sample j, rescaled so that background is 0."""

    chromosomes: tuple[str, ...]
    chromosome_site_counts: IntArray  # samples × chromosomes
    overlap: FloatArray
    library_sizes: FloatArray | None = None
    correlation: FloatArray | None = None

    @property
    def site_counts(self) -> IntArray:
        site_counts: IntArray = self.chromosome_site_counts.sum(axis=1)
        return site_counts


def measure_peaks(peaks: Sequence[Intervals], chromosomes: tuple[str, ...]) -> SampleMetrics:
    """Compute the metrics of peak sets. `chromosomes` has one name for every chromosome of the samples."""
    return _measure_sites(peaks.__getitem__, len(peaks), chromosomes)


def measure_calls(loci: Loci, columns: Sequence[BoolArray]) -> SampleMetrics:
    """Compute the metrics of calls. Without coordinates the background overlap is unknown, so the overlap is NaN."""
    if not loci.has_coordinates:
        site_counts = np.array([[np.count_nonzero(column)] for column in columns])
        return SampleMetrics(loci.chromosomes, site_counts, np.full((len(columns),) * 2, np.nan))
    intervals = Intervals(loci.chromosomes, loci.chrom, loci.start, loci.end)
    return _measure_sites(
        lambda sample_index: intervals.take(np.flatnonzero(columns[sample_index])), len(columns), loci.chromosomes
    )


def measure_counts(loci: Loci, counts: Array) -> SampleMetrics:
    """Compute the metrics of counts.

    The overlap is that of a sample's reads with the other's strongest loci, so it does not depend on library size.
    """
    chromosome_site_counts = [
        np.bincount(loci.chrom[column > 0], minlength=len(loci.chromosomes)) for column in counts.T
    ]
    order = loci.get_genome_order() if loci.has_coordinates else loci.ids.argsort()
    rows = order[:: -(-len(order) // _MAX_COMPARED_LOCI)]
    subsampled_counts = counts[rows].astype(np.float64)
    is_strong = subsampled_counts > np.quantile(subsampled_counts, 1 - STRONG_FRACTION, axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        strong_read_fractions = (subsampled_counts / subsampled_counts.sum(axis=0)).T @ is_strong
        correlation = np.corrcoef(np.sqrt(subsampled_counts), rowvar=False)  # the square root stabilizes the variance
    overlap = _correct_for_background(strong_read_fractions, is_strong.mean(axis=0))
    library_sizes = counts.sum(axis=0, dtype=np.float64)
    return SampleMetrics(
        loci.chromosomes, np.array(chromosome_site_counts), overlap, library_sizes, np.atleast_2d(correlation)
    )


def _measure_sites(
    get_sites: Callable[[int], Intervals], sample_count: int, chromosomes: tuple[str, ...]
) -> SampleMetrics:
    """Look up a subsample of each sample's sites (the probes) in all samples. Shifted probes give the background."""

    def count_and_sample_sites(sample_index: int) -> tuple[IntArray, IntArray]:
        sites = get_sites(sample_index)
        strong_sites = sites.take(_select_strong_sites(sites))
        midpoints = np.sort(strong_sites.to_linear_positions((strong_sites.start + strong_sites.end) // 2, chromosomes))
        probe_indices = np.linspace(0, len(midpoints) - 1, min(len(midpoints), MAX_PROBES)).astype(np.int64)
        counts = np.bincount(sites.map_chromosome_codes(chromosomes)[sites.chrom], minlength=len(chromosomes))
        return counts, midpoints[probe_indices]

    site_counts, midpoints = zip(*parallel_map(count_and_sample_sites, range(sample_count)), strict=True)
    offsets = np.random.default_rng(0).integers(*CONTROL_OFFSET_RANGE, MAX_PROBES)
    probes = [*midpoints, *(sample_probes + offsets[: len(sample_probes)] for sample_probes in midpoints)]
    probe_counts, positions = np.array([len(sample_probes) for sample_probes in probes]), np.concatenate(probes)
    order = np.argsort(positions)  # sorted look-ups are several times as fast
    probe_set_indices = np.repeat(np.arange(len(probes)), probe_counts)[order]
    points = from_linear_positions(chromosomes, positions[order], positions[order])
    windows = Intervals(chromosomes, points.chrom, points.start - PROBE_RADIUS, points.end + PROBE_RADIUS)

    def compute_overlap_fractions(sample_index: int) -> FloatArray:
        hit_counts = np.bincount(
            probe_set_indices[flag_overlapping(windows, get_sites(sample_index))], minlength=len(probes)
        )
        fractions: FloatArray = hit_counts / np.maximum(probe_counts, 1)
        return fractions

    observed, background = np.split(np.array(parallel_map(compute_overlap_fractions, range(sample_count))).T, 2)
    return SampleMetrics(chromosomes, np.array(site_counts), _correct_for_background(observed, background))


def _select_strong_sites(sites: Intervals) -> IntArray | slice:
    """Index the highest-scoring peaks. Weak peaks are often noise, which is absent from the other samples."""
    if not isinstance(sites, Peaks) or len(sites) <= MAX_PROBES:
        return slice(None)
    min_score = np.quantile(sites.score, 1 - max(STRONG_FRACTION, MAX_PROBES / len(sites)), method="lower")
    return np.flatnonzero(sites.score >= min_score)


def _correct_for_background(observed: FloatArray, background: FloatArray) -> FloatArray:
    """Rescale `observed` so that `background` maps to 0 and 1 to 1. The result is NaN where `background` is 1."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return np.where(background < 1, (observed - background) / (1 - background), np.nan)
