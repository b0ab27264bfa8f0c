"""Time `run` on simulated peaks and calls, alternating with another version of the package.

python benchmarks/run_speed.py OTHER_CHECKOUT [--rounds 7] [--shape 78x159000]
"""

import argparse
import compileall
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

from harness import ROOT, ResourceUsage, measure_command
from scale import SEED, write_study

INPUT_ARGUMENTS = {"peaks": "--samples samples.tsv", "calls": "--calls calls.tsv"}


def measure_run(checkout: Path, study_directory: Path, input_arguments: str) -> ResourceUsage:
    program = ["env", f"PYTHONPATH={checkout / 'tools'}", sys.executable, "-m", "chromlineage"]
    shutil.rmtree(study_directory / "out", ignore_errors=True)
    return measure_command(
        [*program, "run", *input_arguments.split(), "--tree", "tree.csv", "-o", "out"], cwd=study_directory
    )


def select_median_usage(usages: tuple[ResourceUsage, ...]) -> ResourceUsage:
    return sorted(usages, key=lambda usage: usage.seconds)[len(usages) // 2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--shape", default="78x159000", metavar="CELL_TYPESxLOCI")
    parser.add_argument("--seed", type=int, default=SEED)
    arguments = parser.parse_args()
    checkouts = ROOT, arguments.other.resolve()
    for checkout in checkouts:  # an installed package has its bytecode compiled
        compileall.compile_dir(checkout / "tools", quiet=1)
    with tempfile.TemporaryDirectory() as temporary_directory:
        write_study(Path(temporary_directory), *map(int, arguments.shape.split("x")), arguments.seed)
        for input_type, input_arguments in INPUT_ARGUMENTS.items():
            pairs = [
                [measure_run(checkout, Path(temporary_directory), input_arguments) for checkout in checkouts]
                for _ in range(arguments.rounds)
            ]
            ratios = [usage.seconds / other_usage.seconds for usage, other_usage in pairs]
            usage, other_usage = map(select_median_usage, zip(*pairs, strict=True))
            ratio_summary = f"{statistics.median(ratios):.2f} times the time ({min(ratios):.2f} to {max(ratios):.2f})"
            print(f"From {input_type}: {usage} against {other_usage}: {ratio_summary}", flush=True)


if __name__ == "__main__":
    main()
