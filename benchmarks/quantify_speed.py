"""Time `quantify` against deepTools' multiBigwigSummary on genome-sized bigWigs, with the same number of cores."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import batched, repeat
from pathlib import Path

import numpy as np
import pyBigWig

import chromlineage
from chromlineage.core.threads import count_available_cores
from harness import CACHE_DIRECTORY, CHROMLINEAGE, measure_command

ENVIRONMENT_DIRECTORY = CACHE_DIRECTORY / "deeptools"
DEEPTOOLS_VERSION = "4.0.0"
CHROMOSOME_SIZES = {f"chr{number}": 130_000_000 for number in range(1, 21)}
INTERVALS_PER_CHROMOSOME = 1_300_000
LOCI_PER_CHROMOSOME = 8_000
SAMPLE_COUNT = 4


def ensure_deeptools() -> Path:
    executable = ENVIRONMENT_DIRECTORY / "bin" / "multiBigwigSummary"
    if not executable.exists():
        create_command = [
            "micromamba",
            "create",
            "-q",
            "-y",
            "-p",
            ENVIRONMENT_DIRECTORY,
            "-c",
            "conda-forge",
            "python=3.12",
            "pip",
        ]
        subprocess.run(create_command, check=True, stdout=sys.stderr)
        install_command = [
            ENVIRONMENT_DIRECTORY / "bin" / "python",
            "-m",
            "pip",
            "install",
            "-q",
            f"deeptools=={DEEPTOOLS_VERSION}",
        ]
        subprocess.run(install_command, check=True, stdout=sys.stderr)
    return executable


def simulate_coverage(rng: np.random.Generator) -> Iterator[tuple[str, int, int, float]]:
    """Yield intervals of constant coverage, 100 bases long on average, that tile the genome."""
    for chrom, size in sorted(CHROMOSOME_SIZES.items()):
        breakpoints = np.unique(np.r_[0, rng.integers(size, size=INTERVALS_PER_CHROMOSOME), size]).tolist()
        yield from zip(repeat(chrom), breakpoints, breakpoints[1:], (0.173 * rng.poisson(2, len(breakpoints))).tolist())


def ensure_bigwig() -> Path:
    """Return the path of the cached bigWig, which takes half a minute to write. Each sample is a symlink to it."""
    path = CACHE_DIRECTORY / "genome-sized.bw"
    if not path.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        temporary_path = path.with_suffix(".partial.bw")
        with pyBigWig.open(str(temporary_path), "w") as track:
            track.addHeader(sorted(CHROMOSOME_SIZES.items()))
            for rows in batched(simulate_coverage(np.random.default_rng(0)), 100_000, strict=False):
                chroms, starts, ends, values = map(list, zip(*rows, strict=True))
                track.addEntries(chroms, starts, ends=ends, values=values)
        temporary_path.rename(path)
    return path


def write_study(directory: Path) -> list[str]:
    rng = np.random.default_rng(1)
    with (directory / "loci.bed").open("w") as bed:
        for chrom, size in CHROMOSOME_SIZES.items():
            starts = 1000 * np.sort(rng.choice(size // 1000, LOCI_PER_CHROMOSOME, replace=False))
            bed.writelines(f"{chrom}\t{start}\t{start + 500}\n" for start in starts)
    tracks = [f"cell{index}.bw" for index in range(SAMPLE_COUNT)]
    for track in tracks:
        (directory / track).symlink_to(ensure_bigwig())
    (directory / "samples.tsv").write_text("cell_type\tsignal\n" + "".join(f"{track}\t{track}\n" for track in tracks))
    return tracks


def main() -> None:
    core_count = count_available_cores()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        tracks = write_study(directory)
        quantify_command = [CHROMLINEAGE, "quantify", "--samples", "samples.tsv", "--loci", "loci.bed", "-o", "out"]
        usage = measure_command([*quantify_command, "--threads", core_count], repeats=3, cwd=directory)
        peer_command = [
            ensure_deeptools(),
            "BED-file",
            "-b",
            *tracks,
            "--BED",
            "loci.bed",
            "-o",
            "peer.npz",
            "-p",
            core_count,
        ]
        peer_usage = measure_command(peer_command, cwd=directory)
        means = chromlineage.read_signal(directory / "out" / "signal.tsv").values
        np.testing.assert_allclose(np.sort(means, 0), np.sort(np.load(directory / "peer.npz")["matrix"], 0), atol=1e-5)
    speedup = peer_usage.seconds / usage.seconds
    print(
        f"| `quantify` on {core_count} cores | {SAMPLE_COUNT} bigWigs of 26 million intervals, "
        f"{len(means):,} loci | {usage} "
        f"| deepTools {DEEPTOOLS_VERSION} multiBigwigSummary: {peer_usage} | {speedup:.1f}× |"
    )
    sys.exit(0 if speedup >= 2 else f"target missed: the speedup over deepTools is {speedup:.2f}, below 2")


if __name__ == "__main__":
    main()
