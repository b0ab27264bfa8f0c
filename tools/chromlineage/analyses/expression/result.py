"""The result of `expression`."""

from dataclasses import dataclass

import pandas as pd

from chromlineage.analyses.result import Result, SummaryField


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ExpressionResult(Result):
    """The target genes and transcription factors of each group.

    Attributes
    ----------
    targets
        A row per group and candidate target gene.
    group_tests
        A row per group, with the test for an excess of nearby genes whose expression is concordant with it.
    cell_types
        A row per cell type, with the correlation of its expression and accessibility.
    factors
        A row per group and transcription factor that could bind an enriched motif. None without `motif_tests`.
    agreement
        A row per branch, with the agreement of its changes with expression. None unless the groups are changes on a
        given tree.
    """

    targets: pd.DataFrame
    group_tests: pd.DataFrame
    cell_types: pd.DataFrame
    factors: pd.DataFrame | None
    agreement: pd.DataFrame | None

    target_count = SummaryField[int]("counts", "targets")
    group_count = SummaryField[int]("counts", "groups")
    targeted_group_count = SummaryField[int]("counts", "groups_with_targets")
    following_factor_count = SummaryField[int | None]("counts", "following_factors")
    target_fdr = SummaryField[float]("parameters", "target_fdr")
    expression_scale = SummaryField[str]("parameters", "expression_scale")
