"""The sample QC table."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from chromlineage.analyses.check.qc_metrics import SampleMetrics
from chromlineage.core.arrays import FloatArray
from chromlineage.core.samples import Sample


def build_qc_table(
    samples: Sequence[Sample], names: Sequence[str], metrics: SampleMetrics, statuses: Sequence[str]
) -> pd.DataFrame:
    """Return one row per sample, the worst first.

    High background lowers a library's overlap, and noise lowers its correlation or its peak count. Samples are
    therefore ordered by the worse of their two ranks, with ties broken by the other rank.
    """
    overlap = _mask_diagonal(metrics.overlap)
    similarity = overlap if metrics.correlation is None else _mask_diagonal(metrics.correlation)
    table = pd.DataFrame(
        {
            "sample": names,
            "cell_type": [sample.cell_type for sample in samples],
            "replicate": [sample.replicate for sample in samples],
            "status": statuses,
            "sites": metrics.site_counts,
            "reads": pd.Series(metrics.library_sizes, index=overlap.index, dtype=float).round().astype("Int64"),
            "overlap": overlap.max(axis=1).round(3),
            "correlation": np.nan if metrics.correlation is None else similarity.max(axis=1).round(3),
            "closest": [names[index] for index in similarity.fillna(-np.inf).to_numpy().argmax(axis=1)],
        }
    )
    table["closest"] = table["closest"].where(similarity.notna().any(axis=1))
    ranks = table[["overlap", "sites" if metrics.correlation is None else "correlation"]].rank(na_option="bottom")
    order = np.lexsort((ranks.max(axis=1), ranks.min(axis=1), table["status"] == "ok"))
    return table.iloc[order].reset_index(drop=True).assign(rank=np.arange(len(table)) + 1)


def _mask_diagonal(matrix: FloatArray) -> pd.DataFrame:
    return pd.DataFrame(matrix).mask(np.eye(len(matrix), dtype=bool))
