"""Target genes: those near an excess of a group's loci, with expression that is concordant with its accessibility."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from chromlineage.analyses.enrichment.group_matrix import round_statistic
from chromlineage.analyses.expression.contrasts import ExpressionContrast
from chromlineage.analyses.expression.spec import TARGETS
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.memberships import Memberships
from chromlineage.stats.multiple_testing import DEFAULT_FDR
from chromlineage.stats.tail_probabilities import run_stratified_test

_DECAY_DISTANCE = (
    25_000  # bp over which a locus's weight falls by a factor of e; 10 and 15 kb find fewer targets in real data
)
_STRATA_PER_DOUBLING = 2
_PERMUTATION_COUNT = 20  # each permutes all genes, so a rate is averaged over thousands of pairs


def find_target_genes(
    groups: Memberships,
    contrasts: Mapping[str, ExpressionContrast],
    links: Any,
    log_expression: pd.DataFrame,
    fdr: float,
    rng: np.random.Generator,
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the test of each group, and the targets with q <= `fdr` of the significant groups.

    `links` is loci × the genes of `log_expression`, as from `find_nearby_genes`.
    """
    # Genes with many nearby loci are near any group and vary more, so genes are stratified by their locus count.
    loci_per_gene = np.bincount(links.indices, minlength=len(log_expression))
    stratum_codes = np.unique((_STRATA_PER_DOUBLING * np.log2(loci_per_gene)).astype(int), return_inverse=True)[1]
    sorted_positions = np.argsort(np.argsort(stratum_codes, kind="stable"))
    permutations = np.argsort(stratum_codes + rng.random((_PERMUTATION_COUNT, len(stratum_codes))), axis=1)[
        :, sorted_positions
    ]
    weights = _compute_link_weights(links.sorted_indices())
    weight_per_locus = weights.sum(axis=0) / links.shape[0]
    expression_values, genome_ranks = log_expression.to_numpy(), groups.loci.get_genome_ranks()
    test_rows, targets_by_group = [], {}
    for name, members in groups.rows.items():
        concordance, rows = (
            contrasts[name].compute_concordance(expression_values),
            members[np.argsort(genome_ranks[members])],
        )
        expected_weights = weight_per_locus * len(rows)
        proximity = ((weights[rows].sum(axis=0) - expected_weights) / np.sqrt(expected_weights + 1)).round(9)
        is_near, is_concordant = proximity > 0, concordance.is_concordant
        expected, p = (
            _test_concordance_enrichment(is_concordant, is_near, stratum_codes)
            if contrasts[name].has_open_and_closed
            else (np.nan, np.nan)
        )
        test_rows.append((name, len(rows), is_near.sum(), np.sum(is_concordant & is_near), round(expected, 2), p))
        if p < DEFAULT_FDR:
            gene_indices, q = _rank_target_genes(proximity, concordance.score * is_concordant, permutations)
            gene_indices, q = gene_indices[q <= fdr], q[q <= fdr]
            group_links = links[rows].tocoo()
            closest_links = _find_closest_links(group_links, gene_indices)
            statistic_columns = map(
                round_statistic, (concordance.log2_fold_change[gene_indices], concordance.correlation[gene_indices], q)
            )
            link_columns = (
                np.bincount(group_links.col)[gene_indices],
                groups.loci.ids[rows[group_links.row[closest_links]]],
                group_links.data[closest_links] - 1,
            )
            columns = zip(
                TARGETS.column_names,
                (name, log_expression.index[gene_indices], *statistic_columns, *link_columns),
                strict=True,
            )
            targets_by_group[name] = pd.DataFrame(dict(columns))
    table = pd.DataFrame(test_rows, columns=["group", "size", "genes", "following", "expected", "p"])
    # Bonferroni correction, which bounds the probability that any group's list has only false positives.
    table["adjusted_p"] = (table["p"] * table["p"].count()).clip(upper=1)
    significant_targets = {
        name: targets_by_group[name]
        for name in table["group"][table["adjusted_p"] < DEFAULT_FDR]
        if len(targets_by_group[name])
    }
    table["targets"] = [len(significant_targets.get(name, ())) for name in groups.names]
    return (
        table,
        pd.concat(significant_targets, ignore_index=True)
        if significant_targets
        else pd.DataFrame(columns=TARGETS.column_names),
    )


def _compute_link_weights(links: Any) -> Any:
    """Weight each link by its exponential distance decay, times its fraction of the locus's total decay."""
    locus_indices = np.repeat(np.arange(links.shape[0]), np.diff(links.indptr))
    decay = np.exp(-links.data / _DECAY_DISTANCE)
    return csr_array(
        (decay**2 / np.bincount(locus_indices, decay)[locus_indices], links.indices, links.indptr), links.shape
    )


def _test_concordance_enrichment(
    is_concordant: BoolArray, is_near: BoolArray, stratum_codes: IntArray
) -> tuple[float, float]:
    """Return the expected count of concordant genes among the near ones, and the p-value of the observed count."""
    stratum_sizes = np.bincount(stratum_codes)
    near_counts, concordant_counts = (
        np.bincount(stratum_codes[mask], minlength=len(stratum_sizes)) for mask in (is_near, is_concordant)
    )
    test_result = run_stratified_test(
        np.array([[np.sum(is_concordant & is_near)]]),
        csr_array(near_counts[None]),
        concordant_counts[:, None],
        stratum_sizes,
    )
    return test_result.expected.item(), test_result.p.item()


def _rank_target_genes(proximity: FloatArray, score: FloatArray, permutations: IntArray) -> tuple[IntArray, FloatArray]:
    """Rank the genes by `proximity` × `score`. Return their indices and their q-values, estimated by permutation."""
    near_genes = np.flatnonzero(proximity > 0)
    statistics, null_statistics = (
        proximity[near_genes] * score[near_genes],
        proximity[near_genes] * score[permutations[:, near_genes]],
    )
    order, null_statistics = (
        np.argsort(-statistics, kind="stable")[: np.count_nonzero(statistics)],
        np.sort(-null_statistics[null_statistics > 0]),
    )
    # Adding 1 keeps a few top-ranked null genes from passing the threshold (Barber and Candès 2015).
    expected_false_positives = 1 + np.searchsorted(null_statistics, -statistics[order], side="right") / len(
        permutations
    )
    return (
        near_genes[order],
        np.minimum.accumulate((expected_false_positives / np.arange(1, len(order) + 1))[::-1])[::-1].clip(max=1),
    )


def _find_closest_links(links: Any, gene_indices: IntArray) -> IntArray:
    """Return for each gene the index of its entry with the minimum distance in `links`, a COO array of loci × genes."""
    order = np.flatnonzero(np.isin(links.col, gene_indices))
    order = order[np.lexsort((links.data[order], links.col[order]))]
    return order[np.searchsorted(links.col[order], gene_indices)]
