"""Robustness of cell type clusters, projections and inferred trees to uneven sequencing depth. For docs/quality.md.

A random third of the samples are downsampled to their top half of peaks, or to a quarter of their reads. Each method
is compared with its result on the complete data, and its clusters with RNA-seq.

python benchmarks/depth_quality.py [STUDY...]
"""

import logging
import sys
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

import chromlineage as cl
from chromlineage.core.levels import Levels
from chromlineage.core.samples import Sample
from chromlineage.io.study.peaks import load_peaks
from chromlineage.io.study.samples import read_samples
from harness import DATA_DIRECTORY

DRAW_COUNT = 10
RETAINED_READ_FRACTION = 0.25
VARIABLE_GENE_COUNT = 2000


@dataclass(frozen=True)
class StudyConfig:
    tree_file: str
    k_values: range
    k: int  # for the column "ARI at k" and the projection
    root: str
    min_open_count: int = 0  # the threshold for unnormalized calls from counts; 0 for a study with peaks


STUDIES = {
    "immgen": StudyConfig("tree.csv", range(3, 10), 7, "preT.DN3.Th"),
    "erythroid_counts": StudyConfig("tree.csv", range(2, 8), 4, "HSC", min_open_count=50),
    "erythroid_peaks": StudyConfig("tree.csv", range(2, 5), 3, "d04"),
    "vision11": StudyConfig("tree.nwk", range(2, 8), 4, "LSK_BM", min_open_count=10),
}
InputsByMethod = dict[str, tuple[cl.Matrix, Levels | None]]


@dataclass(frozen=True)
class ClusteringOutcome:
    clusters: pd.DataFrame
    projected_clusters: list[frozenset[str]]  # for each cell type outside the tree, the members of its assigned cluster
    edges: set[tuple[str, str]]


def choose_downsampled_indices(sample_count: int, draw: int | None) -> np.ndarray:
    return np.random.default_rng(draw).permutation(sample_count)[: 0 if draw is None else round(sample_count / 3)]


def select_top_peaks(sample: Sample, peak_count: int) -> Sample:
    return replace(
        sample, peaks=sample.peaks.take(np.sort(np.argsort(-sample.peaks.score, kind="stable")[:peak_count]))
    )


def prepare_peak_inputs(original_samples: list[Sample], draw: int | None) -> InputsByMethod:
    downsampled_indices = choose_downsampled_indices(len(original_samples), draw)
    samples = [
        select_top_peaks(sample, len(sample.peaks) // 2) if index in downsampled_indices else sample
        for index, sample in enumerate(original_samples)
    ]
    loci = cl.master_list(samples).loci
    calls, normalized = cl.binarize(samples, loci).calls, cl.levels(samples, loci)
    min_peak_count = min(len(sample.peaks) for sample in samples)
    equalized_calls = cl.binarize([select_top_peaks(sample, min_peak_count) for sample in samples], loci).calls
    return label_method_inputs(calls, equalized_calls, normalized.calls, calls, normalized.levels)


def prepare_count_inputs(original_counts: cl.Matrix, min_open_count: int, draw: int | None) -> InputsByMethod:
    counts, downsampled_indices = (
        np.array(original_counts.values),
        choose_downsampled_indices(len(original_counts.cell_types), draw),
    )
    counts[:, downsampled_indices] = np.random.default_rng(draw).binomial(
        counts[:, downsampled_indices].astype(int), RETAINED_READ_FRACTION
    )
    normalized = cl.levels(counts=replace(original_counts, values=counts))
    calls, equalized_calls = (
        replace(original_counts, values=counts >= threshold)
        for threshold in (min_open_count, np.quantile(counts, 2 / 3, 0))
    )
    return label_method_inputs(calls, equalized_calls, normalized.calls, normalized.calls, normalized.levels)


def label_method_inputs(
    raw_calls: cl.Matrix, equalized_calls: cl.Matrix, normalized_calls: cl.Matrix, calls: cl.Matrix, levels: Levels
) -> InputsByMethod:
    return {
        "Plain calls": (raw_calls, None),
        "By hand": (equalized_calls, None),
        "Comparable calls": (normalized_calls, None),
        "Default": (calls, levels),
    }


def run_clustering(study: StudyConfig, tree: cl.Lineage, calls: cl.Matrix, levels: Levels | None) -> ClusteringOutcome:
    """Run the clustering steps of `run`, and `infer-tree`."""
    result = cl.tree_cocluster(calls, cl.locus_cluster(calls, tree, levels).groups, tree, levels, k=study.k_values)
    clusters = result.cell_clusters.set_index("cell_type")
    labels, projected = clusters[f"k{study.k}"], result.projected[result.projected["k"] == study.k]
    projected_clusters = [frozenset(labels.index[labels == cluster]) for cluster in projected["cluster"]]
    return ClusteringOutcome(
        clusters, projected_clusters, set(cl.infer_tree(calls, levels, root=study.root).tree.edges())
    )


def compute_explained_rna_variance(clusters: pd.DataFrame, rna: pd.DataFrame) -> float:
    """Return the between-cluster fraction of the variance of the most variable genes, averaged over k."""
    expression = rna[rna.columns.intersection(clusters.index)]
    expression = expression.loc[expression.var(axis=1).nlargest(VARIABLE_GENE_COUNT).index].T
    centred = (expression - expression.mean()).pipe(lambda table: table.sub(table.mean(axis=1), axis=0))
    between_cluster_squares = [(centred.groupby(clusters[k]).transform("mean") ** 2).sum().sum() for k in clusters]
    return np.mean(between_cluster_squares) / (centred**2).sum().sum()


def iter_table_rows(name: str, study: StudyConfig) -> Iterator[list[str]]:
    directory = DATA_DIRECTORY / name
    tree, rna = (
        cl.read_lineage(directory / study.tree_file),
        pd.read_csv(directory / "rna.tsv.gz", sep="\t", index_col=0),
    )
    if study.min_open_count:
        counts = cl.read_signal(directory / "counts.tsv.gz")
        inputs_by_draw = (
            prepare_count_inputs(counts, study.min_open_count, draw) for draw in (None, *range(DRAW_COUNT))
        )
    else:
        samples = load_peaks(read_samples(directory / "samples.tsv", ["peaks"]))
        inputs_by_draw = (prepare_peak_inputs(samples, draw) for draw in (None, *range(DRAW_COUNT)))
    baselines, *draws = (
        {method: run_clustering(study, tree, *inputs) for method, inputs in inputs_by_method.items()}
        for inputs_by_method in inputs_by_draw
    )
    for method, baseline in baselines.items():
        downsampled = [draw[method] for draw in draws]
        rand_indices = {
            k: np.mean([adjusted_rand_score(baseline.clusters[k], replicate.clusters[k]) for replicate in downsampled])
            for k in baseline.clusters
        }
        jaccard_indices = [
            len(baseline_members & members) / len(baseline_members | members)
            for replicate in downsampled
            for baseline_members, members in zip(baseline.projected_clusters, replicate.projected_clusters, strict=True)
        ]
        metrics = [
            rand_indices[f"k{study.k}"],
            np.mean(list(rand_indices.values())),
            np.mean([compute_explained_rna_variance(replicate.clusters, rna) for replicate in downsampled]),
            np.mean(jaccard_indices) if jaccard_indices else None,
            np.mean([len(replicate.edges & baseline.edges) / len(baseline.edges) for replicate in downsampled]),
            np.mean([len(replicate.edges & set(tree.edges())) for replicate in downsampled]),
        ]
        yield [name, method, *("" if metric is None else f"{metric:.2f}" for metric in metrics)]


def main() -> None:
    logging.disable(logging.WARNING)
    print("| Study | Method | ARI at k | ARI over k | RNA explained | Projection | Edges kept | Known edges |")
    for name in sys.argv[1:] or STUDIES:
        for row in iter_table_rows(name, STUDIES[name]):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main()
