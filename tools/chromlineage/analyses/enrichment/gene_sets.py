"""Gene set enrichment of the nearest genes of each group's loci."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.annotation import NearestTss
from chromlineage.analyses.enrichment.group_matrix import (
    LocusSets,
    build_membership_matrix,
    compute_ratio,
    decode_labels,
    encode_one_hot,
    order_by_p_value,
    round_statistic,
)
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.stats.multiple_testing import DEFAULT_FDR, adjust_benjamini_hochberg
from chromlineage.stats.tail_probabilities import compute_hypergeometric_tail, run_stratified_test

MAX_TSS_DISTANCE = 1_000_000  # bp from a locus to the TSS of its nearest gene
TOP_SETS_PER_GROUP = 100
_MAX_LEADING_GENES = 10
_LOCUS_COUNT_BIN_WIDTH = 0.15  # on the natural log of a gene's locus count


def encode_gene_sets(gene_sets: Mapping[str, Collection[str]], gene_names: Sequence[str]) -> dict[str, IntArray]:
    """Return each set's indices into `gene_names`, omitting sets with none. Case is ignored, so GATA1 is Gata1."""
    codes_by_name: dict[str, list[int]] = {}
    for code, name in enumerate(gene_names):
        codes_by_name.setdefault(name.casefold(), []).append(code)
    codes_by_set = {
        name: sorted({code for gene in genes for code in codes_by_name.get(gene.casefold(), ())})
        for name, genes in gene_sets.items()
    }
    return {name: np.array(gene_codes) for name, gene_codes in codes_by_set.items() if gene_codes}


def compute_gene_set_enrichment(
    gene_sets: Mapping[str, IntArray], nearest: NearestTss, locus_sets: LocusSets
) -> pd.DataFrame:
    """Run a locus-level and a gene-level test per group and gene set. p is the larger of the two p-values.

    Counting loci removes the bias towards genes with large regulatory domains. But neighbouring loci tend to be in the
    same group, so the locus-level test alone would report any set with a single gene that has many loci in the group.
    """
    gene_codes = np.where(np.abs(nearest.distance) <= MAX_TSS_DISTANCE, nearest.gene, -1)
    loci_per_gene = np.bincount(gene_codes[gene_codes >= 0], minlength=len(nearest.names))
    gene_sets = {name: genes for name, genes in gene_sets.items() if loci_per_gene[genes].any()}
    set_membership = build_membership_matrix(gene_sets.values(), len(loci_per_gene))
    group_gene_counts = build_membership_matrix(locus_sets.values(), len(gene_codes)) @ encode_one_hot(
        gene_codes, len(loci_per_gene)
    )
    group_gene_counts.sort_indices()

    observed = (group_gene_counts @ set_membership.T).toarray()
    group_sizes, loci_per_set, total_loci = (
        group_gene_counts.sum(axis=1),
        set_membership @ loci_per_gene,
        max(int(loci_per_gene.sum()), 1),
    )
    expected = np.outer(group_sizes, loci_per_set) / total_loci
    gene_counts, p_genes = _test_gene_counts(group_gene_counts, group_sizes / total_loci, loci_per_gene, set_membership)
    # The exact locus-level test is slow, and cannot make a set significant that fails the gene-level test.
    is_candidate = p_genes < DEFAULT_FDR
    np.put_along_axis(is_candidate, np.lexsort((expected - observed, p_genes))[:, :TOP_SETS_PER_GROUP], True, axis=1)
    rows, columns = np.nonzero(is_candidate)
    p_loci = np.ones(observed.shape)
    p_loci[is_candidate] = compute_hypergeometric_tail(
        observed[is_candidate], total_loci, loci_per_set[columns], group_sizes[rows]
    )
    p = np.maximum(p_loci, p_genes)
    q = adjust_benjamini_hochberg(p)

    pair_indices = order_by_p_value(np.where(is_candidate, p, np.inf), observed - expected)
    ranks = np.tile(np.arange(p.shape[1]), len(p))
    is_listed = (q[pair_indices] < DEFAULT_FDR) | (ranks < TOP_SETS_PER_GROUP)
    group_indices, set_indices = pair_indices = pair_indices[0][is_listed], pair_indices[1][is_listed]
    return pd.DataFrame(
        {
            "group": decode_labels(locus_sets, group_indices),
            "gene_set": decode_labels(gene_sets, set_indices),
            "loci": group_sizes[group_indices],
            "observed": observed[pair_indices],
            "expected": round_statistic(expected[pair_indices]),
            "ratio": round_statistic(compute_ratio(observed, expected)[pair_indices]),
            "genes": gene_counts[pair_indices],
            "p_loci": p_loci[pair_indices],
            "p_genes": p_genes[pair_indices],
            "p": p[pair_indices],
            "q": q[pair_indices],
            "leading_genes": _format_leading_genes(
                group_gene_counts, list(gene_sets.values()), pair_indices, nearest.names
            ),
        }
    )


def _test_gene_counts(
    group_gene_counts: Any, group_fractions: FloatArray, loci_per_gene: IntArray, set_membership: Any
) -> tuple[IntArray, FloatArray]:
    """Count and test each set's genes with more loci in the group than expected, stratified by `loci_per_gene`."""
    overrepresented = group_gene_counts.copy()
    expected_counts = (
        np.repeat(group_fractions, np.diff(overrepresented.indptr)) * loci_per_gene[overrepresented.indices]
    )
    overrepresented.data = (overrepresented.data > expected_counts).astype(np.int32)
    stratum_codes = np.full(len(loci_per_gene), -1)
    bins = np.floor(np.log(loci_per_gene[loci_per_gene > 0]) / _LOCUS_COUNT_BIN_WIDTH)
    _, stratum_codes[loci_per_gene > 0], stratum_sizes = np.unique(bins, return_inverse=True, return_counts=True)
    stratum_membership = encode_one_hot(stratum_codes, len(stratum_sizes))
    observed = (overrepresented @ set_membership.T).toarray()
    return (
        observed,
        run_stratified_test(
            observed,
            overrepresented @ stratum_membership,
            (set_membership @ stratum_membership).T.toarray(),
            stratum_sizes,
        ).p,
    )


def _format_leading_genes(
    group_gene_counts: Any,
    gene_sets: list[IntArray],
    pair_indices: tuple[IntArray, IntArray],
    gene_names: Sequence[str],
) -> list[str]:
    """For each (group, gene set) in `pair_indices`, join the names of the set's genes with most loci in the group."""
    gene_lists = []
    for group, set_indices in enumerate(
        np.split(pair_indices[1], np.flatnonzero(np.diff(pair_indices[0])) + 1) if len(pair_indices[0]) else ()
    ):
        locus_counts = group_gene_counts[[group]].toarray()[0]
        for set_index in set_indices.tolist():
            genes = gene_sets[set_index][locus_counts[gene_sets[set_index]] > 0]
            top_genes = genes[np.argsort(-locus_counts[genes], kind="stable")[:_MAX_LEADING_GENES]]
            gene_lists.append(", ".join([gene_names[code] for code in top_genes.tolist()]))
    return gene_lists
