"""Resource usage of chromcocluster's steps on this machine. Its runs take minutes, so the results are cached."""

import gzip
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import pandas as pd

from harness import CACHE_DIRECTORY, DATA_DIRECTORY, ResourceUsage, measure_command

ENVIRONMENT_DIRECTORY = CACHE_DIRECTORY / "chromcocluster"
REQUIREMENTS = [
    "chromcocluster==0.0.5",
    "numpy==1.21.6",
    "pandas==1.3.5",
    "scipy==1.7.3",
    "scikit-network==0.24.0",
    "igraph<0.10",
    "seaborn<0.12",
]


def unpack_peaks(sheet: Path, directory: Path) -> None:
    """Copy the peak files of `sheet` to `directory`/peaks/CELL_TYPE.bed, uncompressed, as chromcocluster requires."""
    (directory / "peaks").mkdir()
    for sample in pd.read_csv(sheet, sep="\t").itertuples():
        content = (sheet.parent / sample.peaks).read_bytes()
        uncompressed = gzip.decompress(content) if sample.peaks.endswith(".gz") else content
        (directory / "peaks" / f"{sample.cell_type}.bed").write_bytes(uncompressed)


def measure_peer_calls(study_name: str, sheet: Path) -> ResourceUsage:
    """Measure building the consensus peak set and the calls from the peak files of `sheet`."""
    return _measure_cached_job("calls", study_name, lambda directory: unpack_peaks(sheet, directory))


def measure_peer_locus_clustering() -> ResourceUsage:
    """Measure locus clustering on atlas78."""
    return _measure_cached_job("locus_clusters", "atlas78", _write_atlas)


def measure_peer_tree_search() -> ResourceUsage:
    """Measure one start of the tree search at k = 12 on atlas78 with its true groups."""
    return _measure_cached_job("tree_start", "atlas78", _write_atlas)


def _write_atlas(directory: Path) -> None:
    atlas_directory = DATA_DIRECTORY / "simulated" / "atlas78"
    pd.read_csv(atlas_directory / "calls.tsv.gz", sep="\t").iloc[:, 4:].to_csv(directory / "matrix.csv", index=False)
    pd.read_csv(atlas_directory / "groups.tsv.gz", sep="\t", dtype=str)[["group"]].to_csv(
        directory / "groups.csv", index=False
    )
    shutil.copy(DATA_DIRECTORY / "immgen" / "tree.csv", directory)


def _measure_cached_job(job: str, study_name: str, write_inputs: Callable[[Path], None]) -> ResourceUsage:
    cache_path = CACHE_DIRECTORY / f"chromcocluster-{job}-{study_name}.json"
    if not cache_path.exists():
        with tempfile.TemporaryDirectory() as temporary_directory:
            write_inputs(Path(temporary_directory))
            usage = measure_command(
                [_ensure_peer_python(), Path(__file__).with_name("chromcocluster_job.py"), job],
                cwd=Path(temporary_directory),
            )
        cache_path.write_text(json.dumps(asdict(usage)))
    return ResourceUsage(**json.loads(cache_path.read_text()))


def _ensure_peer_python() -> Path:
    python = ENVIRONMENT_DIRECTORY / "bin" / "python"
    if not python.exists():
        create_command = [
            "micromamba",
            "create",
            "-y",
            "-p",
            ENVIRONMENT_DIRECTORY,
            "-c",
            "conda-forge",
            "python=3.9",
            "pip",
        ]
        subprocess.run(create_command, check=True)
        subprocess.run([python, "-m", "pip", "install", *REQUIREMENTS], check=True)
    return python
