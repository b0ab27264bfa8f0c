"""Time index sets and rescue against scikit-learn's QDA, and measure their resource usage on a million loci."""

import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

import chromlineage
from chromlineage.core.matrix import Matrix
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.atlas import generate_spaced_loci
from harness import CHROMLINEAGE, DATA_DIRECTORY, measure_command

LOCUS_COUNT, CELL_TYPE_COUNT, SET_COUNT = 1_000_000, 30, 1000


def time_function(function: Callable[[], object]) -> float:
    """Return the median seconds of five runs, after a warm-up run that includes the imports."""
    durations = []
    for _ in range(6):
        start_time = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start_time)
    return statistics.median(durations[1:])


def compare_with_scikit_learn() -> bool:
    from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
    from threadpoolctl import threadpool_limits

    directory = DATA_DIRECTORY / "simulated" / "blood13"
    calls = chromlineage.read_calls(directory / "calls.tsv.gz")
    signal = chromlineage.read_signal(directory / "signal.tsv.gz", like=calls)
    classes = chromlineage.snapshot_index(calls).groups.codes

    def run_rescue() -> None:
        chromlineage.qda_rescue(calls, signal, chromlineage.snapshot_index(calls, threads=1).groups, threads=1)

    rescue_seconds = time_function(run_rescue)
    with threadpool_limits(1):
        peer_seconds = time_function(
            lambda: QuadraticDiscriminantAnalysis().fit(signal.values, classes).predict(signal.values)
        )
    print(
        f"| Index sets, rescue and meta sets, in-process on one thread | blood13 | {rescue_seconds:.2f} s "
        f"| scikit-learn's QDA, fit and predict: {peer_seconds:.2f} s | {peer_seconds / rescue_seconds:.1f}× |"
    )
    return 2 * rescue_seconds <= peer_seconds


def write_large_study(directory: Path) -> None:
    """Write calls from random patterns with 2% flipped, and signal that follows the unflipped patterns."""
    rng = np.random.default_rng(0)
    truth = (rng.random((SET_COUNT, CELL_TYPE_COUNT)) < 0.4)[rng.integers(SET_COUNT, size=LOCUS_COUNT)]
    names = tuple(f"cell{column}" for column in range(CELL_TYPE_COUNT))
    calls = Matrix(
        generate_spaced_loci(LOCUS_COUNT, 19, rng), names, truth ^ (rng.random(truth.shape, dtype=np.float32) < 0.02)
    )
    signal = np.exp(1 + np.float32(2) * truth + 0.6 * rng.standard_normal(truth.shape, dtype=np.float32)).round(2)
    save_file(directory / "calls.tsv", calls)
    save_file(directory / "signal.tsv", replace(calls, values=signal))


def measure_large_study() -> bool:
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        write_large_study(directory)
        index_command = [CHROMLINEAGE, "snapshot-index", "--calls", "calls.tsv", "--min-size", "100", "-o", "index"]
        rescue_command = [CHROMLINEAGE, "qda-rescue", "--calls", "calls.tsv", "--signal", "signal.tsv"]
        usage = measure_command(index_command, cwd=directory) + measure_command(
            [*rescue_command, "--groups", "index/groups.tsv", "-o", "out"], cwd=directory
        )
        set_count = len((directory / "out" / "sets.tsv").read_text().splitlines()) - 1
    shape = f"{LOCUS_COUNT:,} loci × {CELL_TYPE_COUNT}, {set_count:,} sets"
    print(f"| `snapshot-index` and `qda-rescue` | {shape} | {usage} | | |")
    return usage.megabytes < 2000


if __name__ == "__main__":
    targets_met = [compare_with_scikit_learn(), measure_large_study()]
    sys.exit(0 if all(targets_met) else "target missed: a 2-fold speedup over scikit-learn, or under 2000 MB")
