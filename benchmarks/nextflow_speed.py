"""The overhead of Nextflow on one machine: the pipeline against `chromlineage run`.

Each argument is `immgen` or a simulated shape such as 78x159000.
"""

import os
import sys
import tempfile
from pathlib import Path

from harness import CHROMLINEAGE, DATA_DIRECTORY, ROOT, measure_command
from scale import SEED, write_study

NEXTFLOW = ROOT / "tests" / "nextflow" / "runtime" / "nextflow"


def measure_study(study: str, work_directory: Path) -> None:
    study_directory = DATA_DIRECTORY / study if study == "immgen" else work_directory / "study"
    if study != "immgen":
        write_study(study_directory, *map(int, study.split("x")), SEED)
    inputs = ["--samples", study_directory / "samples.tsv", "--tree", study_directory / "tree.csv"]
    pipeline_command = [NEXTFLOW, "run", ROOT, *inputs, "--outdir", "pipeline"]
    measure_command([NEXTFLOW, "-version"], cwd=work_directory)  # installs Nextflow if it is missing
    commands = [
        [CHROMLINEAGE, "run", *inputs, "-o", "native"],
        pipeline_command,
        [*pipeline_command, "-resume", "--k", "6"],
    ]
    print(
        f"| {study} |",
        *(f"{measure_command(command, cwd=work_directory).seconds:.1f} s |" for command in commands),
        flush=True,
    )


def main() -> None:
    os.environ["PATH"] = f"{CHROMLINEAGE.parent}{os.pathsep}{os.environ['PATH']}"
    print("| Study | `run` | Pipeline | `-resume` with another k |\n| --- | --- | --- | --- |")
    for study in sys.argv[1:] or ["immgen"]:
        with tempfile.TemporaryDirectory() as temporary_directory:
            measure_study(study, Path(temporary_directory))


if __name__ == "__main__":
    main()
