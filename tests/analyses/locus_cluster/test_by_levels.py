"""The refinement of clusters on normalized accessibility from counts."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from chromlineage.analyses.locus_cluster.assignment import AssignmentMethod, ClusterAssignment
from chromlineage.analyses.locus_cluster.by_levels import KMEANS_ITERATIONS, refine_by_levels
from support import make_loci

LOCUS_COUNT = 20_000


def simulate_counts(cell_type_count, seed=0):
    """Return counts of four programmes and the true labels. Locus strength varies too much for a single threshold."""
    rng = np.random.default_rng(seed)
    truth = rng.integers(4, size=LOCUS_COUNT)
    is_high = (np.arange(cell_type_count) * 4 // cell_type_count - truth[:, None]) % 4 < 2
    counts = rng.poisson(np.exp2(rng.normal(3.5, 1, (LOCUS_COUNT, 1)) + 1.5 * is_high)).astype(np.float32)
    return cl.Matrix(make_loci(LOCUS_COUNT), tuple(f"c{column:02}" for column in range(cell_type_count)), counts), truth


def cluster_counts(counts, **parameters):
    normalized = cl.levels(counts=counts)
    return cl.locus_cluster(normalized.calls, levels=normalized.levels, **parameters)


def compute_impurity(result, truth):
    """Return the fraction of loci in shared clusters that are not from their cluster's most frequent programme."""
    table = result.groups.to_frame().assign(truth=truth).query("group.str.startswith('L')")
    return 1 - table.groupby("group")["truth"].agg(lambda true_labels: true_labels.value_counts().max()).sum() / len(
        table
    )


@pytest.mark.parametrize("cell_type_count", [7, 16])
def test_refinement_by_levels_reduces_cluster_impurity(cell_type_count):
    counts, truth = simulate_counts(cell_type_count)
    refined, unrefined = cluster_counts(counts), cluster_counts(counts, refine=False)
    assert (refined.counts["refined_by_levels"], unrefined.counts["refined_by_levels"]) == (True, False)
    assert compute_impurity(refined, truth) < compute_impurity(unrefined, truth) / 3
    assert (refined.clusters["kind"] == "shared").sum() <= 20 + cell_type_count


def test_resolution_sets_the_number_of_initial_patterns():
    counts, _ = simulate_counts(7)
    assert (~cluster_counts(counts, resolution=0.2).clusters["group_name"].str.endswith("only")).sum() == 4 + 1
    assert len(cluster_counts(counts, refine=False).clusters) > 30


def test_loci_specific_to_one_cell_type_keep_a_separate_group():
    counts, _ = simulate_counts(7)
    values = np.array(counts.values)
    values[:60] = np.where(np.arange(7) == 3, 200, 2)
    groups = cluster_counts(replace(counts, values=values), resolution=0.2).groups
    assert {groups.titles[groups.names[code]] for code in groups.codes[:60]} == {"c03 only"}


def test_result_is_invariant_to_order_and_threads():
    normalized = cl.levels(counts=simulate_counts(7)[0])
    rows = np.random.default_rng(1).permutation(LOCUS_COUNT)
    baseline = cl.locus_cluster(normalized.calls, levels=normalized.levels, threads=1)
    shuffled = cl.locus_cluster(normalized.calls.take(rows), levels=normalized.levels, threads=3)
    assert np.array_equal(baseline.groups.codes[rows], shuffled.groups.codes)
    assert np.array_equal(
        baseline.groups.extra_columns["confidence"][rows], shuffled.groups.extra_columns["confidence"], equal_nan=True
    )


def test_loci_with_missing_signal_are_clustered_correctly():
    counts, truth = simulate_counts(8)
    signal = counts.values + np.float32(0.5)
    signal[::10, 0] = np.nan
    normalized = cl.levels(signal=replace(counts, values=signal))
    result = cl.locus_cluster(normalized.calls, levels=normalized.levels)
    assert compute_impurity(result, truth) < 0.02
    assert result.clusters.query("kind == 'shared'")["mean_confidence"].between(0.3, 1).all()


def test_refinement_equals_kmeans_and_changes_only_shared_clusters():
    rng = np.random.default_rng(0)
    profiles = np.rint(rng.normal(0, 1000, (3000, 5))).astype(np.int16)
    labels = (profiles[:, :2] > 0) @ [1, 2]
    assignment = ClusterAssignment.create_unassigned(len(labels))
    assignment.set_rows(np.arange(200, 3000), labels[200:], AssignmentMethod.GRAPH)
    assignment.set_rows(np.arange(60), 4, AssignmentMethod.UBIQUITOUS)
    assignment.set_rows(np.arange(60, 100), 4, AssignmentMethod.LIKELIHOOD)
    refine_by_levels(assignment, profiles, None, min_size=1)

    points = profiles[200:].astype(float)
    means = np.array([points[labels[200:] == label].mean(axis=0) for label in range(4)])
    expected = KMeans(4, init=means, n_init=1, max_iter=KMEANS_ITERATIONS - 1, tol=0).fit_predict(points)
    assert adjusted_rand_score(expected, assignment.labels[200:]) > 0.98
    assert assignment.labels[:200].tolist() == [4] * 100 + [-1] * 100
    assert np.array_equal(assignment.methods[200:] == AssignmentMethod.LEVELS, assignment.labels[200:] != labels[200:])
