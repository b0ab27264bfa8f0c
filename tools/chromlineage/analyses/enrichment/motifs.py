"""Motif enrichment (George et al. 2021, section 2.5), tested against a null matched for GC content and width."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.group_matrix import (
    LocusSets,
    build_membership_matrix,
    compute_ratio,
    decode_labels,
    encode_one_hot,
    order_by_p_value,
    round_statistic,
)
from chromlineage.analyses.enrichment.spec import MOTIF_MATRICES
from chromlineage.analyses.enrichment.strata import assign_strata
from chromlineage.core.arrays import BoolArray, FloatArray, IntArray
from chromlineage.core.motifs import Motif, MotifHits
from chromlineage.core.threads import parallel_map
from chromlineage.stats.multiple_testing import adjust_benjamini_hochberg
from chromlineage.stats.tail_probabilities import run_stratified_test

TOP_MOTIFS_PER_GROUP = 10
_LOCI_PER_CHUNK = 1 << 14


def compute_motif_enrichment(
    hits: MotifHits, calls: BoolArray, locus_sets: LocusSets, is_open: BoolArray, is_tested: BoolArray, *, matched: bool
) -> pd.DataFrame:
    """Return a row per group and motif, over the loci in `is_tested`. A group without such a locus has no rows."""
    tested_sets = {name: rows[is_tested[rows]] for name, rows in locus_sets.items()}
    is_open = is_open[[len(rows) > 0 for rows in tested_sets.values()]]
    tested_sets = {name: rows for name, rows in tested_sets.items() if len(rows)}
    stratum_codes = np.full(len(calls), -1)
    stratum_codes[is_tested] = assign_strata(hits.gc[is_tested], hits.bases[is_tested]) if matched else 0
    stratum_sizes = np.bincount(stratum_codes[is_tested])
    stratum_membership = encode_one_hot(stratum_codes, len(stratum_sizes))

    observed, r, n = _compute_hit_rates(
        hits.matches, calls, list(tested_sets.values()), is_open, np.flatnonzero(is_tested)
    )
    group_stratum_counts = build_membership_matrix(tested_sets.values(), len(calls)) @ stratum_membership
    group_stratum_counts.sort_indices()
    test_result = run_stratified_test(
        observed, group_stratum_counts, (stratum_membership.T.tocsr() @ hits.matches).toarray(), stratum_sizes
    )

    standardized_excess = compute_ratio(observed - test_result.expected, np.sqrt(test_result.variance + 1))
    score = np.where(r + n == 0, 0, compute_ratio(r - n, r + n))
    group_indices, motif_indices = pair_indices = order_by_p_value(test_result.p, standardized_excess)
    return pd.DataFrame(
        {
            "group": decode_labels(tested_sets, group_indices),
            "motif_id": decode_labels((motif.id for motif in hits.scan.motifs), motif_indices),
            "motif_name": decode_labels((motif.name for motif in hits.scan.motifs), motif_indices),
            "score": round_statistic(score[pair_indices]),
            "p": test_result.p[pair_indices],
            "q": adjust_benjamini_hochberg(test_result.p)[pair_indices],
            "size": np.array([len(locus_sets[name]) for name in tested_sets], dtype=np.int64)[group_indices],
            "loci": np.array([len(rows) for rows in tested_sets.values()], dtype=np.int64)[group_indices],
            "observed": observed[pair_indices],
            "expected": round_statistic(test_result.expected[pair_indices]),
            "ratio": round_statistic(compute_ratio(observed, test_result.expected)[pair_indices]),
            "r": round_statistic(r[pair_indices]),
            "n": round_statistic(n[pair_indices]),
        }
    )


def tabulate_top_motif_matrices(table: pd.DataFrame, motifs: Sequence[Motif]) -> pd.DataFrame:
    """Return the position probability matrices of each group's top motifs, a row per position."""
    top_motif_ids = set(table.groupby("group", sort=False).head(TOP_MOTIFS_PER_GROUP)["motif_id"])
    rows = [
        (motif.id, motif.name, position, *base_probabilities)
        for motif in motifs
        if motif.id in top_motif_ids
        for position, base_probabilities in enumerate(motif.probabilities.tolist(), 1)
    ]
    return pd.DataFrame(rows, columns=MOTIF_MATRICES.column_names)


def _compute_hit_rates(
    matches: Any, calls: BoolArray, group_rows: list[IntArray], is_open: BoolArray, tested_rows: IntArray
) -> tuple[IntArray, FloatArray, FloatArray]:
    """Return three arrays of groups × motifs: the count of loci with a hit, and the paper's r and n.

    Both r and n are the fraction of a cell type's open loci that have a hit: r within the group, averaged over the
    cell types where the group is open, and n outside the group, averaged over all cell types.
    """
    total_open_counts, total_hit_counts = _count_open_hits(matches, calls, tested_rows)

    def compute_group_rates(group: int) -> tuple[IntArray, FloatArray, FloatArray]:
        open_counts, hit_counts = _count_open_hits(matches, calls, group_rows[group])
        background_rate = _compute_mean_hit_fraction(
            (total_hit_counts - hit_counts)[:, :-1], (total_open_counts - open_counts)[:-1]
        )
        return (
            hit_counts[:, -1],
            _compute_mean_hit_fraction(hit_counts[:, :-1], open_counts[:-1] * is_open[group]),
            background_rate,
        )

    statistics = np.array(parallel_map(compute_group_rates, range(len(group_rows)))).reshape(
        len(group_rows), 3, matches.shape[1]
    )
    return statistics[:, 0].astype(np.int64), statistics[:, 1], statistics[:, 2]


def _count_open_hits(matches: Any, calls: BoolArray, rows: IntArray) -> tuple[IntArray, IntArray]:
    """Among `rows`, count the open loci per cell type, and those with a hit per motif and cell type.

    An additional last column counts all `rows`, open or not. Integer sums do not depend on the order of the loci.
    """
    open_counts = np.zeros(calls.shape[1] + 1, dtype=np.int64)
    hit_counts = np.zeros((matches.shape[1], len(open_counts)), dtype=np.int64)
    for chunk_start in range(0, len(rows), _LOCI_PER_CHUNK):
        chunk_rows = rows[chunk_start : chunk_start + _LOCI_PER_CHUNK]
        indicators = np.ones((len(chunk_rows), len(open_counts)), dtype=np.int16)
        indicators[:, :-1] = calls[chunk_rows]
        open_counts += indicators.sum(axis=0)
        hit_counts += matches[chunk_rows].T @ indicators
    return open_counts, hit_counts


def _compute_mean_hit_fraction(hit_counts: IntArray, open_counts: IntArray) -> FloatArray:
    """Average the hit fraction over the cell types with an open locus; NaN if there is none."""
    open_columns = np.flatnonzero(open_counts)
    return compute_ratio((hit_counts[:, open_columns] / open_counts[open_columns]).sum(axis=1), len(open_columns))
