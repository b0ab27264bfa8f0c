"""RNA-seq counts in which some genes are regulated by the programme of their nearby loci."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from chromlineage.core.arrays import BoolArray
from chromlineage.simulation.counts import draw_counts

_TARGET_FRACTION, _FOLD_CHANGE = 0.5, 8
# The standard deviations are those of natural logs.
_MEDIAN_READS, _GENE_LOG_SD, _CELL_TYPE_LOG_SD, _DEPTH_LOG_SD = 200, 1.0, 0.25, 0.3
_SILENT_READS = 0.2


def generate_expression_files(
    is_active: pd.DataFrame,
    gene_programmes: Mapping[str, str],
    transcription_factors: Mapping[str, Sequence[str]],
    rng: np.random.Generator,
) -> dict[str, pd.DataFrame]:
    """Return an expression table and the true target genes. `is_active` is programmes × cell types.

    Of a programme's two `transcription_factors`, the first is expressed where it is active and the second is silent.
    """
    is_target: BoolArray = rng.random(len(gene_programmes)) < _TARGET_FRACTION
    is_upregulated = is_active.loc[list(gene_programmes.values())].to_numpy() & is_target[:, None]
    mean_reads = (
        _MEDIAN_READS
        * rng.lognormal(0, _GENE_LOG_SD, (len(gene_programmes), 1))
        * np.where(is_upregulated, _FOLD_CHANGE, 1)
    )
    means = pd.DataFrame(mean_reads, pd.Index(list(gene_programmes), name="gene"), is_active.columns)
    for programme, (driver_factor, silent_factor) in transcription_factors.items():
        means.loc[driver_factor] = np.where(is_active.loc[programme], _MEDIAN_READS * _FOLD_CHANGE, _SILENT_READS)
        means.loc[silent_factor] = _SILENT_READS
    means *= rng.lognormal(0, _CELL_TYPE_LOG_SD, means.shape) * rng.lognormal(0, _DEPTH_LOG_SD, means.shape[1])
    return {
        "expression.tsv": pd.DataFrame(draw_counts(means.to_numpy(), rng), means.index, means.columns).reset_index(),
        "truth/targets.tsv": pd.DataFrame({"gene": list(gene_programmes), "group": list(gene_programmes.values())})[
            is_target
        ],
    }
