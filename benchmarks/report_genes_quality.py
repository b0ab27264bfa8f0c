"""Validate the report's top genes per group against RNA-seq. The baseline ranks genes by their number of loci."""

import logging
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import chromlineage
from chromlineage.analyses.sections.genes import NearestGenes
from chromlineage.analyses.summarize.group_names import binarize_open_fractions
from chromlineage.core.arrays import IntArray
from harness import DATA_DIRECTORY

STUDIES = {
    "immgen": ("samples", "samples.tsv"),
    "erythroid_counts": ("counts", "counts.tsv.gz"),
    "erythroid_peaks": ("samples", "samples.tsv"),
}
GENE_COUNT, MIN_GROUP_SIZE = 10, 200
# A group's locus indices, and each gene's log2 expression ratio of the cell types where it is open to the others.
ExpressionContrast = tuple[IntArray, pd.Series]


def iter_branch_contrasts(run_result: Any, rna: pd.DataFrame) -> Iterator[ExpressionContrast]:
    members = run_result["branches"].groups.members()
    for row in run_result["branches"].branches.itertuples():
        for group, sign in ((row.gains_group, 1), (row.losses_group, -1)):
            if group in members and {row.parent, row.child} <= set(rna):
                yield members[group], sign * (rna[row.child] - rna[row.parent])


def iter_group_contrasts(run_result: Any, rna: pd.DataFrame) -> Iterator[ExpressionContrast]:
    groups, calls = run_result["locus-cluster"].groups, run_result["levels"].calls
    calls = calls.select_cell_types([name for name in calls.cell_types if name in rna])
    expression = rna[list(calls.cell_types)]
    for rows, is_open in zip(
        groups.members().values(), binarize_open_fractions(groups.compute_means(calls.values)), strict=True
    ):
        if 0 < is_open.sum() < len(is_open):
            yield rows, expression.loc[:, is_open].mean(axis=1) - expression.loc[:, ~is_open].mean(axis=1)


def score_gene_rankings(nearest_genes: NearestGenes, rows: IntArray, contrast: pd.Series) -> list[float]:
    """Return the mean centred contrast of the report's genes and the baseline's. A gene without RNA-seq scores 0."""
    codes = nearest_genes.codes[rows]
    baseline_genes = [
        nearest_genes.names[code] for code in np.argsort(-np.bincount(codes[codes >= 0]), kind="stable")[:GENE_COUNT]
    ]
    centred = contrast - contrast.mean()
    return [
        centred.reindex(genes).fillna(0).mean()
        for genes in (nearest_genes.select_top_genes(rows, GENE_COUNT), baseline_genes)
    ]


if __name__ == "__main__":
    logging.disable()
    print("| Study | Of | Tested | The report's genes | The genes with most loci |\n| --- | --- | --- | --- | --- |")
    for name, (input_name, file_name) in STUDIES.items():
        inputs: dict[str, Any] = {
            input_name: DATA_DIRECTORY / name / file_name,
            "tree": DATA_DIRECTORY / name / "tree.csv",
        }
        run_result = chromlineage.run(**inputs, genes=DATA_DIRECTORY / name / "tss.bed.gz", permutations=0)
        nearest_genes = NearestGenes.from_tables(
            run_result["enrichment"].nearest_genes, run_result["enrichment"].gene_starts, run_result.calls.loci
        )
        rna = pd.read_csv(DATA_DIRECTORY / name / "rna.tsv.gz", sep="\t", index_col=0).groupby(level=0).first()
        for group_type, iter_contrasts in (("Changes", iter_branch_contrasts), ("Groups", iter_group_contrasts)):
            group_scores = [
                score_gene_rankings(nearest_genes, rows, group_contrast)
                for rows, group_contrast in iter_contrasts(run_result, rna)
                if len(rows) >= MIN_GROUP_SIZE
            ]
            report_score, baseline_score = np.mean(group_scores, axis=0)
            print(f"| `{name}` | {group_type} | {len(group_scores)} | {report_score:.2f} | {baseline_score:.2f} |")
