import numpy as np
import pytest
from scipy import stats

from chromlineage.analyses.enrichment.block_test import BlockNullModel
from chromlineage.core.loci import Intervals
from support import make_groups, make_loci

LOCUS_COUNT = 40_000


@pytest.fixture(scope="module")
def groups():
    """Ten groups, assigned in runs of 20 consecutive loci."""
    return make_groups(np.repeat(np.random.default_rng(0).integers(10, size=LOCUS_COUNT // 20), 20))


@pytest.fixture(scope="module")
def null_model(groups):
    return BlockNullModel.from_loci(groups.loci, groups.members())


def simulate_bound_runs(rng, run_count, run_length):
    is_bound = np.zeros(LOCUS_COUNT, dtype=bool)
    is_bound[(rng.integers(LOCUS_COUNT - run_length, size=(run_count, 1)) + np.arange(run_length)).ravel()] = True
    return is_bound


@pytest.mark.parametrize(("run_count", "run_length"), [(1, 30), (5, 10), (50, 10), (300, 40), (500, 1)])
@pytest.mark.parametrize("weighted", [False, True])
def test_clustered_null_sets_give_calibrated_p_values(null_model, run_count, run_length, weighted):
    rng = np.random.default_rng(1)
    weights = [
        simulate_bound_runs(rng, run_count, run_length) * (rng.beta(0.2, 2, LOCUS_COUNT) if weighted else 1)
        for _ in range(60)
    ]
    p = np.array([null_model.test_enrichment(locus_weights)[2] for locus_weights in weights])
    assert (p < 0.05).mean() <= 0.065
    assert (p < 0.005).mean() <= 0.01


def test_true_enrichment_is_significant(groups, null_model):
    is_bound = np.random.default_rng(2).random(LOCUS_COUNT) < np.where(groups.codes == 3, 0.1, 0.02)
    observed, expected, p = null_model.test_enrichment(is_bound)
    assert observed.tolist() == groups.compute_sums(is_bound[:, None]).ravel().tolist()
    assert expected == pytest.approx(groups.sizes() * is_bound.mean())
    assert p[3] < 1e-30
    assert np.delete(p, 3).min() > 0.1


def test_isolated_loci_give_the_binomial_test_at_any_weight_scale(groups, null_model):
    is_bound = np.arange(LOCUS_COUNT) % 400 == 7
    observed, _, p = null_model.test_enrichment(is_bound)
    assert p == pytest.approx(stats.binom.sf(observed - 1, is_bound.sum(), groups.sizes() / LOCUS_COUNT))
    assert null_model.test_enrichment(is_bound * 0.01)[2] == pytest.approx(p)


def test_one_block_counts_once(groups, null_model):
    assert null_model.test_enrichment(np.arange(LOCUS_COUNT) < 20)[2].min() == pytest.approx(
        groups.sizes()[groups.codes[0]] / LOCUS_COUNT
    )


def test_expected_count_accounts_for_locus_width():
    rng = np.random.default_rng(3)
    loci, width = make_loci(LOCUS_COUNT), rng.integers(100, 900, LOCUS_COUNT)
    null_model = BlockNullModel.from_loci(
        Intervals(loci.chromosomes, loci.chrom, loci.start, loci.start + width), {"wide": np.flatnonzero(width > 700)}
    )
    observed, expected, p = null_model.test_enrichment(rng.random(LOCUS_COUNT) < width / 10_000)
    assert observed == pytest.approx(expected, rel=0.02)
    assert p > 0.05
