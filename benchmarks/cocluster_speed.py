"""Time the `tree-cocluster` process for k = 2 to 12: against one start of chromcocluster, and on other tree shapes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from chromcocluster_peer import measure_peer_tree_search
from chromlineage import Grouping, Lineage, read_calls, snapshot_index
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.atlas import simulate_atlas
from harness import CHROMLINEAGE, DATA_DIRECTORY, ResourceUsage, measure_command

ATLAS_DIRECTORY = DATA_DIRECTORY / "simulated" / "atlas78"
IMMGEN_TREE_PATH = DATA_DIRECTORY / "immgen" / "tree.csv"


def measure_tree_cocluster(
    calls: Path, groups: Path, tree: Path, directory: Path, repeats: int = 1
) -> tuple[ResourceUsage, str]:
    inputs = ["--calls", calls, "--groups", groups, "--tree", tree]
    usage = measure_command([CHROMLINEAGE, "tree-cocluster", *inputs, "-o", directory / "out"], repeats=repeats)
    is_optimal = pd.read_csv(directory / "out" / "fit.tsv", sep="\t")["optimal"]
    return usage, f"{is_optimal.sum()} of {len(is_optimal)}"


def iter_study_files(directory: Path) -> Iterator[tuple[str, Path, Path, Path]]:
    calls, groups, tree = (directory / name for name in ("calls.tsv", "groups.tsv", "tree.tsv"))
    index_sets = snapshot_index(read_calls(ATLAS_DIRECTORY / "calls.tsv.gz")).groups
    save_file(groups, index_sets, ())
    yield f"atlas78, {len(index_sets.names)} index sets", ATLAS_DIRECTORY / "calls.tsv.gz", groups, IMMGEN_TREE_PATH

    trees: dict[str, Lineage | int] = {
        "random tree of 200": 200,
        "random tree of 300": 300,
        "chain of 1,000": Lineage.from_edges((f"c{node}", f"c{node + 1}") for node in range(999)),
        "star of 200": Lineage.from_edges(("root", f"c{node}") for node in range(200)),
    }
    for name, shape in trees.items():
        atlas = simulate_atlas(shape, locus_count=20_000)
        for path, content in {calls: atlas.calls, groups: atlas.programmes, tree: atlas.lineage}.items():
            save_file(path, content, ())
        yield f"{name}, 20,000 loci", calls, groups, tree
        if shape == 300:
            subgroup_codes = atlas.programmes.codes * 50 + np.arange(len(atlas.calls.loci)) % 50
            save_file(groups, Grouping(atlas.calls.loci, tuple(map(str, range(1000))), subgroup_codes.clip(-1)), ())
            yield f"{name}, each programme dealt into 50 groups", calls, groups, tree


def main() -> None:
    peer_usage = measure_peer_tree_search()
    print(
        "| Tree clusters, k = 2 to 12 | chromlineage | Proven optimal | chromcocluster, one start at k = 12 | Ratio |"
    )
    print("| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        usage, optimal_summary = measure_tree_cocluster(
            ATLAS_DIRECTORY / "calls.tsv.gz", ATLAS_DIRECTORY / "groups.tsv.gz", IMMGEN_TREE_PATH, directory, repeats=3
        )
        print(
            f"| atlas78 | {usage} | {optimal_summary} | {peer_usage} "
            f"| {min(peer_usage.seconds, peer_usage.cpu_seconds) / usage.seconds:.0f}× |"
        )
        for name, calls, groups, tree in iter_study_files(directory):
            usage, optimal_summary = measure_tree_cocluster(calls, groups, tree, directory)
            print(f"| {name} | {usage} | {optimal_summary} | | |", flush=True)


if __name__ == "__main__":
    main()
