"""Time `branches` and `infer-tree` against `locus-cluster`, and `branches` at ten times the loci."""

import tempfile
from pathlib import Path

from branching_studies import ATLAS_CALLS, IMMGEN_TREE, print_row
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.branching import simulate_branching
from harness import CHROMLINEAGE, DATA_DIRECTORY, ResourceUsage, measure_command


def main() -> None:
    tree_arguments = ["--tree", DATA_DIRECTORY / "immgen" / "tree.csv"]
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)

        def measure_tool(tool: str, calls: Path, *options: object, repeats: int = 3) -> ResourceUsage:
            return measure_command(
                [CHROMLINEAGE, tool, "--calls", calls, *options, "-o", directory / tool], repeats=repeats
            )

        baseline_usage = measure_tool("locus-cluster", ATLAS_CALLS)
        print_row("`locus-cluster`", "`atlas78`", baseline_usage, "")
        for tool, options in (("branches", tree_arguments), ("infer-tree", ["--root", IMMGEN_TREE.names[0]])):
            usage = measure_tool(tool, ATLAS_CALLS, *options)
            print_row(
                f"`{tool}`", "`atlas78`", usage, f"{usage.seconds / baseline_usage.seconds:.2f} × `locus-cluster`"
            )

        large_calls = simulate_branching(IMMGEN_TREE, 1_590_000).calls
        usages = []
        for calls in (large_calls.take(slice(None, None, 10)), large_calls):
            save_file(directory / "calls.tsv", calls)
            usages.append(measure_tool("branches", directory / "calls.tsv", *tree_arguments, repeats=1))
            scaling_note = (
                f"{usages[1].seconds / usages[0].seconds:.1f} × the time of a tenth" if calls is large_calls else ""
            )
            print_row("`branches`", f"{len(calls.loci):,} × 78", usages[-1], scaling_note)


if __name__ == "__main__":
    main()
