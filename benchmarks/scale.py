"""Time every tool through the command line and the Python API, on simulated studies of the specified shapes.

python benchmarks/scale.py 13x159000 78x159000 300x159000 78x1590000
"""

import argparse
import tempfile
import time
from pathlib import Path
from typing import Any

import chromlineage
from chromcocluster_peer import measure_peer_calls, measure_peer_locus_clustering, measure_peer_tree_search
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.atlas import simulate_atlas
from chromlineage.simulation.tracks import generate_atlas_files
from harness import CHROMLINEAGE, measure_command

SEED = 101
COMMANDS = {
    "check": "--samples samples.tsv --tree tree.csv",
    "master-list": "--samples samples.tsv -o loci.bed",
    "binarize": "--samples samples.tsv --loci loci.bed -o called.tsv",
    "locus-cluster": "--calls calls.tsv -o clusters",
    "tree-cocluster": "--calls calls.tsv --groups clusters/groups.tsv --tree tree.csv -o coclusters",
    "snapshot-index": "--calls calls.tsv --tree tree.csv -o index",
    "qda-rescue": "--calls calls.tsv --signal signal.tsv --groups index/groups.tsv -o rescue",
    "summarize": "--calls calls.tsv --groups clusters/groups.tsv -o summary",
    "branches": "--calls calls.tsv --tree tree.csv -o branches",
    "infer-tree": "--calls calls.tsv --root cell000 -o inferred",
    "stability": "--calls calls.tsv --groups clusters/groups.tsv --tree tree.csv --resamples 5 -o stability",
    "report": "--calls calls.tsv --tree tree.csv --results clusters --results coclusters --results index "
    "--results branches -o report",
    "run": "--samples samples.tsv --tree tree.csv -o out",
}


def write_study(directory: Path, cell_type_count: int, locus_count: int, seed: int) -> None:
    for name, content in generate_atlas_files(simulate_atlas(cell_type_count, locus_count, seed=seed), seed).items():
        save_file(directory / name, content)


def time_python_api(directory: Path) -> dict[str, float]:
    """Return each tool's seconds on in-memory inputs, without start-up, writing, or reading of anything but peaks."""
    seconds = {}

    def time_tool(tool: str, *inputs: Any, **parameters: Any) -> Any:
        function = getattr(chromlineage, tool.replace("-", "_"))
        start_time = time.perf_counter()
        result = function(*inputs, **parameters)
        seconds[tool] = time.perf_counter() - start_time
        return result

    sheet, tree = directory / "samples.tsv", chromlineage.read_lineage(directory / "tree.csv")
    calls = chromlineage.read_calls(directory / "calls.tsv")
    time_tool("check", sheet, tree)
    time_tool("binarize", sheet, time_tool("master-list", sheet).loci)
    clusters, index_sets = time_tool("locus-cluster", calls), time_tool("snapshot-index", calls, tree)
    results = [
        clusters,
        time_tool("tree-cocluster", calls, clusters.groups, tree),
        index_sets,
        time_tool("branches", calls, tree),
    ]
    time_tool("qda-rescue", calls, chromlineage.read_signal(directory / "signal.tsv"), index_sets.groups)
    time_tool("summarize", clusters.groups, calls)
    time_tool("infer-tree", calls, root="cell000")
    time_tool("stability", calls, clusters.groups, tree, resamples=5)
    time_tool("report", results, calls=calls, tree=tree)
    time_tool("run", sheet, tree)
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="+", metavar="CELL_TYPESxLOCI")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--no-python", action="store_true", help="time only the commands")
    parser.add_argument("--peer", action="store_true", help="also compare `run` with chromcocluster (slow once)")
    arguments = parser.parse_args()
    for shape in arguments.shapes:
        with tempfile.TemporaryDirectory() as temporary_directory:
            directory = Path(temporary_directory)
            write_study(directory, *map(int, shape.split("x")), arguments.seed)
            usages = {
                tool: measure_command([CHROMLINEAGE, tool, *tool_arguments.split()], cwd=directory)
                for tool, tool_arguments in COMMANDS.items()
            }
            api_seconds = {} if arguments.no_python else time_python_api(directory)
            for tool, usage in usages.items():
                print(f"| {shape} | {tool} | {usage} | {api_seconds.get(tool, float('nan')):.2f} s |", flush=True)
            if arguments.peer:
                peer_usages = (
                    measure_peer_calls(f"{shape}-{arguments.seed}", directory / "samples.tsv"),
                    measure_peer_locus_clustering(),
                    measure_peer_tree_search(),
                )
                peer_seconds = sum(peer_usage.min_seconds for peer_usage in peer_usages)
                print(
                    f"| {shape} | chromcocluster's three steps | {peer_seconds:.0f} s "
                    f"| {peer_seconds / usages['run'].seconds:.0f}× |"
                )


if __name__ == "__main__":
    main()
