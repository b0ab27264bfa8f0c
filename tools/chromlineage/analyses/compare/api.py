"""The `compare` tool."""

from typing import Any

import numpy as np
import pandas as pd

from chromlineage.analyses.compare.conditions import (
    INTERACTION_TYPES,
    compute_condition_contrast,
    find_branch_interactions,
)
from chromlineage.analyses.compare.result import CompareResult
from chromlineage.analyses.compare.spec import BRANCHES, CELL_TYPES, CompareSpec
from chromlineage.analyses.enrichment.api import read_nearest_genes
from chromlineage.analyses.levels.changes import Changes, fit_levels, significant
from chromlineage.analyses.levels.evidence import warn_if_confounded
from chromlineage.analyses.levels.fit import Fit
from chromlineage.analyses.levels.tables import build_change_table, split_by_direction
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.lineage import NO_PARENT, Lineage
from chromlineage.core.log import log
from chromlineage.core.memberships import format_condition_group
from chromlineage.core.names import sort_naturally
from chromlineage.core.threads import parallel_map
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.study.samples import resolve_reference_condition
from chromlineage.io.tables.levels import read_levels
from chromlineage.io.trees.lineage import read_lineage

_DIRECTIONS = ("up", "down")


@tool(CompareSpec)
def compare(options: CompareSpec) -> CompareResult:
    """Test for differential accessibility between each condition and the reference.

    The tests cover each cell type that has samples of both conditions, and each branch between such cell types.
    """
    levels = read_levels(options.levels)
    conditions = {sample.condition for sample in levels.samples}
    if len(conditions) < 2:
        message = (
            "has one condition, but `compare` requires at least 2; "
            "run `levels` with a sample sheet that has the column `condition`"
        )
        raise InputError(message, describe_source(options.levels, "levels"))
    reference = resolve_reference_condition(conditions, options.reference or levels.reference)
    lineage = None if options.tree is None else read_lineage(options.tree, levels.cell_types)
    nearest_genes = None if options.genes is None else read_nearest_genes(options.genes, levels.loci)
    model = fit_levels(levels)
    comparisons = _list_comparisons(model, reference)

    cell_type_summary, cell_type_changes = _test_cell_types(model, comparisons, reference)
    branch_summary, branch_changes = _test_branches(
        model, _list_comparable_branches(lineage, comparisons) if lineage else [], reference
    )
    cell_type_labels = _build_group_labels(cell_type_summary[["cell_type", "condition"]], "cell_type", _DIRECTIONS)
    branch_labels = _build_group_labels(branch_summary[["parent", "child", "condition"]], "child", INTERACTION_TYPES)
    counts: dict[str, Any] = {"reference": reference, "conditions": sort_naturally(conditions - {reference})}
    counts |= {"evidence": levels.evidence, "has_replicates": model.has_replicates, "comparisons": len(comparisons)}
    counts |= {change_type: cell_type_summary[change_type].sum() for change_type in _DIRECTIONS} | {
        change_type: branch_summary[change_type].sum() for change_type in INTERACTION_TYPES
    }
    log.info("compare: {up:,} loci up and {down:,} down in {comparisons} comparisons".format(**counts))
    differences = build_change_table(cell_type_labels, cell_type_changes, levels.loci, nearest_genes)
    changes = build_change_table(branch_labels, branch_changes, levels.loci, nearest_genes)
    return CompareResult(
        cell_types=cell_type_summary,
        branches=branch_summary,
        groups=differences.to_memberships(),
        branch_groups=changes.to_memberships(),
        _differences=differences,
        _changes=changes,
        counts=counts,
        parameters={"reference": reference},
    )


def _list_comparisons(model: Fit, reference: str) -> list[tuple[str, str]]:
    """Return the (cell type, non-reference condition) pairs whose cell type also has samples in `reference`."""
    candidates = [(cell_type, condition) for cell_type, condition in model.design.groups if condition != reference]
    comparisons = [
        (cell_type, condition) for cell_type, condition in candidates if (cell_type, reference) in model.design.groups
    ]
    if unmatched := [
        f"{cell_type} in {condition}"
        for cell_type, condition in candidates
        if (cell_type, condition) not in comparisons
    ]:
        log.warning(
            "%s cannot be compared: the reference condition %r has no samples of that cell type",
            format_name_list(unmatched),
            reference,
        )
    conditions = sort_naturally({condition for _, condition in comparisons})
    return sorted(comparisons, key=lambda comparison: conditions.index(comparison[1]))


def _list_comparable_branches(lineage: Lineage, comparisons: list[tuple[str, str]]) -> list[tuple[str, str, str]]:
    """Return (parent, child, condition) triples; the parent is the nearest ancestor compared in that condition."""
    branches = []
    for condition in dict.fromkeys(condition for _, condition in comparisons):
        for node, child in enumerate(lineage.names):
            ancestor = lineage.parents[node]
            while ancestor != NO_PARENT and (lineage.names[ancestor], condition) not in comparisons:
                ancestor = lineage.parents[ancestor]
            if ancestor != NO_PARENT and (child, condition) in comparisons:
                branches.append((lineage.names[ancestor], child, condition))
    return branches


def _test_cell_types(
    model: Fit, comparisons: list[tuple[str, str]], reference: str
) -> tuple[pd.DataFrame, list[Changes]]:
    input_type, sample_counts, rows = model.levels.evidence, model.design.sizes, []
    results = parallel_map(
        lambda comparison: significant(compute_condition_contrast(model, *comparison, reference), input_type),
        comparisons,
    )
    for (cell_type, condition), changes in zip(comparisons, results, strict=True):
        group_indices = model.group_of(cell_type, condition), model.group_of(cell_type, reference)
        warn_if_confounded(model, group_indices, f"{cell_type} in {condition}", f"{cell_type} in {reference}")
        rows.append(
            (cell_type, condition, *sample_counts[list(group_indices)], *np.bincount(~changes.is_rise, minlength=2))
        )
    return pd.DataFrame(rows, columns=CELL_TYPES.column_names), split_by_direction(results)


def _test_branches(
    model: Fit, branches: list[tuple[str, str, str]], reference: str
) -> tuple[pd.DataFrame, list[Changes]]:
    results = parallel_map(lambda branch: find_branch_interactions(model, *branch, reference), branches)
    rows = [
        (*branch, *np.bincount(effects.type_codes, minlength=len(INTERACTION_TYPES)))
        for branch, effects in zip(branches, results, strict=True)
    ]
    changes_by_group = [
        effects.changes.take(effects.type_codes == type_code)
        for effects in results
        for type_code in range(len(INTERACTION_TYPES))
    ]
    return pd.DataFrame(rows, columns=BRANCHES.column_names), changes_by_group


def _build_group_labels(comparisons: pd.DataFrame, name_column: str, change_types: tuple[str, ...]) -> pd.DataFrame:
    """Return one row per comparison and change type, with the group's name."""
    table = comparisons.merge(pd.DataFrame({"change": change_types}), how="cross")
    name_parts = zip(table["change"], table[name_column], table["condition"], strict=True)
    table.insert(0, "group", [format_condition_group(*parts) for parts in name_parts])
    return table
