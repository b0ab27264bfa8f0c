"""False discoveries and power of the region set enrichment test, on real groups. Prints Markdown tables."""

import logging
from dataclasses import replace

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.core.loci import Loci, Peaks
from chromlineage.io.intervals.peaks import read_peaks
from chromlineage.io.intervals.regions import read_region_set
from chromlineage.stats.multiple_testing import adjust_benjamini_hochberg
from harness import DATA_DIRECTORY

SET_COUNT = 200
NULL_MODELS = ("matched", "unmatched")
NULL_SET_SHAPES = {  # (block count, block length, points per block)
    "50 blocks of 50 kb, a point per 100 bp": (50, 50_000, 500),
    "50 blocks of 50 kb, a point per kb": (50, 50_000, 50),
    "5 blocks of 500 kb": (5, 500_000, 2_000),
    "500 blocks of 200 kb": (500, 200_000, 200),
    "20 blocks of 5 Mb": (20, 5_000_000, 5_000),
    "50,000 lone points": (50_000, 1, 1),
}


def simulate_null_regions(
    loci: Loci, block_count: int, block_length: int, points_per_block: int, rng: np.random.Generator
) -> Peaks:
    """Return points in blocks that start uniformly between each chromosome's start and its last locus."""
    chromosome_sizes = pd.Series(loci.end).groupby(loci.chrom).max()
    chromosome_indices = rng.choice(len(chromosome_sizes), block_count, p=chromosome_sizes / chromosome_sizes.sum())
    block_starts = rng.integers(0, chromosome_sizes.to_numpy()[chromosome_indices])
    position = (block_starts[:, None] + rng.integers(0, block_length, (block_count, points_per_block))).ravel()
    chrom = np.repeat(chromosome_sizes.index.to_numpy()[chromosome_indices], points_per_block).astype(np.int32)
    return Peaks(loci.chromosomes, chrom, position, position + 1, position, np.zeros(len(position)))


def compute_discovery_fraction(table: pd.DataFrame) -> float:
    """Return the fraction of region sets with a discovery. Each set gets a separate multiple-testing correction."""
    return float(table.groupby("regions")["p"].agg(lambda p: adjust_benjamini_hochberg(p).min() < 0.05).mean())


def report_false_discoveries(studies: dict[str, tuple[cl.Matrix, cl.Grouping]]) -> None:
    print("| Null sets | " + " | ".join(studies) + " |\n" + "| --- " * (len(studies) + 1) + "|")
    for label, shape in NULL_SET_SHAPES.items():
        cells = []
        for calls, groups in studies.values():
            rng = np.random.default_rng(0)
            regions = {str(index): simulate_null_regions(calls.loci, *shape, rng) for index in range(SET_COUNT)}
            tables = (
                cl.enrichment(calls, groups, regions=regions, null=null_model).regions for null_model in NULL_MODELS
            )
            cells.append("{:.1%} ({:.0%})".format(*map(compute_discovery_fraction, tables)))
        print(f"| {label} | " + " | ".join(cells) + " |", flush=True)


def report_ebf1_enrichment(calls: cl.Matrix, groups: cl.Grouping) -> None:
    """Print the EBF1 enrichment of the most B-cell-specific group, from all ChIP peaks and from subsamples of 100."""
    profiles = pd.DataFrame(groups.compute_means(calls.values), groups.names, calls.cell_types)
    is_b_cell = profiles.columns.str.startswith("B.")
    group = (profiles.loc[:, is_b_cell].mean(axis=1) - profiles.loc[:, ~is_b_cell].mean(axis=1)).idxmax()
    peaks, rng = read_peaks(DATA_DIRECTORY / "mm10" / "ebf1_B.bed"), np.random.default_rng(0)
    subsamples = {str(index): peaks.take(rng.choice(len(peaks), 100, replace=False)) for index in range(SET_COUNT)}
    for null_model in NULL_MODELS:
        full_table, subsample_table = (
            cl.enrichment(calls, groups, regions=regions, null=null_model).regions for regions in (peaks, subsamples)
        )
        ratio, q = full_table.set_index("group").loc[group, ["ratio", "q"]]
        power = (subsample_table["p"][subsample_table["group"] == group] < 0.05 / len(groups.names)).mean()
        print(
            f"EBF1 in B cells, {null_model}: ratio {ratio:.1f}, q = {q:.0e}; "
            f"found from {power:.0%} of draws of 100 peaks"
        )


def report_blood_traits() -> None:
    """Print the enrichment of fine-mapped variants in erythroid gains, and of the same variants shifted at random."""
    directory, rng = DATA_DIRECTORY / "erythroid_counts", np.random.default_rng(0)
    traits = {path.name.split(".")[0]: read_region_set(path) for path in sorted((directory / "variants").iterdir())}
    result = cl.run(counts=directory / "counts.tsv.gz", tree=directory / "tree.csv", regions=traits)
    table = result["enrichment-branches"].regions
    table["cell"] = [f"{ratio:.1f} ({q:.0e})" for ratio, q in zip(table["ratio"], table["q"], strict=True)]
    print(
        table[table["group"].str.startswith("gained")]
        .pivot(index="group", columns="regions", values="cell")
        .to_string()
    )

    def shift_variants(variants: Peaks) -> Peaks:
        return replace(
            variants, start=variants.start + rng.integers(2e6, 2e7, len(variants.chromosomes))[variants.chrom]
        )

    null_sets = {
        f"{name} {index}": shift_variants(variants)
        for name, variants in traits.items()
        for index in range(SET_COUNT // len(traits))
    }
    tables = (
        cl.enrichment(result.calls, result["branches"].groups, regions=null_sets, null=null_model).regions
        for null_model in NULL_MODELS
    )
    print("Moved variants with a discovery: {:.1%} ({:.0%})".format(*map(compute_discovery_fraction, tables)))


def main() -> None:
    logging.disable(logging.WARNING)
    sheet = DATA_DIRECTORY / "immgen" / "samples.tsv"
    matrices = {
        "`immgen`": cl.binarize(sheet, cl.master_list(sheet).loci).calls,
        "`encode_dhs`": cl.read_calls(DATA_DIRECTORY / "encode_dhs" / "calls.tsv.gz"),
        "`vision11`": cl.read_calls(DATA_DIRECTORY / "vision11" / "calls.tsv.gz"),
    }
    studies = {name: (calls, cl.locus_cluster(calls).groups) for name, calls in matrices.items()}
    report_ebf1_enrichment(*studies["`immgen`"])
    report_blood_traits()
    report_false_discoveries(studies)


if __name__ == "__main__":
    main()
