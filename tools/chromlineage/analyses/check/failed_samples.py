"""Sample QC rules: failed libraries, missing chromosomes, assembly mismatches and duplicates."""

from collections.abc import Iterable

import numpy as np

from chromlineage.analyses.check.qc_metrics import SampleMetrics
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.names import normalize_chromosome_name

MIN_SITES = 300  # samples with fewer sites cannot be evaluated
# Fractions of the median site count. Replicates' peaks must agree, so one with a tenth closes most of the others' loci.
MIN_REPLICATE_PEAK_FRACTION = 0.1
MIN_SITE_FRACTION = 0.01
# The most distant clean samples of the public studies overlap their closest by over 0.4, displaced ones by 0.02.
MIN_OVERLAP = 0.15
MIN_GENOME_WIDE_SITES = 5_000
MIN_CHROMOSOME_FRACTION = 0.005  # of the sites; human chr21 has about twice this, and unplaced scaffolds far less
MIN_EXPECTED_SITES = 30
MIN_REFERENCE_SAMPLE_FRACTION = 1 / 3  # of the other samples
_OPTIONAL_CHROMOSOMES = ("y", "w", "m")  # absent in one sex, or filtered out by many pipelines


def compute_median_site_counts(metrics: SampleMetrics) -> FloatArray:
    """Return for each sample the median site count of the other samples."""
    return np.array(
        [np.median(np.delete(metrics.site_counts, sample_index)) for sample_index in range(len(metrics.site_counts))]
    )


def find_failed_samples(metrics: SampleMetrics, replicate_groups: Iterable[list[int]]) -> BoolArray:
    """Return a mask of the nearly empty samples, and of replicates with far fewer peaks than the best replicate.

    The second rule does not apply to counts: they carry their precision, so a shallow replicate is harmless.
    """
    site_counts, median_counts = metrics.site_counts, compute_median_site_counts(metrics)
    is_failed: BoolArray = (median_counts >= MIN_SITES) & (site_counts < MIN_SITE_FRACTION * median_counts)
    for sample_indices in replicate_groups if metrics.library_sizes is None else ():
        # Capped at the median, since the largest replicate may have many false peaks.
        expected_counts = np.minimum(site_counts[sample_indices].max(), median_counts[sample_indices])
        is_failed[sample_indices] |= (expected_counts >= MIN_SITES) & (
            site_counts[sample_indices] < MIN_REPLICATE_PEAK_FRACTION * expected_counts
        )
    return is_failed


def find_missing_chromosomes(metrics: SampleMetrics, is_evaluated: BoolArray) -> BoolArray:
    """Return a mask, shape (sample_count, chromosome_count), of chromosomes with no site where many are expected.

    The expectation comes from the reference samples that have sites on the chromosome.
    """
    site_counts = metrics.chromosome_site_counts
    reference_counts = site_counts[is_evaluated & (metrics.site_counts >= MIN_SITES)]
    site_fractions = reference_counts / reference_counts.sum(axis=1, keepdims=True)
    is_required = (reference_counts > 0).sum(axis=0) >= max(
        MIN_REFERENCE_SAMPLE_FRACTION * (len(reference_counts) - 1), 1
    )
    is_required &= [normalize_chromosome_name(name) not in _OPTIONAL_CHROMOSOMES for name in metrics.chromosomes]
    median_fractions = np.zeros(len(metrics.chromosomes))
    median_fractions[is_required] = [np.median(fractions[fractions > 0]) for fractions in site_fractions.T[is_required]]
    is_expected = (median_fractions >= MIN_CHROMOSOME_FRACTION) & (
        np.outer(metrics.site_counts, median_fractions) >= MIN_EXPECTED_SITES
    )
    is_missing: BoolArray = is_expected & (site_counts == 0) & is_evaluated[:, None]
    return is_missing


def find_assembly_mismatches(metrics: SampleMetrics, is_evaluated: BoolArray) -> BoolArray:
    """Return a mask of the samples outside the largest connected component of the overlap graph.

    Any two cell types have promoters in common, so such samples indicate another genome build. If that component is
    not a majority, as when half of the samples are on each build, only genome-wide peaks or calls are conclusive.
    """
    sample_indices = np.flatnonzero(is_evaluated & (metrics.site_counts >= MIN_SITES))
    is_mismatch = np.zeros(len(is_evaluated), dtype=bool)
    if len(sample_indices) > 1:
        has_low_overlap = metrics.overlap[np.ix_(sample_indices, sample_indices)] < MIN_OVERLAP
        component_labels = _label_components(~has_low_overlap)
        is_outside = component_labels != np.bincount(component_labels).argmax()
        is_genome_wide = (
            metrics.library_sizes is None and np.median(metrics.site_counts[sample_indices]) >= MIN_GENOME_WIDE_SITES
        )
        is_mismatch[sample_indices] = is_outside & (is_outside.mean() < 0.5 or is_genome_wide)
    return is_mismatch


def find_duplicate_samples(metrics: SampleMetrics) -> list[list[int]]:
    """Return the groups of indistinguishable samples, as when one file was saved under two names."""
    _, count_profile_ids = np.unique(metrics.chromosome_site_counts, axis=0, return_inverse=True)
    similarity = metrics.overlap if metrics.correlation is None else metrics.correlation
    is_duplicate = (
        (count_profile_ids == count_profile_ids[:, None])
        & np.isclose(similarity, 1)
        & (metrics.site_counts >= MIN_SITES)
    )
    component_labels = _label_components(is_duplicate)
    return [
        np.flatnonzero(component_labels == label).tolist()
        for label in np.flatnonzero(np.bincount(component_labels) > 1)
    ]


def _label_components(adjacency: BoolArray) -> IntArray:
    from scipy.sparse.csgraph import connected_components

    labels: IntArray = connected_components(adjacency, directed=False)[1]
    return labels
