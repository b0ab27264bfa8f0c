"""The simulated and real studies for the benchmarks of `branches` and `infer-tree`. Numeric arguments are seeds."""

import sys
from collections.abc import Callable, Iterator

import chromlineage
from chromlineage import Lineage, Matrix
from chromlineage.simulation.atlas import Atlas, simulate_atlas
from chromlineage.simulation.branching import BranchingSimulation, build_complete_lineage, simulate_branching
from harness import DATA_DIRECTORY

SimulatedStudy = BranchingSimulation | Atlas
Simulator = Callable[[Lineage | int, int], SimulatedStudy]

LOCUS_COUNT = 40_000
SEEDS = [int(argument) for argument in sys.argv[1:] if argument.isdecimal()] or [101, 102, 103]
IMMGEN_TREE = chromlineage.read_lineage(DATA_DIRECTORY / "immgen" / "tree.csv")
ATLAS_CALLS = DATA_DIRECTORY / "simulated" / "atlas78" / "calls.tsv.gz"
TREE_SHAPES: dict[str, Lineage | int] = {
    "ImmGen, 78": IMMGEN_TREE,
    "Random, 30": 30,
    "Random, 13": 13,
    "Binary, 31": build_complete_lineage(31, 2),
    "Chain, 12": build_complete_lineage(12, 1),
    "Star, 10": build_complete_lineage(10, 10),
}


def simulate_branching_study(tree: Lineage | int, seed: int) -> SimulatedStudy:
    return simulate_branching(tree, LOCUS_COUNT, seed=seed)


def simulate_programme_study(tree: Lineage | int, seed: int) -> SimulatedStudy:
    return simulate_atlas(tree, LOCUS_COUNT, seed=seed)


def iter_studies(simulate: Simulator, shape: str) -> Iterator[SimulatedStudy]:
    return (simulate(TREE_SHAPES[shape], seed) for seed in SEEDS)


def compute_immgen_calls() -> Matrix:
    sheet = DATA_DIRECTORY / "immgen" / "samples.tsv"
    return chromlineage.binarize(sheet, chromlineage.master_list(sheet).loci).calls


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(title: str, *cells: str) -> None:
    print(f"\n{title}\n")
    print_row(*cells)
    print_row(*["---"] * len(cells))
