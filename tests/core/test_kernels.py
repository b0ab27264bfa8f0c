"""Compare the shared numerical kernels with reference implementations."""

import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import false_discovery_control
from threadpoolctl import threadpool_info

from chromlineage.core.arrays import sum_columns
from chromlineage.core.column_stack import stack_columns
from chromlineage.core.loci import POSITION_BITS, Intervals
from chromlineage.core.names import make_file_stems
from chromlineage.core.overlaps import find_overlapping_pairs, flag_overlapping
from chromlineage.core.patterns import find_unique_rows
from chromlineage.core.position_index import PositionIndex
from chromlineage.core.threads import count_available_cores, get_thread_count, parallel_map, set_thread_count
from chromlineage.stats.multiple_testing import adjust_benjamini_hochberg


@given(column_count=st.sampled_from([1, 8, 9, 64, 65, 200]), seed=st.integers(0, 99))
def test_unique_rows_match_numpy(column_count, seed):
    rng = np.random.default_rng(seed)
    calls = (rng.random((10, column_count)) < 0.1)[rng.integers(10, size=40)]
    expected = np.unique(calls, axis=0, return_inverse=True, return_counts=True)
    assert all(
        np.array_equal(actual, reference) for actual, reference in zip(find_unique_rows(calls), expected, strict=True)
    )


@given(
    position_count=st.sampled_from([0, 1, 7, 500]),
    max_position=st.sampled_from([3, 1000, 10**11]),
    seed=st.integers(0, 99),
)
def test_position_index_matches_searchsorted(position_count, max_position, seed):
    rng = np.random.default_rng(seed)
    positions = np.sort(
        (rng.choice([0, 2], position_count) << POSITION_BITS)
        + (max_position * rng.random(position_count) ** 8).astype(int)
        - 2
    )
    random_keys = (rng.integers(-1, 4, 300) << POSITION_BITS) + rng.integers(-5, 2 * max_position, 300)
    keys = np.r_[random_keys, positions, positions + 1]
    assert np.array_equal(PositionIndex(positions, 4).count_below(keys), np.searchsorted(positions, keys))


def generate_random_intervals(rng, chromosomes, count):
    start = rng.integers(-5, 200, count)
    return Intervals(chromosomes, rng.integers(0, 3, count), start, start + rng.choice([1, 2, 10, 150], count))


@given(counts=st.tuples(st.integers(0, 40), st.integers(0, 40)), seed=st.integers(0, 99))
def test_overlaps_of_nested_and_unsorted_intervals_equal_brute_force(counts, seed):
    rng = np.random.default_rng(seed)
    loci, others = map(
        generate_random_intervals, (rng, rng), (("chr1", "chr2", "chr3"), ("2", "3", "X")), counts, strict=False
    )
    has_overlap = (loci.start[:, None] < others.end) & (others.start < loci.end[:, None])
    has_overlap &= (loci.chrom[:, None] == others.chrom + 1) & (others.chrom < 2)
    assert np.array_equal(flag_overlapping(loci, others), has_overlap.any(axis=1))
    assert sorted(zip(*find_overlapping_pairs(loci, others), strict=True)) == list(map(tuple, np.argwhere(has_overlap)))


@pytest.mark.parametrize("row_count", [0, 254, 255, 256, 100_000])
def test_columns_are_stacked_and_summed_as_by_numpy(row_count):
    columns = [np.random.default_rng(row_count).random(row_count) < open_fraction for open_fraction in (0, 0.3, 1)]
    with set_thread_count(2):
        calls = stack_columns(columns)
    assert np.array_equal(calls, np.column_stack(columns))
    assert np.array_equal(sum_columns(calls, np.arange(row_count)), calls.sum(axis=0))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=30))
def test_q_values_match_scipy(p):
    assert adjust_benjamini_hochberg(np.array([*p, np.nan]))[:-1] == pytest.approx(false_discovery_control(p))


@given(st.lists(st.text(max_size=6) | st.sampled_from(["a/b", "A_b", "..", "-rf", "a b"]), unique=True))
def test_file_names_are_safe_and_distinct(names):
    stems = list(make_file_stems(names).values())
    assert len({stem.casefold() for stem in stems}) == len(names)
    assert all(stem.isascii() and stem[0] not in ".-" and not set(stem) & set("/ '\"$") for stem in stems)


def test_thread_count_respects_the_scheduler_and_blas_is_single_threaded(monkeypatch):
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "1")
    assert count_available_cores() == 1
    monkeypatch.setenv("SLURM_CPUS_PER_TASK", "4096")
    assert count_available_cores() <= os.cpu_count()
    with set_thread_count(3):
        assert get_thread_count() == 3
        assert parallel_map(lambda item: (item, get_thread_count()), range(5)) == [(item, 1) for item in range(5)]
        assert {pool["num_threads"] for pool in threadpool_info()} == {1}
