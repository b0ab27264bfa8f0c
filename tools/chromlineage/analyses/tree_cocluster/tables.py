"""The output tables of `tree-cocluster`. Internal labels are 0-based, and cluster numbers in tables are 1-based."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import compress

import numpy as np
import pandas as pd

from chromlineage.analyses.tree_cocluster.baselines import count_components
from chromlineage.analyses.tree_cocluster.fit import (
    Coclusters,
    choose_k,
    compute_cluster_means,
    fit_coclusters,
    measure_fit,
)
from chromlineage.analyses.tree_cocluster.numbering import align_labels_across_k
from chromlineage.analyses.tree_cocluster.point_tree import compute_squared_distances
from chromlineage.analyses.tree_cocluster.profiles import GroupProfiles, compute_cell_type_vectors
from chromlineage.analyses.tree_cocluster.solve import ClusteringSolution
from chromlineage.core.arrays import Array, FloatArray, IntArray
from chromlineage.core.digests import compute_per_group_digests
from chromlineage.core.memberships import Groups

_DISTANCE_DECIMALS = 6  # so that floating-point error does not break ties between equidistant clusters

LabelsByK = Mapping[int, IntArray]  # for each k, a label per sampled cell type on the tree


def tabulate_clusters(name_column: str, names: Sequence[str], labels: LabelsByK) -> pd.DataFrame:
    return pd.DataFrame(
        {name_column: _to_string_index(names), **{f"k{k}": k_labels + 1 for k, k_labels in labels.items()}}
    )


def tabulate_unsampled_nodes(profiles: GroupProfiles, solutions: Mapping[int, ClusteringSolution]) -> pd.DataFrame:
    names = list(compress(profiles.lineage.names, ~profiles.sampled))
    return tabulate_clusters(
        "node", names, {k: solution.labels[~profiles.sampled] for k, solution in solutions.items()}
    )


def tabulate_fit(profiles: GroupProfiles, solutions: Mapping[int, ClusteringSolution]) -> pd.DataFrame:
    rows = []
    for k, solution in solutions.items():
        labels = solution.labels[profiles.sampled]
        model = fit_coclusters(profiles.means, labels)
        statistics, two_state_statistics = (
            _compute_fit_statistics(profiles, values, labels) for values in (model.means, model.two_state_means)
        )
        rows.append(
            {"k": k, "sse": statistics.pop("sse"), "optimal": solution.is_optimal, **statistics}
            | {f"two_state_{name}": value for name, value in two_state_statistics.items()}
        )
    table = pd.DataFrame(rows)
    return table.assign(chosen=table["k"] == choose_k(dict(zip(solutions, table["r2_cell_type"], strict=True))))


def tabulate_coclusters(profiles: GroupProfiles, labels: LabelsByK) -> pd.DataFrame:
    frames = []
    for k, k_labels in labels.items():
        model = _fit_call_coclusters(profiles, k_labels)
        table = _tabulate_by_group(
            profiles,
            k,
            cluster=np.arange(k) + 1,
            loci=profiles.group_sizes[:, None],
            cell_types=model.cluster_sizes,
            mean=model.means,
            two_state=model.two_state_means,
            state=np.where(model.is_high, "high", "low"),
            open=model.is_open,
        )
        table.insert(0, "k", k)
        frames.append(table)
    return pd.concat(frames, ignore_index=True)


def tabulate_accessibility(profiles: GroupProfiles, labels: IntArray, groups: Groups) -> pd.DataFrame:
    """Tabulate the open co-clusters. The table is read without summary.json, so each row has its group's digest."""
    is_open = _fit_call_coclusters(profiles, labels).is_open[:, labels]
    table = _tabulate_by_group(
        profiles, len(labels), cell_type=np.array(profiles.cell_types), cluster=labels + 1, open=is_open
    )
    return table.assign(group_digest=table["group"].map(compute_per_group_digests(groups)))


def tabulate_group_means(profiles: GroupProfiles) -> pd.DataFrame:
    names = np.array(profiles.cell_types + profiles.off_tree_cell_types)
    return _tabulate_by_group(
        profiles,
        len(names),
        cell_type=names,
        on_tree=np.arange(len(names)) < len(profiles.cell_types),
        loci=profiles.group_sizes[:, None],
        mean=profiles.open_fractions,
    )


def tabulate_projections(profiles: GroupProfiles, labels: LabelsByK) -> pd.DataFrame:
    """Assign each off-tree cell type to the cluster with the nearest centroid, for each k."""

    def compute_rms_distances(means: FloatArray, other_means: FloatArray) -> FloatArray:
        vectors = (compute_cell_type_vectors(matrix, profiles.group_sizes) for matrix in (means, other_means))
        rms_distances: FloatArray = np.sqrt(compute_squared_distances(*vectors) / profiles.group_sizes.sum())
        return rms_distances.round(_DISTANCE_DECIMALS)

    cell_type_distances = compute_rms_distances(profiles.off_tree_means, profiles.means)
    frames = []
    for k, k_labels in labels.items():
        centroids = compute_cluster_means(profiles.means, k_labels)
        cluster_distances = compute_rms_distances(profiles.off_tree_means, centroids)
        columns = {
            "cell_type": _to_string_index(profiles.off_tree_cell_types),
            "k": k,
            "cluster": cluster_distances.argmin(axis=1) + 1,
            "distance": cluster_distances.min(axis=1),
            "largest_member_distance": compute_rms_distances(profiles.means, centroids)[
                np.arange(len(k_labels)), k_labels
            ].max(),
            "nearest_cell_type": _to_string_index(profiles.cell_types).take(cell_type_distances.argmin(axis=1)),
        }
        frames.append(pd.DataFrame(columns))
    table = pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)
    return table.assign(outlier=table["distance"] > table["largest_member_distance"])


def tabulate_baseline_fit(profiles: GroupProfiles, methods: Mapping[str, LabelsByK]) -> pd.DataFrame:
    rows = []
    for method, labels in methods.items():
        for k, k_labels in labels.items():
            connected, constrained = count_components(profiles.lineage, profiles.sampled, k_labels)
            statistics = _compute_fit_statistics(profiles, compute_cluster_means(profiles.means, k_labels), k_labels)
            rows.append(
                {"method": method, "k": k, **statistics, "connected_parts": connected, "tree_parts": constrained}
            )
    return pd.DataFrame(rows)


def tabulate_baseline_clusters(profiles: GroupProfiles, methods: Mapping[str, LabelsByK]) -> pd.DataFrame:
    frames = []
    for method, labels in methods.items():
        renumbered = {k: mapping[labels[k]] for k, mapping in align_labels_across_k(labels).items()}
        frames.append(tabulate_clusters("cell_type", profiles.cell_types, renumbered))
        frames[-1].insert(0, "method", method)
    return pd.concat(frames, ignore_index=True)


def _fit_call_coclusters(profiles: GroupProfiles, labels: IntArray) -> Coclusters:
    return fit_coclusters(profiles.open_fractions[:, : len(labels)], labels)


def _compute_fit_statistics(profiles: GroupProfiles, cocluster_means: FloatArray, labels: IntArray) -> dict[str, float]:
    return asdict(measure_fit(profiles.means, profiles.variances, profiles.group_sizes, cocluster_means[:, labels]))


def _tabulate_by_group(profiles: GroupProfiles, rows_per_group: int, **columns: Array) -> pd.DataFrame:
    """Broadcast `columns` to shape (groups, rows_per_group), and flatten them into a long-format table."""
    shape = (len(profiles.groups), rows_per_group)
    flat_columns = {name: np.broadcast_to(values, shape).ravel() for name, values in columns.items()}
    return pd.DataFrame({"group": _to_string_index(profiles.groups).repeat(rows_per_group), **flat_columns})


def _to_string_index(names: Sequence[str]) -> pd.Index[str]:
    return pd.Index(list(names), dtype="str")
