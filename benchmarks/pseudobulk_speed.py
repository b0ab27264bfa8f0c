"""Compare the sums and run time of `pseudobulk` with SnapATAC2; `--large` also measures memory on large inputs."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import anndata
import h5py
import numpy as np
import pandas as pd

import chromlineage
import fragment_studies
from harness import CACHE_DIRECTORY, CHROMLINEAGE, DATA_DIRECTORY, measure_command

SNAPATAC2_VERSION = "2.9.0"
ENVIRONMENT_DIRECTORY = Path(os.environ.get("SNAPATAC2_ENVIRONMENT", CACHE_DIRECTORY / "snapatac2"))
FRAGMENT_ARGUMENTS = ["--fragments", "fragments.tsv.gz", "--loci", "loci.bed", "--barcodes", "cells.tsv"]
COMMAND = [CHROMLINEAGE, "pseudobulk", "--by", "cell_type", "-o", "out"]
MAX_MEGABYTES = 2000


def ensure_peer_python() -> Path:
    if not (python := ENVIRONMENT_DIRECTORY / "bin" / "python").exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT_DIRECTORY], check=True)
        subprocess.run([python, "-m", "pip", "install", "-q", f"snapatac2=={SNAPATAC2_VERSION}", "scanpy"], check=True)
    return python


def write_study(directory: Path, fragment_count: int, cell_count: int) -> None:
    fragment_studies.generate_loci().to_csv(directory / "loci.bed", sep="\t", header=False, index=False)
    (table := fragment_studies.generate_barcodes(cell_count)).to_csv(directory / "cells.tsv", sep="\t", index=False)
    fragment_studies.write_fragments(directory / "fragments.tsv.gz", fragment_count, table)


def aggregate_fragments(directory: Path, **parameters: object) -> chromlineage.Result:
    files = {
        "fragments": directory / "fragments.tsv.gz",
        "loci": directory / "loci.bed",
        "barcodes": directory / "cells.tsv",
    }
    return chromlineage.pseudobulk(**files, by="cell_type", **parameters)


def assert_sums_match_peer(directory: Path) -> None:
    measure_command([ensure_peer_python(), Path(__file__).with_name("snapatac2_job.py"), directory])
    results = [
        ("fragments", aggregate_fragments(directory)),
        ("insertions", aggregate_fragments(directory, insertions=True)),
    ]
    results += [("insertions", chromlineage.pseudobulk(file, by="cell_type")) for file in directory.glob("by_*.h5ad")]
    for counting_unit, result in results:
        expected = pd.read_csv(directory / f"peer_{counting_unit}.tsv", sep="\t", index_col=0)
        actual = result.matrix
        np.testing.assert_array_equal(
            actual.values, expected.loc[actual.loci.format_regions(), list(actual.cell_types)]
        )


def check_real_fragments(directory: Path) -> bool:
    for name in "fragments.tsv.gz", "cells.tsv":
        shutil.copyfile(DATA_DIRECTORY / "single_cell" / "pbmc_fragments" / name, directory / name)
    rows = pd.read_csv(directory / "fragments.tsv.gz", sep="\t", header=None)[::5]
    loci = pd.DataFrame({"chrom": rows[0], "start": rows[1] // 1000 * 1000}).drop_duplicates()
    loci.assign(end=loci["start"] + 500).to_csv(directory / "loci.bed", sep="\t", header=False, index=False)
    assert_sums_match_peer(directory)
    print(f"`pbmc_fragments` at {len(loci):,} loci: the sums equal SnapATAC2's and scanpy's")
    return True


def compare_with_snapatac2(directory: Path) -> bool:
    write_study(directory, 3_000_000, 8_000)
    assert_sums_match_peer(directory)
    peer_seconds, peer_cpu_seconds = np.loadtxt(directory / "peer_seconds.txt")
    start_times = time.perf_counter(), time.process_time()
    aggregate_fragments(directory)
    seconds, cpu_seconds = time.perf_counter() - start_times[0], time.process_time() - start_times[1]
    print(
        f"| `pseudobulk`, in-process | 3,000,000 fragments of 8,000 cells | {seconds:.2f} s ({cpu_seconds:.2f} s CPU) "
        f"| SnapATAC2 {SNAPATAC2_VERSION}: {peer_seconds:.2f} s ({peer_cpu_seconds:.2f} s CPU) "
        f"| {peer_seconds / seconds:.1f}× |"
    )
    return peer_seconds >= 3 * seconds


def measure_large_fragments_file(directory: Path) -> bool:
    write_study(directory, 100_000_000, 10_000)
    usage = measure_command([*COMMAND, *FRAGMENT_ARGUMENTS], cwd=directory)
    print(f"| `pseudobulk` of 100,000,000 fragments of 10,000 cells | {usage} |")
    return usage.megabytes < MAX_MEGABYTES


def measure_large_cell_matrix(
    directory: Path, cell_count: int = 500_000, values_per_cell: int = 1_000, chunk_count: int = 100
) -> bool:
    loci, obs = (
        fragment_studies.generate_loci(),
        fragment_studies.generate_barcodes(cell_count).set_index("barcode").astype("category"),
    )
    var = pd.DataFrame(index=loci["chrom"] + ":" + loci["start"].astype(str) + "-" + loci["end"].astype(str))
    anndata.AnnData(obs=obs, var=var).write_h5ad(directory / "cells.h5ad")
    step = len(loci) // values_per_cell
    chunk = step * np.arange(values_per_cell) + np.random.default_rng(0).integers(
        step, size=(cell_count // chunk_count, values_per_cell)
    )
    with h5py.File(directory / "cells.h5ad", "a") as file:
        file.create_group("X").attrs.update({"encoding-type": "csr_matrix", "shape": (cell_count, len(loci))})
        file["X/indptr"] = values_per_cell * np.arange(cell_count + 1)
        for name, values in ("indices", chunk.ravel().astype(np.int32)), ("data", np.ones(chunk.size, np.float32)):
            dataset = file["X"].create_dataset(name, (cell_count * values_per_cell,), values.dtype)
            for offset in range(0, len(dataset), chunk.size):
                dataset[offset : offset + chunk.size] = values
    usage = measure_command([*COMMAND, "--cells", "cells.h5ad"], cwd=directory)
    assert pd.read_csv(directory / "out" / "cells.tsv", sep="\t")["counts"].sum() == cell_count * values_per_cell
    print(
        f"| `pseudobulk` of {cell_count:,} cells × {len(loci):,} peaks, "
        f"{cell_count * values_per_cell:,} values | {usage} |"
    )
    return usage.megabytes < MAX_MEGABYTES


def main() -> None:
    targets_met = []
    for job in (
        check_real_fragments,
        compare_with_snapatac2,
        *((measure_large_fragments_file, measure_large_cell_matrix) if "--large" in sys.argv else ()),
    ):
        with tempfile.TemporaryDirectory() as temporary_directory:
            targets_met.append(job(Path(temporary_directory)))
    sys.exit(0 if all(targets_met) else f"target missed: a 3-fold speedup over SnapATAC2, or under {MAX_MEGABYTES} MB")


if __name__ == "__main__":
    main()
