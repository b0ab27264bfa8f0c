"""The `branches` tool: differential accessibility along each branch, and goodness of fit of the lineage."""

from dataclasses import replace

import numpy as np
import pandas as pd

from chromlineage.analyses.branches.ancestors import list_progenitor_names
from chromlineage.analyses.branches.changes import trace_history
from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.branches.spec import BranchesSpec
from chromlineage.analyses.branches.tables import (
    build_branch_table,
    build_cell_type_table,
    build_group_labels,
    build_tree_test_table,
)
from chromlineage.analyses.branches.tree_fit import (
    TreePermutationTest,
    compute_sample_distances,
    evaluate_placements,
    run_permutation_test,
)
from chromlineage.analyses.enrichment.api import read_nearest_genes
from chromlineage.analyses.levels.cell_types import comparable_calls
from chromlineage.analyses.levels.evidence import read_fit, warn_if_confounded
from chromlineage.analyses.levels.fit import Fit
from chromlineage.analyses.levels.tables import build_change_table, split_by_direction
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage
from chromlineage.stats.similarity import count_shared_open_loci

_MIN_RELATIVE_CALL_COUNT = 2 / 3  # relative to the median over the cell types in the tree


@tool(BranchesSpec)
def branches(options: BranchesSpec) -> BranchesResult:
    """Test for differential accessibility along each branch of `tree`, and test the fit of the tree.

    Check `result.cell_types["misplaced"]` first: the changes on the branches next to a swapped sample are wrong.
    """
    calls = read_calls(options.calls, options.cell_types)
    matrix = calls.select_cell_types(sort_naturally(calls.cell_types))
    lineage = read_lineage(options.tree, matrix.cell_types)
    if len(sampled_cell_types := set(lineage.names) & set(matrix.cell_types)) < 2:
        raise InputError(
            f"has calls only for {format_name_list(sampled_cell_types)}; "
            "at least 2 cell types of the tree must have calls",
            describe_source(options.tree, "tree"),
        )
    reduced_tree = ReducedTree.from_lineage(lineage, matrix.cell_types)

    model = None if options.levels is None else read_fit(options.levels, matrix)
    nearest_genes = None if options.genes is None else read_nearest_genes(options.genes, matrix.loci)
    history = trace_history(reduced_tree, matrix, model)
    overlap_counts = count_shared_open_loci(matrix.values)
    distance_matrix = compute_sample_distances(reduced_tree, overlap_counts, len(matrix.loci))
    tree_test = (
        run_permutation_test(reduced_tree, distance_matrix, options.permutations, np.random.default_rng(options.seed))
        if options.permutations
        else None
    )
    branch_summary = build_branch_table(reduced_tree, history.changes)
    normalized_calls = comparable_calls(model) if model else None
    replicated_cell_types = model.replicated if model else ()
    cell_type_summary = build_cell_type_table(
        reduced_tree,
        matrix,
        overlap_counts,
        evaluate_placements(reduced_tree, distance_matrix),
        normalized_calls,
        replicated_cell_types,
    )
    low_count_cell_types = (
        [] if model else _find_cell_types_with_few_calls(cell_type_summary[cell_type_summary["in_tree"]])
    )
    _log_quality_warnings(tree_test, cell_type_summary, low_count_cell_types)
    if model:
        _warn_about_batch_confounding(model, branch_summary)

    labels = build_group_labels(reduced_tree)
    # A "differs" group has no direction, so its fold change is that of its side of the root over the other side.
    changes_by_group = [
        replace(group_changes, log2_fold_change=np.abs(group_changes.log2_fold_change))
        if change == "differs"
        else group_changes
        for group_changes, change in zip(split_by_direction(history.changes), labels["change"], strict=True)
    ]
    changes = build_change_table(labels, changes_by_group, matrix.loci, nearest_genes)
    progenitors = list_progenitor_names(reduced_tree)
    counts = {
        "loci": len(matrix.loci),
        "cell_types": len(sampled_cell_types),
        "progenitors": len(progenitors),
        "branches": len(branch_summary),
        **{column: int(branch_summary[column].sum()) for column in ("gains", "losses", "differences")},
        "evidence": model.levels.evidence if model else "calls",
        "has_replicates": bool(model and model.has_replicates),
        "tree_p": tree_test and tree_test.p_value,
        "tree_z": tree_test and round(tree_test.z_score, 2),
        "misplaced": cell_type_summary["cell_type"][cell_type_summary["misplaced"]].tolist(),
        "few_calls": low_count_cell_types,
    }
    log.info(
        "%s gains and %s losses on %d branches", f"{counts['gains']:,}", f"{counts['losses']:,}", len(branch_summary)
    )
    return BranchesResult(
        branches=branch_summary,
        _changes=changes,
        groups=changes.to_memberships(),
        cell_types=cell_type_summary,
        calls=matrix,
        progenitors=None if history.progenitors is None else Matrix(matrix.loci, progenitors, history.progenitors),
        tree_test=build_tree_test_table(tree_test) if tree_test else None,
        counts=counts,
    )


def _warn_about_batch_confounding(model: Fit, branch_summary: pd.DataFrame) -> None:
    sampled = set(model.levels.cell_types)
    for parent, child in zip(branch_summary["parent"], branch_summary["child"], strict=True):
        if {parent, child} <= sampled:
            warn_if_confounded(model, (model.group_of(parent), model.group_of(child)), parent, child)


def _find_cell_types_with_few_calls(cell_types: pd.DataFrame) -> list[str]:
    call_counts = cell_types["open_calls"]
    return list(cell_types["cell_type"][call_counts < _MIN_RELATIVE_CALL_COUNT * call_counts.median()])


def _log_quality_warnings(
    tree_test: TreePermutationTest | None, cell_types: pd.DataFrame, low_count_cell_types: list[str]
) -> None:
    if tree_test and tree_test.is_poor_fit:
        log.warning(
            "The tree fits the calls no better than shuffled trees (permutation test, p = %.2g)", tree_test.p_value
        )
    for row in cell_types[cell_types["misplaced"]].itertuples():
        swap_note = "; the two samples may be swapped" if row.swapped_with != "." else ""
        log.warning("%r is misplaced: it fits better at %r%s", row.cell_type, row.better_place, swap_note)
    if low_count_cell_types:
        log.warning(
            "%s: far fewer calls than the median cell type, so many losses there may be due to low sequencing depth; "
            "provide peak scores or counts",
            format_name_list(low_count_cell_types),
        )
