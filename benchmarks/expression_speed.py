"""Time `expression`, and `qda-rescue` with and without k-means, against `locus-cluster` on the same study."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.core.loci import Intervals
from chromlineage.io.writing.output import save_file
from expression_quality import GROUPINGS, ensure_run_results
from harness import CHROMLINEAGE, DATA_DIRECTORY, ROOT, measure_command

COPY_COUNT = 9  # of each locus of erythroid_counts, offset by one base each, for a million loci


def measure_study(name: str, calls: Path, groupings: dict[str, Path], signal: Path, *inputs: object) -> None:
    with tempfile.TemporaryDirectory() as temporary_directory:

        def measure_tool(label: str, tool: str, *arguments: object) -> None:
            command = [CHROMLINEAGE, tool, "--calls", calls, *arguments, "-o", Path(temporary_directory, label)]
            print(f"{name}, {label}: {measure_command(command)}", flush=True)

        measure_tool("locus-cluster", "locus-cluster")
        for label, groups in {"clusters": Path(temporary_directory, "locus-cluster/groups.tsv"), **groupings}.items():
            measure_tool(f"expression of {label}", "expression", "--groups", groups, *inputs)
        measure_tool("sets", "snapshot-index")
        for k in (0, 20):
            index_sets = Path(temporary_directory, "sets/groups.tsv")
            measure_tool(
                f"qda-rescue with k = {k}", "qda-rescue", "--signal", signal, "--groups", index_sets, "--kmeans", k
            )


def expand_loci(matrix: cl.Matrix) -> cl.Matrix:
    loci = matrix.loci.take(rows := np.tile(np.arange(len(matrix.loci)), COPY_COUNT))
    offsets = np.repeat(np.arange(COPY_COUNT), len(matrix.loci))
    shifted_intervals = Intervals(loci.chromosomes, loci.chrom, loci.start + offsets, loci.end + offsets)
    ids = "locus_" + pd.Index(np.arange(len(rows))).astype("str")
    return cl.Matrix(cl.Loci.from_intervals(shifted_intervals, ids), matrix.cell_types, matrix.values[rows])


if __name__ == "__main__":
    test_directory, study_directory, results_directory = (
        ROOT / "test-data",
        DATA_DIRECTORY / "erythroid_counts",
        ensure_run_results("erythroid_counts"),
    )
    expression_arguments = ("--expression", test_directory / "expression.tsv", "--genes", test_directory / "genes.gtf")
    measure_study("test-data", test_directory / "calls.tsv", {}, test_directory / "signal.tsv", *expression_arguments)
    expression_arguments = ("--expression", study_directory / "rna.tsv.gz", "--genes", study_directory / "tss.bed.gz")
    calls, signal, changes = (
        results_directory / "calls.tsv",
        results_directory / "levels/signal.tsv",
        results_directory / GROUPINGS["branches"],
    )
    measure_study(
        "erythroid_counts",
        calls,
        {"branches": changes},
        signal,
        *expression_arguments,
        "--tree",
        study_directory / "tree.csv",
    )
    with tempfile.TemporaryDirectory() as directory:
        save_file(Path(directory, "calls.tsv"), expand_loci(cl.read_calls(calls)))
        save_file(Path(directory, "signal.tsv"), expand_loci(cl.read_signal(signal)))
        measure_study(
            "nine copies", Path(directory, "calls.tsv"), {}, Path(directory, "signal.tsv"), *expression_arguments
        )
