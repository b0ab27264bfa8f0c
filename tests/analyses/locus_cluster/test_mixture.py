"""The Bernoulli mixture, against enumeration and simulated ground truth."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit

from chromlineage.analyses.locus_cluster.mixture import BernoulliMixture
from chromlineage.analyses.locus_cluster.refine import merge, split_and_merge
from chromlineage.analyses.locus_cluster.weighted_patterns import WeightedPatterns
from chromlineage.core.patterns import find_unique_rows


def sample_from_model(log_odds, locus_count, seed=0):
    """Sample weighted patterns from the model. Return them, and for each the true cluster of one of its loci."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(len(log_odds), size=locus_count)
    calls = rng.random((locus_count, log_odds.shape[1])) < expit(log_odds[truth] + rng.normal(size=(locus_count, 1)))
    patterns, inverse, _ = find_unique_rows(calls)
    labels = np.empty(len(patterns), dtype=int)
    labels[inverse] = truth
    rows = WeightedPatterns.from_loci(patterns, inverse)
    return rows, labels[rows.ids]


def make_block_log_odds(cluster_count, block_width):
    return np.where(
        np.arange(cluster_count * block_width) // block_width == np.arange(cluster_count)[:, None], 1.5, -3.0
    )


def test_probabilities_of_all_rows_add_up_to_one():
    mixture = BernoulliMixture.from_labels(*sample_from_model(make_block_log_odds(2, 4), 2000))
    all_patterns = WeightedPatterns.from_loci(np.array(list(product([False, True], repeat=8))), np.arange(256))
    assert np.exp(mixture.compute_posteriors(all_patterns)[1]).sum() == pytest.approx(1, abs=1e-4)


def test_em_recovers_the_true_log_odds():
    rows, labels = sample_from_model(make_block_log_odds(2, 6), 30_000)
    assert BernoulliMixture.from_labels(rows, labels).run_em(rows, 30).log_odds == pytest.approx(
        make_block_log_odds(2, 6), abs=0.15
    )


def test_a_programme_split_by_row_sum_is_merged():
    rows, labels = sample_from_model(make_block_log_odds(3, 8), 4000)
    assert len(merge(rows, BernoulliMixture.from_labels(rows, 2 * labels + (rows.row_sums > 7)), 1)) == 3


def test_merged_programmes_are_split():
    rows, labels = sample_from_model(make_block_log_odds(5, 8), 3000)
    assigned_labels = split_and_merge(rows, BernoulliMixture.from_labels(rows, labels // 3), 1).assign_patterns(
        rows.patterns
    )[0]
    overlap_counts = np.bincount(5 * assigned_labels + labels)
    assert assigned_labels.max() == 4
    assert np.sort(overlap_counts)[-5:].sum() > 0.95 * len(rows)
