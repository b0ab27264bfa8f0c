"""Time `quantify` against featureCounts on one BAM file and on eight, with the same number of cores."""

import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import chromlineage
import fragment_studies
from chromlineage.core.threads import count_available_cores
from harness import CACHE_DIRECTORY, CHROMLINEAGE, measure_command

READ_PAIR_COUNT = 3_000_000


def ensure_bam() -> Path:
    """Return the path of the cached BAM file, and write it if it is missing. Each sample is a symlink to it."""
    path = CACHE_DIRECTORY / f"{READ_PAIR_COUNT}-pairs.bam"
    if not path.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        fragment_studies.write_bam(temporary_path := path.with_suffix(".partial.bam"), READ_PAIR_COUNT)
        temporary_path.rename(path)
    return path


def measure_speedup(directory: Path, file_count: int) -> float:
    core_count, loci = count_available_cores(), fragment_studies.generate_loci()
    loci.to_csv(directory / "loci.bed", sep="\t", header=False, index=False)
    saf = {"GeneID": loci.index, "Chr": loci["chrom"], "Start": loci["start"] + 1, "End": loci["end"], "Strand": "+"}
    pd.DataFrame(saf).to_csv(directory / "loci.saf", sep="\t", index=False)
    names = [f"cell{index}.bam" for index in range(file_count)]
    for name in names:
        (directory / name).symlink_to(ensure_bam())
    (directory / "samples.tsv").write_text("cell_type\tsignal\n" + "".join(f"{name}\t{name}\n" for name in names))
    repeats = 3 if file_count == 1 else 1
    quantify_command = [CHROMLINEAGE, "quantify", "--samples", "samples.tsv", "--loci", "loci.bed", "-o", "out"]
    usage = measure_command([*quantify_command, "--threads", core_count], repeats=repeats, cwd=directory)
    peer_command = ["featureCounts", "-p", "--countReadPairs", "-O", "-F", "SAF", "-a", "loci.saf", "-o", "peer.txt"]
    peer_usage = measure_command([*peer_command, "-T", core_count, *names], repeats=repeats, cwd=directory)
    counts = chromlineage.read_signal(directory / "out" / "signal.tsv").values[:, 0]
    peer_counts = pd.read_csv(directory / "peer.txt", sep="\t", comment="#")[names[0]]
    # featureCounts misses a pair whose mates lie on both sides of a locus.
    assert (counts >= peer_counts).all() and np.mean(counts == peer_counts) > 0.95
    speedup = peer_usage.seconds / usage.seconds
    print(
        f"| `quantify` on {core_count} cores | {file_count} × {READ_PAIR_COUNT:,} pairs, {len(loci):,} loci | {usage} "
        f"| featureCounts: {peer_usage} | {speedup:.1f}× |"
    )
    return speedup


def main() -> None:
    speedups = []
    for file_count in 1, 8:
        with tempfile.TemporaryDirectory() as temporary_directory:
            speedups.append(measure_speedup(Path(temporary_directory), file_count))
    sys.exit(
        0 if min(speedups) >= 1 else f"target missed: the speedup over featureCounts is {min(speedups):.2f}, below 1"
    )


if __name__ == "__main__":
    main()
