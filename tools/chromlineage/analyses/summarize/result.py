"""The result of `summarize`."""

from dataclasses import dataclass
from functools import partial

import pandas as pd

from chromlineage.analyses.result import Result
from chromlineage.core.memberships import Groups
from chromlineage.io.writing.browser import make_track_writer
from chromlineage.io.writing.writers import Content, write_bed
from chromlineage.plotting.colors import get_category_color, parse_hex_color


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SummarizeResult(Result):
    """The profile of each group of loci.

    Attributes
    ----------
    groups
        The groups as they were read.
    sizes
        A row per group, with its size and the name of its BED file.
    profiles
        A row per group and cell type, with its open fraction, mean signal and most frequent state. None without a
        matrix.
    state_shares
        A row per group, cell type and state that occurs there. None without states.
    """

    groups: Groups
    sizes: pd.DataFrame
    profiles: pd.DataFrame | None
    state_shares: pd.DataFrame | None

    @property
    def _track(self) -> Content | None:
        colors = {name: parse_hex_color(get_category_color(index)) for index, name in enumerate(self.groups.names)}
        title = " ".join(["groups", *self.groups.names[:1], "..."])  # UCSC keeps one track of each name
        return make_track_writer(title, self.groups, colors) if self.groups.loci.has_coordinates else None

    def files(self) -> dict[str, Content]:
        bed_files = zip(self.sizes["file"], self.groups.members().values(), strict=True) if "file" in self.sizes else ()
        return super().files() | {file: partial(write_bed, self.groups.loci, rows) for file, rows in bed_files}
