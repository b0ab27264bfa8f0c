"""The result of `compare`."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField
from chromlineage.core.membership_table import MembershipTable
from chromlineage.core.memberships import Memberships


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class CompareResult(Result):
    """Differential accessibility between conditions.

    Attributes
    ----------
    differences
        One row per locus that is differentially accessible against the reference in a cell type.
    cell_types
        One row per cell type and condition, with its numbers of differentially accessible loci.
    changes
        One row per gain or loss that fails or appears in a condition (condition × branch interaction). Empty without
        a tree.
    branches
        One row per branch and condition, with its numbers of such changes. Empty without a tree.
    groups
        `differences` as groups of loci, an input for other tools.
    branch_groups
        `changes` as groups of loci.
    """

    cell_types: pd.DataFrame
    branches: pd.DataFrame
    groups: Memberships
    branch_groups: Memberships
    _differences: MembershipTable
    _changes: MembershipTable

    reference = SummaryField[str]("counts", "reference")
    input_type = SummaryField[str]("counts", "evidence")
    has_replicates = SummaryField[bool]("counts", "has_replicates")

    @cached_property
    def differences(self) -> pd.DataFrame:
        return self._differences.to_frame()

    @cached_property
    def changes(self) -> pd.DataFrame:
        return self._changes.to_frame()
