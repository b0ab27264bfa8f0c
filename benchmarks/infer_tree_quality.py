"""Edge recovery of `infer-tree`, and the calibration of its support values. For docs/quality.md."""

import logging

import numpy as np
import pandas as pd

import chromlineage
from branching_studies import (
    ATLAS_CALLS,
    IMMGEN_TREE,
    TREE_SHAPES,
    iter_studies,
    print_header,
    print_row,
    simulate_branching_study,
    simulate_programme_study,
)
from chromlineage import Lineage, Matrix


def score_inferred_edges(calls: Matrix, true_tree: Lineage) -> pd.DataFrame:
    """Return the inferred edges with the column `is_correct`, which requires the correct direction too."""
    edges, true_edges = chromlineage.infer_tree(calls, root=true_tree.names[0]).edges, set(true_tree.edges())
    return edges.assign(is_correct=[edge in true_edges for edge in zip(edges["parent"], edges["child"], strict=True)])


def main() -> None:
    logging.disable(logging.WARNING)
    simulators = {"Branching": simulate_branching_study, "Programmes": simulate_programme_study}
    print_header("Edges recovered: mean (worst seed)", "Tree", *simulators)
    edge_tables = []
    for shape in TREE_SHAPES:
        cells = []
        for simulator_name, simulate in simulators.items():
            tables = [score_inferred_edges(study.calls, study.lineage) for study in iter_studies(simulate, shape)]
            recovery_rates = [table["is_correct"].mean() for table in tables]
            cells.append(f"{np.mean(recovery_rates):.0%} ({min(recovery_rates):.0%})")
            edge_tables += [table.assign(simulator=simulator_name) for table in tables]
        print_row(shape, *cells)
    is_correct = score_inferred_edges(chromlineage.read_calls(ATLAS_CALLS), IMMGEN_TREE)["is_correct"]
    print(f"\natlas78: {is_correct.sum()} of {len(is_correct)}")

    print_header("Right edges by support", "Support", *simulators)
    edges = pd.concat(edge_tables)
    for bin_index, label in enumerate(("below 0.7", "0.7 to 0.95", "0.95 or more")):
        edges_in_bin = edges[np.digitize(edges["support"], (0.7, 0.95)) == bin_index]
        print_row(
            label,
            *(
                f"{outcomes.mean():.0%} of {len(outcomes)}"
                for _, outcomes in edges_in_bin.groupby("simulator")["is_correct"]
            ),
        )


if __name__ == "__main__":
    main()
