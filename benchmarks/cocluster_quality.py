"""How often tree clusters are proven optimal on new simulations, and how often local search alone finds them."""

import numpy as np

from chromlineage.analyses.tree_cocluster.local_search import Incumbents, perturb_incumbents, run_local_search
from chromlineage.analyses.tree_cocluster.point_tree import PointTree, reduce_tree
from chromlineage.analyses.tree_cocluster.profiles import GroupProfiles
from chromlineage.analyses.tree_cocluster.solve import cluster_tree
from chromlineage.simulation.atlas import simulate_atlas

K_VALUES = range(2, 13)
SEEDS = range(100, 105)
STUDY_SIZES = [(20, 20), (78, 20), (78, 78), (200, 200), (300, 300)]  # (node count, sampled node count)


def simulate_profiles(node_count: int, sampled_count: int, seed: int) -> GroupProfiles:
    atlas = simulate_atlas(node_count, locus_count=10_000, seed=seed)
    names = np.random.default_rng(seed).permutation(atlas.calls.cell_types)[:sampled_count]
    return GroupProfiles.from_calls(atlas.calls.select_cell_types(names.tolist()), atlas.programmes, atlas.lineage)


def evaluate_solvers(profiles: GroupProfiles) -> list[tuple[bool, bool, bool]]:
    """Return, for each k, whether it is proven optimal, and whether the initial search and the fallback attain it."""
    retained_nodes, parents, _ = reduce_tree(profiles.lineage, profiles.sampled)
    tree = PointTree.from_vectors(parents, profiles.sampled[retained_nodes], profiles.vectors)
    initial_solutions = run_local_search(tree, K_VALUES)
    perturb_incumbents(fallback := Incumbents(initial_solutions), K_VALUES, effort=1, seed=0)
    rows = []
    for k, solution in cluster_tree(profiles.lineage, profiles.sampled, profiles.vectors, K_VALUES).items():
        points, labels = tree.points[profiles.sampled[retained_nodes]], solution.labels[profiles.sampled]
        optimal_cost = sum(points[labels == label].var(axis=0).sum() * (labels == label).sum() for label in range(k))
        is_initial_optimal, is_fallback_optimal = (
            solution.is_optimal and solutions[k].cost < optimal_cost + 1e-10
            for solutions in (initial_solutions, fallback)
        )
        rows.append((solution.is_optimal, is_initial_optimal, is_fallback_optimal))
    return rows


def main() -> None:
    print("| Nodes | Sampled | Problems | Proven optimal | Found with `--effort 0` | Found by the fallback |")
    print("| --- | --- | --- | --- | --- | --- |")
    for node_count, sampled_count in STUDY_SIZES:
        rows = [row for seed in SEEDS for row in evaluate_solvers(simulate_profiles(node_count, sampled_count, seed))]
        print("|", " | ".join(map(str, [node_count, sampled_count, len(rows), *np.sum(rows, axis=0)])), "|", flush=True)


if __name__ == "__main__":
    main()
