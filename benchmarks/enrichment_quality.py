"""Agreement with MOODS, recovery of known biology, and calibration of the motif and gene set tests on real data."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

import chromlineage as cl
from chromlineage.analyses.enrichment.motifs import compute_motif_enrichment
from chromlineage.analyses.motif_scan.scan import scan_sequences
from chromlineage.analyses.motif_scan.spec import MotifScanParameters
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.motifs import MotifHits
from chromlineage.io.sequence.fasta import read_sequences
from chromlineage.stats.multiple_testing import adjust_benjamini_hochberg
from harness import DATA_DIRECTORY
from moods_peer import ENCODE_DIRECTORY, JASPAR, build_moods_matrices, find_all_moods_matches, find_moods_matches

RUN_COUNT = 200
MM10_DIRECTORY = DATA_DIRECTORY / "mm10"


def report_moods_agreement(sequences: list[bytes]) -> None:
    print("| Motifs | Background GC | Pairs that either reports | Reported by both |\n| --- | --- | --- | --- |")
    cases = [(path, 0.5, "") for path in sorted((DATA_DIRECTORY / "motifs").iterdir())]
    for path, gc, variant in [*cases, (JASPAR, 0.41, ""), (JASPAR, 0.5, "one window")]:
        motifs = cl.read_motifs(path)
        matrices = build_moods_matrices(motifs, gc)
        peer_matches = (find_moods_matches if variant == "one window" else find_all_moods_matches)(
            sequences, matrices, gc
        )
        matches = scan_sequences(sequences, motifs, MotifScanParameters.motif_p, gc)[0]
        union_count, intersection_count = (matches + peer_matches).nnz, matches.multiply(peer_matches).nnz
        print(
            f"| {path.name} ({len(motifs)}) {variant} | {gc} "
            f"| {union_count:,} | {intersection_count / union_count:.3%} |",
            flush=True,
        )


def report_top_motifs(calls: cl.Matrix, hits: MotifHits) -> None:
    specific_codes = np.where(calls.values.sum(axis=1) == 1, calls.values.argmax(axis=1), -1)
    table = cl.enrichment(calls, cl.Grouping(calls.loci, calls.cell_types, specific_codes), hits=hits).motifs
    for name in ("K562", "HepG2", "GM12878", "HL-60"):
        top_motifs = table[table["group"] == name].head(5)
        print(f"Open only in {name}: {', '.join(top_motifs['motif_name'])} (best q = {top_motifs['q'].min():.0e})")


def report_motif_calibration(calls: cl.Matrix, hits: MotifHits, sequences: list[bytes]) -> None:
    """Print the false positive rates of null groups of 30 to 10,000 loci, sampled only by GC content or width."""
    rng = np.random.default_rng(0)
    truncated = [
        sequence[:width] for sequence, width in zip(sequences, rng.integers(40, 201, len(sequences)), strict=True)
    ]
    matches, gc, bases = scan_sequences(truncated, hits.scan.motifs, MotifScanParameters.motif_p, 0.5)
    variable_width_hits = replace(hits, matches=matches, gc=gc, bases=bases)

    def make_biased_sampler(values: FloatArray) -> Callable[[int], IntArray]:
        z_scores = (values - np.nanmean(values)) / np.nanstd(values)
        return lambda size: np.argsort(-z_scores - rng.gumbel(size=len(values)))[:size]

    def make_extreme_sampler(values: FloatArray) -> Callable[[int], IntArray]:
        order = np.argsort(-values)
        return lambda size: rng.choice(order[: size * rng.integers(2, 10)], size, replace=False)

    cases = {
        "At random": (hits, lambda size: rng.choice(len(sequences), size, replace=False)),
        "Among the richest in GC": (hits, make_extreme_sampler(hits.gc)),
        "Among the poorest in GC": (hits, make_extreme_sampler(-hits.gc)),
        "Leaning to high GC": (hits, make_biased_sampler(hits.gc)),
        "Leaning to wide loci (cut to 40-200 bp)": (
            variable_width_hits,
            make_biased_sampler(variable_width_hits.bases.astype(float)),
        ),
    }
    print("| Groups drawn | Matched | Unmatched |\n| --- | --- | --- |")
    for label, (case_hits, draw_loci) in cases.items():
        groups = {
            str(run): np.sort(draw_loci(int(size))) for run, size in enumerate(np.geomspace(30, 10_000, RUN_COUNT))
        }
        is_open = np.ones((RUN_COUNT, len(calls.cell_types)), dtype=bool)
        tables = (
            compute_motif_enrichment(case_hits, calls.values, groups, is_open, case_hits.bases > 0, matched=is_matched)
            for is_matched in (True, False)
        )
        print(f"| {label} | " + " | ".join(f"{compute_discovery_fraction(table, 'p'):.1%}" for table in tables) + " |")


def compute_discovery_fraction(table: pd.DataFrame, column: str) -> float:
    return float(table.groupby("group")[column].agg(lambda p: adjust_benjamini_hochberg(p).min() < 0.05).mean())


def report_immgen() -> None:
    samples = DATA_DIRECTORY / "immgen" / "samples.tsv"
    calls = cl.binarize(samples, cl.master_list(samples).loci).calls
    groups, genes = cl.locus_cluster(calls).groups, cl.read_genes(MM10_DIRECTORY / "mm10.refFlat.gz")
    regions, enhancers = (
        [MM10_DIRECTORY / "ebf1_B.bed", MM10_DIRECTORY / "ebf1_proB.bed"],
        MM10_DIRECTORY / "LaraAstiaso2014_blood_enhancers.bed.gz",
    )
    result = cl.enrichment(
        calls, groups, regions=regions, genes=MM10_DIRECTORY / "mm10.refGene.TSS.bed", enhancers=enhancers
    )
    profiles = pd.DataFrame(groups.compute_means(calls.values), groups.names, calls.cell_types)
    is_b_cell = profiles.columns.str.startswith("B.")
    table = result.annotation.set_index("group")
    table["open_in_B"], table["open_elsewhere"] = (
        profiles.loc[:, is_b_cell].mean(axis=1),
        profiles.loc[:, ~is_b_cell].mean(axis=1),
    )
    table = table.join(result.regions.query("regions == 'ebf1_B'").set_index("group")[["ratio", "q"]])
    print(table.to_string(float_format="{:.2g}".format))
    print(result.region_cell_types.groupby("regions").head(3).to_string(index=False))

    rng = np.random.default_rng(0)
    names, discoveries = np.array(genes.names), []
    for _ in range(40):
        gene_sets = {
            str(index): rng.choice(names, int(size), replace=False)
            for index, size in enumerate(np.geomspace(10, 500, 100))
        }
        tests = cl.enrichment(calls, groups, genes=genes, gene_sets=gene_sets).gene_sets
        discoveries.append([adjust_benjamini_hochberg(tests[column]).min() < 0.05 for column in ("p", "p_loci")])
    combined_rate, locus_test_rate = np.mean(discoveries, axis=0)
    print(
        f"Runs of 100 random gene sets with a discovery: {combined_rate:.1%}; "
        f"by the locus test alone: {locus_test_rate:.1%}"
    )


def main() -> None:
    calls = cl.read_calls(ENCODE_DIRECTORY / "calls.tsv.gz")
    sequences = read_sequences(calls.loci, None, ENCODE_DIRECTORY / "regions.fa.gz").nucleotides
    hits = cl.motif_scan(calls.loci, JASPAR, sequences=ENCODE_DIRECTORY / "regions.fa.gz").hits
    report_top_motifs(calls, hits)
    report_motif_calibration(calls, hits, sequences)
    report_immgen()
    report_moods_agreement(sequences[::10])


if __name__ == "__main__":
    main()
