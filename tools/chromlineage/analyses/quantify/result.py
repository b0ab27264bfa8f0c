"""The result of `quantify`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result
from chromlineage.core.matrix import Matrix


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class QuantifyResult(Result):
    """The signal and chromatin states at each locus. With `raw`, every attribute but `part` is None.

    Attributes
    ----------
    signal
        Loci × cell types: the signal. None if no sample has a signal track.
    sample_signal
        Loci × samples: the unscaled signal, for `levels`. None where `signal` has a column per sample.
    states
        Loci × cell types: the chromatin state. None if no sample has a state track.
    samples
        A row per signal track, with its total and its scale factor among replicates.
    part
        With `raw`, the measurements for a later job to merge. Otherwise None.
    """

    signal: Matrix | None = None
    sample_signal: Matrix | None = None
    states: Matrix | None = None
    samples: pd.DataFrame | None = None
    part: pd.DataFrame | None = None
