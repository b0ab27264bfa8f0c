"""The result of `branches`."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.matrix import Matrix
from chromlineage.core.membership_table import MembershipTable
from chromlineage.core.memberships import Memberships
from chromlineage.core.names import make_file_stems
from chromlineage.io.writing.browser import make_track_writer
from chromlineage.io.writing.writers import Content
from chromlineage.plotting.colors import GAIN_COLOR, LOSS_COLOR, MUTED_COLOR, parse_hex_color


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class BranchesResult(Result):
    """Differential accessibility along each branch, and the goodness of fit of the lineage.

    Attributes
    ----------
    branches
        One row per branch, with its numbers of gains and losses.
    changes
        One row per locus and change, with its probability, log2 fold change and q-value.
    groups
        The changes as groups of loci, an input for other tools.
    cell_types
        One row per cell type, with whether it is misplaced on the tree.
    calls
        The input calls, unchanged.
    progenitors
        Ancestral states, shape (loci, unsampled nodes between samples): the probability that each locus is open.
        None without such a node.
    tree_test
        The length of the input tree and of each permuted tree. None if `permutations` is 0.
    """

    branches: pd.DataFrame
    groups: Memberships
    cell_types: pd.DataFrame
    calls: Matrix
    progenitors: Matrix | None
    tree_test: pd.DataFrame | None
    _changes: MembershipTable

    cell_type_count = SummaryField[int]("counts", "cell_types")
    progenitor_count = SummaryField[int]("counts", "progenitors")
    input_type = SummaryField[str | None]("counts", "evidence", default=None)  # absent in release 0.1.0
    has_replicates = SummaryField[bool]("counts", "has_replicates", default=False)  # absent in release 0.1.0
    corrected_call_count = SummaryField[int | None]("counts", "corrected_calls", default=None)  # only in release 0.1.0
    tree_p = SummaryField[float | None]("counts", "tree_p")
    cell_types_with_few_calls = SummaryField[list[str]]("counts", "few_calls")
    permutation_count = SummaryField[int]("parameters", "permutations")

    @cached_property
    def changes(self) -> pd.DataFrame:
        return self._changes.to_frame()

    def files(self) -> dict[str, Content]:
        return super().files() | (self._build_browser_tracks() if self.groups.loci.has_coordinates else {})

    def _build_browser_tracks(self) -> dict[str, Content]:
        """Return a genome browser track for each branch with changes, in the report's colours."""
        tracks: dict[str, Content] = {}
        stems = make_file_stems(self.branches["child"])
        for row in self.branches.to_dict("records"):
            color_by_group = {
                row["gains_group"]: GAIN_COLOR,
                row["losses_group"]: LOSS_COLOR,
                row["differences_group"]: MUTED_COLOR,
            }
            if colors := {
                name: parse_hex_color(color) for name, color in color_by_group.items() if name in self.groups.rows
            }:
                title = f"{row['parent']} to {row['child']}"
                tracks[f"tracks/{stems[row['child']]}.bed"] = make_track_writer(title, self.groups, colors)
        return tracks
