"""Selection of the enriched motifs to display. Near-duplicates, which are common in motif libraries, are removed."""

from functools import cache

import numpy as np
import pandas as pd

from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.enrichment.spec import MOTIFS
from chromlineage.core.arrays import FloatArray
from chromlineage.io.tables.tool_outputs import load_table
from chromlineage.stats.multiple_testing import DEFAULT_FDR

_REDUNDANT_SIMILARITY = 0.8
_CANDIDATES_PER_GROUP = 10  # the number of motifs per group whose matrices `enrichment` writes


def get_test_tables(result: EnrichmentResult) -> dict[str, pd.DataFrame]:
    """Return the non-empty tables of enrichment tests, by test type."""
    tables = {"motifs": result.motifs, "regions": result.regions, "gene_sets": result.gene_sets}
    return {test_type: table for test_type, table in tables.items() if table is not None and len(table)}


def select_significant(table: pd.DataFrame) -> pd.DataFrame:
    """Return the rows with q < `DEFAULT_FDR`, in the order of `enrichment`: each group's top-ranked row first."""
    return table[table["q"] < DEFAULT_FDR]


def compute_motif_bits(result: EnrichmentResult) -> dict[str, FloatArray]:
    if (matrices := result.motif_matrices) is None:
        return {}
    bits = compute_logo_heights(matrices[list("ACGT")].to_numpy(float))
    return {str(motif): bits[rows] for motif, rows in matrices.groupby("motif_id").indices.items()}


def select_nonredundant_motifs(result: EnrichmentResult) -> pd.DataFrame:
    """Return each group's top significant motifs, except those with a higher-ranked one's name or a similar logo."""
    rows = select_significant(load_table(MOTIFS, None) if result.motifs is None else result.motifs)
    rows, bits = (
        rows.groupby("group").head(_CANDIDATES_PER_GROUP).drop_duplicates(["group", "motif_name"]),
        compute_motif_bits(result),
    )

    @cache
    def is_redundant(first_motif: str, second_motif: str) -> bool:
        return (
            first_motif in bits
            and second_motif in bits
            and compute_logo_similarity(bits[first_motif], bits[second_motif]) >= _REDUNDANT_SIMILARITY
        )

    selected_by_group: dict[str, list[str]] = {}
    is_selected = []
    for group, motif in zip(rows["group"], rows["motif_id"], strict=True):
        selected_motifs = selected_by_group.setdefault(group, [])
        is_selected.append(not any(is_redundant(motif, other_motif) for other_motif in selected_motifs))
        selected_motifs += [motif] * is_selected[-1]
    return rows[pd.Series(is_selected, rows.index, bool)]


def compute_logo_heights(probabilities: FloatArray) -> FloatArray:
    """Return the letter heights of a sequence logo in bits: probability times the position's information content."""
    entropy = -(probabilities * np.log2(np.maximum(probabilities, 1e-12))).sum(axis=1, keepdims=True)
    return np.asarray(probabilities * np.maximum(2 - entropy, 0))


def compute_logo_similarity(first_logo: FloatArray, second_logo: FloatArray) -> float:
    """Return the cosine similarity of two logos, from 0 to 1, at their best offset and strand.

    Overhanging positions lower the similarity.
    """
    first, second = first_logo.ravel(), second_logo.ravel()
    # Reversing the flattened array gives the reverse complement.
    max_product = max(np.correlate(first, strand, "full")[3::4].max() for strand in (second, second[::-1]))
    return float(max_product / max(np.linalg.norm(first) * np.linalg.norm(second), 1e-12))
