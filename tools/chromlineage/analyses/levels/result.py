"""The result of `levels`."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from chromlineage.analyses.levels.cell_types import cell_type_signal
from chromlineage.analyses.levels.changes import fit_levels
from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.levels import Levels
from chromlineage.core.matrix import Matrix
from chromlineage.io.tables.levels import write_levels
from chromlineage.io.writing.writers import Content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class LevelsResult(Result):
    """The normalized accessibility. Every attribute is None for peaks without scores.

    Attributes
    ----------
    levels
        Loci × samples: the normalized log2 accessibility.
    calls
        Loci × cell types: the depth-normalized (comparable) calls.
    signal
        Loci × cell types: the signal at the mean depth, adjusted for batch. None for peaks.
    samples
        A row per sample, with its size factor (`depth`) and detection limit (`floor`).
    """

    levels: Levels | None = None
    calls: Matrix | None = None
    samples: pd.DataFrame | None = None

    input_type = SummaryField[str]("counts", "evidence")
    sample_count = SummaryField[int]("counts", "samples", default=0)  # absent without levels
    batch_count = SummaryField[int]("counts", "batches", default=0)  # absent without levels

    @cached_property
    def signal(self) -> Matrix | None:
        """The normalized signal, loci × cell types, at the mean depth and adjusted for batch. None for peaks."""
        if self.levels is None or self.levels.evidence == "peaks":
            return None
        return cell_type_signal(fit_levels(self.levels))

    @property
    def sources(self) -> dict[str, Any]:
        return super().files()

    def files(self) -> dict[str, Content]:
        return {} if self.levels is None else self.sources | {"levels.tsv": partial(write_levels, self.levels)}
