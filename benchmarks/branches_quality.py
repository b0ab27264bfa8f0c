"""Accuracy of `branches` and of its tree diagnostics on simulations. Arguments name the sections to run, or seeds."""

import logging
import sys
from collections.abc import Sequence
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
from scipy.stats import kstest

import chromlineage
from branching_studies import (
    ATLAS_CALLS,
    IMMGEN_TREE,
    LOCUS_COUNT,
    SEEDS,
    TREE_SHAPES,
    SimulatedStudy,
    Simulator,
    compute_immgen_calls,
    iter_studies,
    print_header,
    print_row,
    simulate_branching_study,
    simulate_programme_study,
)
from chromlineage import Lineage, Matrix
from chromlineage.analyses.branches.tree_fit import compute_sample_distances, evaluate_placements, run_permutation_test
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.simulation.branching import compute_edge_differences, simulate_branching
from chromlineage.stats.similarity import count_shared_open_loci
from harness import DATA_DIRECTORY

TRIAL_COUNT = 30
SIMULATORS: dict[str, Simulator] = {
    "Branching": simulate_branching_study,
    "Uniform loci, 5% of calls flipped": lambda tree, seed: simulate_branching(
        tree, LOCUS_COUNT, false_negative_rate=0.05, false_positive_rate=0.05, uniform_loci=True, seed=seed
    ),
    "Uniform loci, 3% missed, 0.5% false": lambda tree, seed: simulate_branching(
        tree, LOCUS_COUNT, false_negative_rate=0.03, false_positive_rate=0.005, uniform_loci=True, seed=seed
    ),
    "Programmes": simulate_programme_study,
}


def report_error_ratios() -> None:
    print_header("Wrong changes over those of direct comparison: mean (worst seed)", "Tree", *SIMULATORS)
    for shape in TREE_SHAPES:
        ratios = [
            [compute_error_ratio(study) for study in iter_studies(simulate, shape)] for simulate in SIMULATORS.values()
        ]
        print_row(shape, *(f"{np.mean(seed_ratios):.2f} ({max(seed_ratios):.2f})" for seed_ratios in ratios))


def compute_error_ratio(study: SimulatedStudy) -> float:
    changes = chromlineage.branches(study.calls, study.lineage, permutations=0).changes
    true_changes, call_differences = (
        compute_edge_differences(study.lineage, calls) for calls in (study.true_calls, study.calls)
    )
    reported_changes = np.zeros_like(true_changes)
    edges = pd.Index(study.lineage.names[1:]).get_indexer(changes["child"].tolist())
    reported_changes[study.calls.loci.ids.get_indexer(changes["id"]), edges] = np.where(
        changes["change"] == "gained", 1, -1
    )
    return np.count_nonzero(reported_changes != true_changes) / np.count_nonzero(call_differences != true_changes)


def report_progenitor_calibration() -> None:
    sampled = [name for name in compute_immgen_calls().cell_types if name in IMMGEN_TREE.names]
    probability_arrays, truth_arrays = [], []
    for study in iter_studies(simulate_branching_study, "ImmGen, 78"):
        is_observed = study.calls.select_cell_types(sampled).values.any(axis=1)
        inferred = chromlineage.branches(
            study.calls.select_cell_types(sampled).take(is_observed), study.lineage
        ).progenitors
        assert inferred is not None
        probability_arrays.append(inferred.values.ravel())
        truth_arrays.append(study.true_calls.select_cell_types(inferred.cell_types).values[is_observed].ravel())
    probabilities, true_states = np.concatenate(probability_arrays), np.concatenate(truth_arrays)
    print_header("Unsampled progenitors", "Stated probability", "Share of states", "Mean stated", "Truly open")
    for bin_index, label in enumerate(("0 to 0.1", "0.1 to 0.5", "0.5 to 0.9", "0.9 to 1")):
        in_bin = np.digitize(probabilities, (0.1, 0.5, 0.9)) == bin_index
        print_row(
            label, f"{in_bin.mean():.1%}", f"{probabilities[in_bin].mean():.3f}", f"{true_states[in_bin].mean():.3f}"
        )
    print(f"\nRight at 0.5: {((probabilities > 0.5) == true_states).mean():.1%}")


class PlacementEvaluator:
    """Evaluates placements as `branches` does, for relabelled calls or another tree, with cached overlap counts."""

    def __init__(self, calls: Matrix, lineage: Lineage) -> None:
        self.calls, self.lineage, self.overlap_counts = calls, lineage, count_shared_open_loci(calls.values)

    def find_misplaced(self, swap: Sequence[str] = (), lineage: Lineage | None = None) -> set[str]:
        new_names = dict(zip(swap, reversed(swap), strict=True))
        reduced_tree = ReducedTree.from_lineage(
            lineage or self.lineage, [new_names.get(name, name) for name in self.calls.cell_types]
        )
        placements = evaluate_placements(
            reduced_tree, compute_sample_distances(reduced_tree, self.overlap_counts, len(self.calls.loci))
        )
        return {name for name, placement in placements.items() if placement.is_misplaced}

    def run_trials(self, rng: np.random.Generator) -> dict[str, list[int]]:
        """Return the outcomes of swapping cell types across lineages, and of attaching a leaf to a wrong parent."""
        graph = self.lineage.to_networkx()
        path_lengths = dict(nx.all_pairs_shortest_path_length(graph.to_undirected()))
        names, baseline_flags = self.lineage.names, self.find_misplaced()
        pairs = [(a, b) for a, b in combinations(names, 2) if path_lengths[a][b] >= 4 and not nx.has_path(graph, a, b)]
        moves = [(a, b) for a, b in product(names, names) if not graph[a] and path_lengths[a][b] >= 5]
        outcomes: dict[str, list[int]] = {"clean": [len(baseline_flags)], "swap": [], "others": [], "move": []}
        for pair in rng.permutation(pairs)[:TRIAL_COUNT].tolist():
            flags = self.find_misplaced(pair)
            outcomes["swap"].append(flags >= set(pair))
            outcomes["others"].append(len(flags - set(pair) - baseline_flags))
        for leaf, wrong_parent in rng.permutation(moves)[:TRIAL_COUNT].tolist():
            edges = [
                (wrong_parent if child == leaf else true_parent, child) for true_parent, child in self.lineage.edges()
            ]
            outcomes["move"].append(leaf in self.find_misplaced(lineage=Lineage.from_edges(edges)))
        return outcomes


def report_swap_detection() -> None:
    columns = "Flags when clean", "Swaps with both flagged", "Others flagged in all", "Wrong parents flagged"
    print_header("Misplaced cell types", "Simulation", "Tree", *columns)
    shapes = {name: TREE_SHAPES[name] for name in list(TREE_SHAPES)[:4]} | {"Random, 78": 78}
    for (simulator_name, simulate), (shape, tree) in product(
        (("Branching", simulate_branching_study), ("Programmes", simulate_programme_study)), shapes.items()
    ):
        simulated_studies = (simulate(tree, seed) for seed in SEEDS)
        print_trial_summary(
            simulator_name, shape, [PlacementEvaluator(study.calls, study.lineage) for study in simulated_studies]
        )
    print_trial_summary(
        "`atlas78`", "ImmGen, 78", [PlacementEvaluator(chromlineage.read_calls(ATLAS_CALLS), IMMGEN_TREE)]
    )


def print_trial_summary(simulator_name: str, shape: str, evaluators: list[PlacementEvaluator]) -> None:
    outcomes = [evaluator.run_trials(np.random.default_rng(seed)) for seed, evaluator in enumerate(evaluators)]
    baseline_flag_counts, swap_detections, false_positive_counts, move_detections = (
        [value for outcome in outcomes for value in outcome[key]] for key in outcomes[0]
    )
    flags = ", ".join(map(str, baseline_flag_counts))
    print_row(
        simulator_name,
        shape,
        flags,
        f"{sum(swap_detections)} of {len(swap_detections)}",
        sum(false_positive_counts),
        f"{sum(move_detections)} of {len(move_detections)}",
    )


def report_null_calibration() -> None:
    print_header("The tree test without lineage structure, 400 studies", "Tree", "p ≤ 0.05", "p ≤ 0.5", "KS test, p")
    rng = np.random.default_rng(1)
    for shape in ("ImmGen, 78", "Random, 13", "Binary, 31", "Chain, 12"):
        lineage = next(iter_studies(simulate_branching_study, shape)).lineage
        reduced_tree, test_p_values = ReducedTree.from_lineage(lineage, lineage.names), []
        for _ in range(400):  # loci differ in mean accessibility, and samples in depth
            mean_signal = rng.normal(-0.5, 1, (1000, 1)) + rng.normal(0, 0.3, len(lineage))
            distance_matrix = compute_sample_distances(
                reduced_tree, count_shared_open_loci(rng.normal(mean_signal) > 0), len(mean_signal)
            )
            test_p_values.append(run_permutation_test(reduced_tree, distance_matrix, 199, rng).p_value)
        p_values = np.array(test_p_values)
        print_row(
            shape,
            f"{(p_values <= 0.05).mean():.3f}",
            f"{(p_values <= 0.5).mean():.3f}",
            f"{kstest(p_values, 'uniform').pvalue:.2f}",
        )


def report_immgen() -> None:
    calls = compute_immgen_calls()
    levels = chromlineage.levels(DATA_DIRECTORY / "immgen" / "samples.tsv", calls.loci).levels
    result, evaluator = chromlineage.branches(calls, IMMGEN_TREE, levels), PlacementEvaluator(calls, IMMGEN_TREE)
    print(f"\nImmGen: {result.counts}")
    sampled_cell_types = [name for name in calls.cell_types if name in IMMGEN_TREE.names]
    pairs = [
        (b, t)
        for b, t in product(sampled_cell_types, sampled_cell_types)
        if b.startswith("B") and t.startswith(("T", "preT"))
    ]
    flag_sets = [evaluator.find_misplaced(pair) for pair in pairs]
    detected_count = sum(flags >= set(pair) for flags, pair in zip(flag_sets, pairs, strict=True))
    false_positive_count = sum(len(flags - set(pair)) for flags, pair in zip(flag_sets, pairs, strict=True))
    print(
        f"Swaps of a B and a T cell: both flagged in {detected_count} of {len(pairs)}; "
        f"{false_positive_count} others flagged in all"
    )

    chip_peaks = {"B": DATA_DIRECTORY / "mm10" / "ebf1_B.bed", "pro-B": DATA_DIRECTORY / "mm10" / "ebf1_proB.bed"}
    regions = chromlineage.enrichment(calls, result.changes, regions=chip_peaks).regions
    print(regions.sort_values("p").head(8).to_string())
    print(regions[regions["group"].isin(["lost:B.FrE.BM", "gained:preT.DN3.Th"])].to_string())


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    sections = {
        "errors": report_error_ratios,
        "progenitors": report_progenitor_calibration,
        "swaps": report_swap_detection,
        "null": report_null_calibration,
        "immgen": report_immgen,
    }
    for section_name, run_section in sections.items():
        if section_name in sys.argv or all(map(str.isdecimal, sys.argv[1:])):
            run_section()
