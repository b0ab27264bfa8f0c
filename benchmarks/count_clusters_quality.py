"""Validate the locus clusters of count studies on held-out reads and on RNA-seq. For docs/quality.md.

Each library's reads are split at random into a training half, which is clustered, and a validation half.
"""

import logging
from collections.abc import Iterator
from dataclasses import replace
from unittest.mock import DEFAULT, patch

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

import chromlineage as cl
from chromlineage.analyses.levels.cell_types import cell_type_levels
from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.core.grouping import is_specific
from harness import DATA_DIRECTORY

CELL_TYPE_SUBSETS = {
    "erythroid_counts": ("HSC", "CMP", "MEP", "P2", "P4", "P7"),
    "vision11": ("LSK_BM", "CMP", "GMP", "MEP", "NEU", "B_SPL", "NK_SPL"),
}


def iter_studies() -> Iterator[tuple[str, cl.Matrix, object]]:
    for name, subset in CELL_TYPE_SUBSETS.items():
        counts = cl.read_signal(DATA_DIRECTORY / name / "counts.tsv.gz")
        yield name, counts, None
        yield name, counts.select_cell_types(subset), None
    yield (
        "ciona",
        cl.read_signal(DATA_DIRECTORY / "ciona" / "counts.tsv.gz"),
        DATA_DIRECTORY / "ciona" / "samples_control.tsv",
    )
    for name in ("progenitors", "cortex"):
        pseudobulk = cl.pseudobulk(DATA_DIRECTORY / "single_cell" / f"{name}.h5ad", by="cell_type", pool=True)
        yield name, pseudobulk.matrix, pseudobulk.samples


def center_rows(values: np.ndarray) -> np.ndarray:
    return values - values.mean(axis=1, keepdims=True)


def get_nearest_gene_expression(study_name: str, calls: cl.Matrix, groups: cl.Grouping) -> np.ndarray:
    genes = cl.enrichment(calls, groups, genes=DATA_DIRECTORY / study_name / "tss.bed.gz").nearest_genes["gene"]
    rna = pd.read_csv(DATA_DIRECTORY / study_name / "rna.tsv.gz", sep="\t", index_col=0)
    return center_rows(rna[rna.columns.intersection(calls.cell_types)].reindex(genes).to_numpy())


def compute_leave_one_out_r2(values: np.ndarray, codes: np.ndarray) -> float:
    """Return the R² of predicting each locus by the mean of the others in its group; more groups do not inflate it."""
    table = pd.DataFrame(values).dropna()
    table -= table.mean()
    by_group = table.groupby(codes[table.index])
    predictions = (by_group.transform("sum") - table) / (by_group.transform("count") - 1).clip(lower=1)
    return 1 - ((table - predictions) ** 2).sum().sum() / (table**2).sum().sum()


def evaluate_study(study_name: str, counts: cl.Matrix, sheet: object) -> list[str]:
    training_counts = np.random.default_rng(0).binomial(counts.values.astype(int), 0.5).astype(np.float32)
    training, validation = (
        cl.levels(sheet, counts=replace(counts, values=split_counts))
        for split_counts in (training_counts, counts.values - training_counts)
    )
    training_profiles, validation_profiles = (
        center_rows(cell_type_levels(fit_levels(result.levels)).values) for result in (training, validation)
    )
    default_groups = cl.locus_cluster(training.calls, levels=training.levels).groups
    with patch.multiple(
        "chromlineage.analyses.locus_cluster.cluster", refine_by_levels=DEFAULT, refine_patterns=DEFAULT
    ):
        call_only_groups = cl.locus_cluster(training.calls, levels=training.levels).groups
    shared_codes = [
        code for code, group in enumerate(default_groups.names) if group != "ubiquitous" and not is_specific(group)
    ]
    rows = np.flatnonzero(np.isin(default_groups.codes, shared_codes))
    kmeans_codes = KMeans(len(shared_codes), n_init=1, random_state=0).fit_predict(training_profiles[rows])
    codes_by_method = call_only_groups.codes[rows], default_groups.codes[rows], kmeans_codes
    targets = (
        validation_profiles,
        get_nearest_gene_expression(study_name, training.calls, default_groups)
        if study_name in CELL_TYPE_SUBSETS
        else None,
    )
    scores = [
        ""
        if target is None
        else ", ".join(f"{compute_leave_one_out_r2(target[rows], codes):.3f}" for codes in codes_by_method)
        for target in targets
    ]
    return [
        f"`{study_name}`, {len(training.calls.cell_types)}",
        ", ".join(str(len(np.unique(codes))) for codes in codes_by_method),
        *scores,
    ]


def main() -> None:
    logging.disable(logging.WARNING)
    print("Each entry is: from the calls alone, by default, k-means by hand")
    print("| Study, cell types | Shared clusters | Held-out levels explained | Nearest genes' RNA explained |")
    for study in iter_studies():
        print("|", " | ".join(evaluate_study(*study)), "|", flush=True)


if __name__ == "__main__":
    main()
