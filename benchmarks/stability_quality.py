"""Stability scores of true and of surplus clusters in simulations. Prints the tables of docs/quality.md."""

import logging
from collections.abc import Callable

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.analyses.stability.resample import match_clusters
from chromlineage.analyses.stability.tables import STABILITY_THRESHOLD
from chromlineage.simulation.atlas import generate_random_lineage
from chromlineage.simulation.clades import simulate_clades

SEEDS = (101, 102, 103)
LOCUS_COUNT = 12_000
RESAMPLE_COUNT = 6
SURPLUS_CLUSTER_COUNT = 3
# (node count, true cluster count, function from a node to its parent or None for a random tree)
TREE_SHAPES: dict[str, tuple[int, int, Callable[[int], int] | None]] = {
    "random, 16": (16, 3, None),
    "random, 40": (40, 6, None),
    "random, 78": (78, 8, None),
    "chain, 24": (24, 4, lambda node: node - 1),
    "binary, 31": (31, 5, lambda node: (node - 1) // 2),
    "star, 24": (24, 4, lambda node: 0),
}


def score_study(shape: str, seed: int) -> dict[str, list[float]]:
    node_count, true_k, get_parent = TREE_SHAPES[shape]
    if get_parent:
        lineage = cl.Lineage.from_edges((f"c{get_parent(node)}", f"c{node}") for node in range(1, node_count))
    else:
        lineage = generate_random_lineage(node_count, np.random.default_rng(seed))
    atlas, true_labels = simulate_clades(lineage, true_k, LOCUS_COUNT, seed)
    groups = cl.locus_cluster(atlas.calls, specific=False).groups
    result = cl.stability(
        atlas.calls, groups, lineage, k=[true_k, true_k + SURPLUS_CLUSTER_COUNT], resamples=RESAMPLE_COUNT
    )

    clusters = result.cell_type_clusters
    overclustered = clusters[clusters["k"] > true_k].reset_index()
    labels = result.cell_types.query("k > @true_k")["cluster"].astype(int).to_numpy() - 1
    # Of the subclusters of a true cluster, all but its best match are surplus.
    surplus = overclustered.drop(match_clusters(true_labels, labels, true_k)[0], errors="ignore")
    is_recovered = match_clusters(groups.codes, atlas.programmes.codes, len(groups.names))[1] >= 0.5
    return {
        "planted": clusters["stability"][clusters["k"] == true_k].tolist(),
        "surplus": surplus["stability"].tolist(),
        "surplus, repeatability": surplus["repeatability"].tolist(),
        "programmes": result.locus_groups["stability"][
            is_recovered & (np.array(groups.names) != "ubiquitous")
        ].tolist(),
    }


def score_surplus_locus_groups(seed: int) -> list[float]:
    """Return the stability of the additional groups that result from too high a resolution."""
    atlas, _ = simulate_clades(generate_random_lineage(24, np.random.default_rng(seed)), 4, LOCUS_COUNT, seed)
    groups = cl.locus_cluster(atlas.calls, specific=False, resolution=2).groups
    scores = cl.stability(atlas.calls, groups, resolution=2, resamples=RESAMPLE_COUNT).locus_groups
    matched_groups = match_clusters(atlas.programmes.codes, groups.codes, len(atlas.programmes.names))[0]
    return scores.drop(matched_groups, errors="ignore").query("group != 'ubiquitous'")["stability"].tolist()


def format_scores(scores: list[float]) -> str:
    return f"{np.mean(scores):.2f} ({sum(score >= STABILITY_THRESHOLD for score in scores)} of {len(scores)})"


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Tree, nodes | Planted | Surplus | Surplus, repeatability | Programmes |")
    for shape in TREE_SHAPES:
        scores = pd.DataFrame([score_study(shape, seed) for seed in SEEDS]).sum()
        print(f"| {shape} | {' | '.join(map(format_scores, scores))} |", flush=True)
    print(
        "Surplus locus groups:", format_scores([score for seed in SEEDS for score in score_surplus_locus_groups(seed)])
    )


if __name__ == "__main__":
    main()
