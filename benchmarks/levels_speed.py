"""The time and memory of `levels` and `branches` on simulated counts: python levels_speed.py [LOCI]"""

import resource
import sys
import time

import numpy as np
import pandas as pd

import chromlineage
from chromlineage.simulation.atlas import generate_random_lineage, generate_spaced_loci
from chromlineage.simulation.counts import draw_counts
from harness import ResourceUsage

CELL_TYPE_COUNT, DONOR_COUNT = 50, 4


def main(locus_count: int) -> None:
    rng = np.random.default_rng(0)
    tree, counts = (
        generate_random_lineage(CELL_TYPE_COUNT, rng),
        np.empty((locus_count, CELL_TYPE_COUNT * DONOR_COUNT), np.float32),
    )
    for rows in np.array_split(np.arange(locus_count), locus_count // 20_000 + 1):
        means = np.tile(20 * rng.lognormal(0, 1, len(rows)), (CELL_TYPE_COUNT, 1))
        for node in range(1, CELL_TYPE_COUNT):
            means[node] = means[tree.parents[node]] * rng.choice([1, 4, 0.25], len(rows), p=[0.96, 0.02, 0.02])
        counts[rows] = draw_counts(means.T.repeat(DONOR_COUNT, axis=1), rng)
    samples = [(f"{name}_{donor}", name, f"donor{donor}") for name in tree.names for donor in range(DONOR_COUNT)]
    sheet = pd.DataFrame(samples, columns=["sample", "cell_type", "batch"])
    count_matrix = chromlineage.Matrix(generate_spaced_loci(locus_count, 19, rng), tuple(sheet["sample"]), counts)

    wall_start, cpu_start = time.perf_counter(), time.process_time()
    normalized = chromlineage.levels(sheet, counts=count_matrix)
    changes = chromlineage.branches(normalized.calls, tree, normalized.levels).changes
    seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{locus_count:,} × {len(sheet)}, {len(changes):,} changes: {ResourceUsage(seconds, cpu_seconds, megabytes)}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
