"""Time `locus-cluster` against chromcocluster, its scaling with the number of loci, and `stability`."""

import tempfile
from pathlib import Path

from chromcocluster_peer import measure_peer_locus_clustering
from chromlineage.io.writing.output import save_file
from chromlineage.simulation.atlas import simulate_atlas
from harness import CHROMLINEAGE, DATA_DIRECTORY, ResourceUsage, measure_command

ATLAS_CALLS = DATA_DIRECTORY / "simulated" / "atlas78" / "calls.tsv.gz"


def measure_locus_cluster(calls: Path, directory: Path, repeats: int = 1) -> ResourceUsage:
    return measure_command(
        [CHROMLINEAGE, "locus-cluster", "--calls", calls, "-o", directory / "clusters"], repeats=repeats
    )


def measure_simulated_study(locus_count: int, directory: Path) -> ResourceUsage:
    save_file(directory / "calls.tsv", simulate_atlas(78, locus_count).calls, ())
    return measure_locus_cluster(directory / "calls.tsv", directory)


def main() -> None:
    peer_usage = measure_peer_locus_clustering()
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        usage = measure_locus_cluster(ATLAS_CALLS, directory, repeats=3)
        speedup = min(peer_usage.seconds, peer_usage.cpu_seconds) / usage.seconds
        print(f"| `locus-cluster`, atlas78 | {usage} | chromcocluster: {peer_usage} | {speedup:.0f}× |", flush=True)
        inputs = [
            "--calls",
            ATLAS_CALLS,
            "--groups",
            directory / "clusters/groups.tsv",
            "--tree",
            DATA_DIRECTORY / "immgen/tree.csv",
        ]
        stability_usage = measure_command([CHROMLINEAGE, "stability", *inputs, "-o", directory / "stability"])
        print(f"| `stability`, atlas78, 20 resamples | {stability_usage} | | |", flush=True)
        baseline_usage, large_usage = (
            measure_simulated_study(locus_count, directory) for locus_count in (159_000, 1_590_000)
        )
        scaling_note = f"{large_usage.seconds / baseline_usage.seconds:.1f}× the time"
        print(
            f"| `locus-cluster`, 1,590,000 loci × 78 | {large_usage} "
            f"| 159,000 loci: {baseline_usage} | {scaling_note} |"
        )


if __name__ == "__main__":
    main()
