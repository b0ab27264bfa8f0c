"""The result of `motif_scan`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import FileResult
from chromlineage.core.motifs import MotifHits
from chromlineage.io.sequence.hits import write_hits
from chromlineage.io.writing.writers import Content


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class MotifScanResult(FileResult):
    """The motif hits in each locus.

    Attributes
    ----------
    hits
        Which loci have a match to which motifs. `enrichment` accepts it as `hits`.
    motifs
        A row per motif, with its width and its number of loci with a hit.
    """

    hits: MotifHits
    motifs: pd.DataFrame

    @property
    def _hits(self) -> Content:
        return lambda path: write_hits(self.hits, path)
