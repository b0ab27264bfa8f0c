"""The numerical routines of `levels` against independent reference calculations."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from chromlineage.analyses.levels.changes import _as_normal
from chromlineage.analyses.levels.design import Design
from chromlineage.analyses.levels.probability import chance_of_being_real
from chromlineage.analyses.levels.scaling import descending_ranks, peak_standing, size_factor
from chromlineage.core.loci import Intervals, Loci, Peaks
from chromlineage.core.samples import Sample

seeds = st.integers(0, 10_000)


@given(seeds)
def test_the_design_is_solved_as_by_dense_least_squares(seed):
    rng = np.random.default_rng(seed)
    design = Design([Sample(str(rng.integers(4)), batch=str(rng.integers(3))) for _ in range(9)])
    design_matrix = np.c_[np.eye(len(design.groups))[design.group], np.eye(design.batches)[design.batch]]
    response, weights = rng.normal(size=(9, 1)), rng.uniform(0.1, 3, (9, 1))
    group_effects, batch_effects = design.solve(response, weights)
    expected = design_matrix @ np.linalg.lstsq(design_matrix * weights**0.5, response * weights**0.5)[0]
    assert group_effects[design.group] + batch_effects[design.batch] == pytest.approx(expected, abs=1e-6)
    assert design.freedom == pytest.approx(1 - np.diag(design_matrix @ np.linalg.pinv(design_matrix)), abs=1e-5)
    if len(design.groups) > 1 and not design.is_confounded(0, 1):
        contrast = np.eye(design_matrix.shape[1])[0] - np.eye(design_matrix.shape[1])[1]
        variance = contrast @ np.linalg.pinv(design_matrix.T @ design_matrix) @ contrast
        assert design.inflation({0: 1, 1: -1}) * (1 / design.sizes[:2]).sum() == pytest.approx(variance)


@given(seeds)
def test_a_locus_gets_the_rank_of_its_best_overlapping_peak(seed):
    rng = np.random.default_rng(seed)
    (start, peak_start), (width, peak_width) = rng.integers(0, 300, (2, 20)), rng.integers(1, 60, (2, 20))
    chrom, peak_chrom, scores = rng.integers(0, 2, 20), rng.integers(0, 3, 20), rng.integers(1, 9, 20).astype(float)
    loci = Loci.from_intervals(Intervals(("1", "2"), chrom, start, start + width))
    peaks = Peaks(("chr1", "chr2", "chr3"), peak_chrom, peak_start, peak_start + peak_width, peak_start, scores)
    ranks = stats.rankdata(-scores)
    overlap = (chrom[:, None] == peak_chrom) & (start[:, None] < peaks.end) & (loci.end[:, None] > peak_start)
    assert descending_ranks(scores).tolist() == ranks.tolist()
    assert peak_standing(loci, peaks).tolist() == np.where(overlap, ranks, np.inf).min(axis=1).tolist()


@pytest.mark.parametrize("reads", [0.02, 1, 100])
def test_size_factor_is_accurate_for_sparse_counts(reads):
    rng = np.random.default_rng(0)
    profile = rng.lognormal(0, 1, 50_000)
    assert size_factor(rng.poisson(reads * profile).astype(float), profile) == pytest.approx(reads, rel=0.06)


def test_size_factor_is_robust_to_increased_loci():
    rng = np.random.default_rng(0)
    profile = rng.lognormal(0, 1, 5000)
    counts = rng.poisson(100 * profile * np.where(rng.random(5000) < 0.1, 20, 1)).astype(float)
    assert size_factor(counts, profile) == pytest.approx(100, rel=0.06)


def test_probabilities_are_calibrated():
    rng = np.random.default_rng(0)
    true_effects, standard_error = (
        rng.normal(0, 0.8, 50_000) * (rng.random(50_000) < 0.3),
        rng.uniform(0.1, 0.6, 50_000),
    )
    z = rng.normal(true_effects, standard_error) / standard_error
    probability = chance_of_being_real(z, standard_error)
    for in_bin in (probability < 0.2, (probability > 0.4) & (probability < 0.7), probability > 0.9):
        assert probability[in_bin].mean() == pytest.approx((true_effects * z > 0)[in_bin].mean(), abs=0.06)


@pytest.mark.parametrize("df", [6, 30, 100])
def test_the_normal_score_has_the_tail_of_students_t(df):
    t = np.linspace(-8, 8, 33)
    assert _as_normal(t, np.array(df)) == pytest.approx(np.sign(t) * stats.norm.isf(stats.t.sf(abs(t), df)), abs=0.04)
