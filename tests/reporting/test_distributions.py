import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chromlineage.analyses.sections.motifs import compute_logo_heights, compute_logo_similarity
from chromlineage.analyses.summarize.distributions import (
    SignalScale,
    estimate_signal_distributions,
    has_complete_flanks,
    make_flanking_bins,
    sort_and_downsample_rows,
)
from support import make_groups, make_loci


@given(st.integers(0, 10**6))
def test_quartiles_equal_numpy(seed):
    rng = np.random.default_rng(seed)
    signal = np.where(rng.random((30, 3)) < 0.3, np.nan, rng.lognormal(0, seed % 3, (30, 3))).astype(np.float32)
    groups, scale = make_groups(np.r_[0:4, rng.integers(-1, 3, 26)]), SignalScale.from_signal(signal)
    densities, quartiles = estimate_signal_distributions(groups, signal, scale, 16)
    with warnings.catch_warnings(action="ignore"):
        expected = [np.nanquantile(signal[rows], [0.25, 0.5, 0.75], axis=0).T for rows in groups.members().values()]
    assert np.allclose(quartiles, scale.transform_values(np.array(expected)), equal_nan=True, atol=1e-5)
    assert np.array_equal(densities.max(axis=2) > 0, ~np.isnan(quartiles[:, :, 1]))


@pytest.mark.parametrize("size", [300, 20_000])
def test_density_matches_a_direct_kernel_estimate(size):
    rng = np.random.default_rng(size)
    signal = (rng.normal(10, 1.5, size) + 8 * (rng.random(size) < 0.35))[:, None]
    scale = SignalScale.from_signal(signal)
    ((density,),), _ = estimate_signal_distributions(make_groups(np.zeros(size, int)), signal, scale, 64)
    grid, bandwidth = (
        np.linspace(0, signal.max(), 64),
        0.9 * np.ptp(np.quantile(signal, [0.25, 0.75])) / 1.34 * size**-0.2,
    )
    expected = np.exp(-0.5 * ((signal - grid) / bandwidth) ** 2).sum(axis=0)
    in_range = grid >= signal.min()
    assert np.allclose((density / density.max())[in_range], (expected / expected.max())[in_range], atol=0.06)
    assert not density[grid < signal.min() - grid[1]].any()


def test_only_heavy_tailed_signal_gets_a_log_scale_in_any_units():
    heavy_tailed = np.random.default_rng(0).lognormal(1, 1.5, 1000)
    assert np.allclose(
        *(SignalScale.from_signal(heavy_tailed * unit).transform_values(heavy_tailed * unit) for unit in (1, 0.001))
    )
    assert SignalScale.from_signal(heavy_tailed).log_offset
    assert SignalScale.from_signal(np.log(heavy_tailed)).log_offset is None


def test_logo_heights():
    bits = compute_logo_heights(np.array([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4]))
    assert np.allclose(bits, [[2, 0, 0, 0], [0.5, 0.5, 0, 0], [0] * 4])


def test_motif_similarity_uses_the_best_offset_and_strand():
    def compute_bits(sequence):
        return compute_logo_heights(
            np.array([np.eye(4)["ACGT".index(base)] if base != "N" else [0.25] * 4 for base in sequence])
        )

    assert compute_logo_similarity(compute_bits("NNAGATAAG"), compute_bits("CTTATCTN")) == pytest.approx(1)
    assert compute_logo_similarity(compute_bits("GATA"), compute_bits("CCGATACCC")) == pytest.approx(4 / 6)
    assert compute_logo_similarity(compute_bits("AAAA"), compute_bits("CCCC")) == 0


def test_bins_and_rows_of_a_profile():
    loci = make_loci(3)
    bins = make_flanking_bins(loci.take(has_complete_flanks(loci, 500)), 500, 2)
    assert list(zip(bins.start, bins.end, strict=True)) == [(750, 1250), (1250, 1750)]
    assert sort_and_downsample_rows(np.array([[[1.0], [7], [3], [5]]]), 2).ravel().tolist() == [6, 2]
