"""Time the motif scan against MOODS, time the enrichment tests, and measure memory on a large study.

An argument sets the number of loci of the last job; the default is 500,000.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.analyses.motif_scan.scan import scan_sequences
from chromlineage.analyses.motif_scan.spec import MotifScanParameters
from chromlineage.core.loci import Intervals
from chromlineage.core.threads import set_thread_count
from chromlineage.io.sequence.fasta import read_sequences
from chromlineage.io.writing.output import save_file
from harness import CHROMLINEAGE, measure_command
from moods_peer import ENCODE_DIRECTORY, JASPAR, build_moods_matrices, run_moods_scan

GROUP_COUNT = 100
MOTIF_COUNT = 900
CELL_TYPE_COUNT = 78
LOCUS_WIDTH = 500


def time_function(function: Callable[[], object], threads: int = 1, repeats: int = 3) -> tuple[float, float]:
    """Return the wall seconds and CPU seconds of the median run."""
    timings = []
    with set_thread_count(threads):
        for _ in range(repeats):
            wall_start, cpu_start = time.perf_counter(), time.process_time()
            function()
            timings.append((time.perf_counter() - wall_start, time.process_time() - cpu_start))
    return sorted(timings)[repeats // 2]


def make_random_groups(loci: cl.Loci, group_count: int) -> cl.Grouping:
    return cl.Grouping(
        loci, tuple(map(str, range(group_count))), np.random.default_rng(0).integers(group_count, size=len(loci))
    )


def compare_with_moods() -> None:
    calls, motifs = cl.read_calls(ENCODE_DIRECTORY / "calls.tsv.gz"), cl.read_motifs(JASPAR)
    sequences = read_sequences(calls.loci, None, ENCODE_DIRECTORY / "regions.fa.gz").nucleotides
    joined_sequence, matrices = b"N".join(sequences).decode(), build_moods_matrices(motifs)
    hits = cl.motif_scan(calls.loci, motifs, sequences=ENCODE_DIRECTORY / "regions.fa.gz").hits
    groups = make_random_groups(calls.loci, GROUP_COUNT)
    peer_timing = time_function(lambda: run_moods_scan(joined_sequence, matrices), repeats=1)
    scan_timings = [
        time_function(lambda: scan_sequences(sequences, motifs, MotifScanParameters.motif_p, 0.5), threads)
        for threads in (1, 2)
    ]
    statistics_timing = time_function(lambda: cl.enrichment(calls, groups, hits=hits))

    def print_row(job: str, timing: tuple[float, float], ratio: str) -> None:
        print(f"| {job} | {timing[0]:.2f} s ({timing[1]:.2f} s CPU) | {ratio} |", flush=True)

    data_description = (
        f"encode_dhs ({sum(map(len, sequences)) / 1e6:.1f} Mb, {len(motifs)} JASPAR motifs), with thresholds"
    )
    print_row(f"MOODS, one thread, {data_description}", peer_timing, "")
    print_row("Motif scan, one thread", scan_timings[0], f"{peer_timing[0] / scan_timings[0][0]:.1f}× as fast as MOODS")
    print_row(
        "Motif scan, two threads",
        scan_timings[1],
        f"{scan_timings[0][0] / scan_timings[1][0]:.1f}× as fast as one thread",
    )
    print_row(
        f"Motif statistics for {GROUP_COUNT} groups, one thread",
        statistics_timing,
        f"{statistics_timing[0] / scan_timings[0][0]:.2f} of the scan",
    )


def write_large_study(directory: Path, locus_count: int) -> None:
    rng = np.random.default_rng(0)
    rows, loci_per_chromosome = np.arange(locus_count), 100_000
    start = rows % loci_per_chromosome * 2 * LOCUS_WIDTH
    chromosomes = tuple(
        f"chr{chromosome_index + 1}" for chromosome_index in range(-(-locus_count // loci_per_chromosome))
    )
    loci = cl.Loci.from_intervals(Intervals(chromosomes, rows // loci_per_chromosome, start, start + LOCUS_WIDTH))
    values = rng.integers(5, size=(locus_count, CELL_TYPE_COUNT), dtype=np.uint8) == 0
    save_file(directory / "calls.tsv", cl.Matrix(loci, tuple(f"c{index}" for index in range(CELL_TYPE_COUNT)), values))
    save_file(directory / "groups.tsv", make_random_groups(loci, GROUP_COUNT))
    with (directory / "genome.fa").open("wb") as genome:
        for name in chromosomes:
            sequence = rng.bytes(loci_per_chromosome * 2 * LOCUS_WIDTH).translate(b"ACGT" * 64)
            genome.writelines([f">{name}\n".encode(), sequence, b"\n"])
    motifs = list(cl.read_motifs(JASPAR))
    motifs += [replace(motif, probabilities=motif.probabilities[::-1]) for motif in motifs[: MOTIF_COUNT - len(motifs)]]
    records = (
        f">m{index}\tm{index}\t0\n" + pd.DataFrame(motif.probabilities).to_csv(sep="\t", header=False, index=False)
        for index, motif in enumerate(motifs)
    )
    (directory / "motifs.txt").write_text("".join(records))


def measure_large_study(locus_count: int) -> None:
    with tempfile.TemporaryDirectory() as directory:
        write_large_study(Path(directory), locus_count)
        inputs = "--calls calls.tsv --groups groups.tsv --motifs motifs.txt --genome genome.fa"
        usage = measure_command(
            [CHROMLINEAGE, "enrichment", *inputs.split(), "--threads", 2, "-o", "out"], cwd=Path(directory)
        )
    locus_description = f"{locus_count:,} loci of {LOCUS_WIDTH} bp"
    shape = f"{locus_description} × {MOTIF_COUNT} motifs × {GROUP_COUNT} groups × {CELL_TYPE_COUNT} cell types"
    print(f"| `enrichment`, whole process, two threads, {shape} | {usage} | |")


if __name__ == "__main__":
    print("| Job | Cost | Ratio |\n| --- | --- | --- |")
    compare_with_moods()
    measure_large_study(int(sys.argv[1]) if sys.argv[1:] else 500_000)
