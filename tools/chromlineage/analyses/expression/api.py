"""The `expression` tool."""

import numpy as np

from chromlineage.analyses.expression.agreement import (
    run_label_permutation_test,
    tabulate_branch_agreement,
    tabulate_cell_type_agreement,
)
from chromlineage.analyses.expression.contrasts import BranchGroups, build_group_contrasts, iter_measured_branches
from chromlineage.analyses.expression.factors import TranscriptionFactorIndex, rank_transcription_factors
from chromlineage.analyses.expression.motif_tests_reader import read_motif_tests
from chromlineage.analyses.expression.nearby_genes import MAX_LINK_DISTANCE, find_nearby_genes
from chromlineage.analyses.expression.result import ExpressionResult
from chromlineage.analyses.expression.scaling import MIN_EXPRESSED_LEVEL, normalize_expression, resolve_expression_scale
from chromlineage.analyses.expression.spec import ExpressionSpec
from chromlineage.analyses.expression.targets import find_target_genes
from chromlineage.analyses.summarize.group_names import add_group_names
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.expression import ExpressionTable
from chromlineage.core.genes import Genes
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships
from chromlineage.core.names import sort_naturally
from chromlineage.core.reduced_tree import ReducedTree
from chromlineage.io.intervals.genes import read_genes
from chromlineage.io.intervals.loci import check_chromosomes, require_coordinates
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.study.samples import collect_samples_and_errors, resolve_reference_condition
from chromlineage.io.tables.expression import read_expression
from chromlineage.io.tables.groups import read_memberships
from chromlineage.io.tables.matrix import read_calls
from chromlineage.io.trees.lineage import read_lineage


@tool(ExpressionSpec)
def expression(options: ExpressionSpec) -> ExpressionResult:
    """Find each group's candidate target genes, and the expressed transcription factors of its enriched motifs.

    `groups` may be the `groups` of `branches`, with their `tree`. `motif_tests` is the `motifs` of `enrichment`.
    """
    calls = read_calls(options.calls)
    require_coordinates(calls.loci, "Expression")
    groups, genes = read_memberships(options.groups, calls.loci), read_genes(options.genes)
    check_chromosomes(genes.tss.chromosomes, calls.loci.chromosomes, describe_source(options.genes, "genes"))
    table = _read_expression_table(options, genes, calls)
    scale = resolve_expression_scale(table, options.expression_scale)
    log_expression = normalize_expression(table, scale)
    cell_types = list(log_expression.columns)
    if missing_cell_types := sort_naturally(set(calls.cell_types) - set(cell_types)):
        log.warning(
            "There is no expression for %s, so genes are tested in the other cell types only",
            format_name_list(missing_cell_types),
        )

    expressed = log_expression[log_expression.max(axis=1) >= MIN_EXPRESSED_LEVEL]
    links = find_nearby_genes(calls.loci, genes, list(expressed.index))
    if not links.nnz:
        raise InputError(
            f"no expressed gene has a TSS within {MAX_LINK_DISTANCE:,} bp of a locus",
            describe_source(options.genes, "genes"),
        )
    linked_genes = np.flatnonzero(np.bincount(links.indices))
    links, tested_expression = links[:, linked_genes], expressed.iloc[linked_genes]
    is_near = links.sign()
    call_values, rng = calls.select_cell_types(cell_types).values, np.random.default_rng(options.seed)
    label_test = run_label_permutation_test(is_near, call_values, tested_expression.to_numpy(), rng)
    if not label_test.is_significant:
        log.warning(
            "Expression correlates with accessibility no better than with permuted cell type labels (p = %.2g), so no "
            "target genes are listed and the transcription factors are unreliable; check the column names of "
            "--expression and the genome build of --genes",
            label_test.p,
        )

    branches = _find_measured_branches(options, calls, groups, cell_types)
    contrasts = build_group_contrasts(groups, calls, cell_types, branches)
    fdr = options.target_fdr if label_test.is_significant else 0
    group_tests, targets = find_target_genes(groups, contrasts, links, tested_expression, fdr, rng)
    factors = None
    if options.motif_tests is not None:
        motif_tests = read_motif_tests(options.motif_tests, groups)
        factors = rank_transcription_factors(
            motif_tests, TranscriptionFactorIndex(list(log_expression.index), genes.names), contrasts, log_expression
        )
    counts = {
        "genes": len(tested_expression),
        "measured_cell_types": len(cell_types),
        "groups": len(groups.names),
        "groups_with_targets": np.count_nonzero(group_tests["targets"]),
        "targets": len(targets),
        "matching_p": label_test.p,
        "is_matched": label_test.is_significant,
        "following_factors": None if factors is None else factors["follows"].sum(),
    }
    log.info(
        "expression, read as %s: %s targets of %d groups", scale, f"{len(targets):,}", counts["groups_with_targets"]
    )
    return ExpressionResult(
        targets=add_group_names(targets, groups.titles),
        group_tests=add_group_names(group_tests, groups.titles),
        cell_types=tabulate_cell_type_agreement(label_test, cell_types, table.cell_types),
        factors=None if factors is None else add_group_names(factors, groups.titles),
        agreement=tabulate_branch_agreement(branches, groups, is_near, tested_expression) if branches else None,
        counts=counts,
        parameters={"expression_scale": scale},
    )


def _read_expression_table(options: ExpressionSpec, genes: Genes, calls: Matrix) -> ExpressionTable:
    samples, errors = ([], []) if options.samples is None else collect_samples_and_errors(options.samples, ())
    if errors:
        raise errors[0]
    reference = (
        resolve_reference_condition({sample.condition for sample in samples}, options.reference) if samples else ""
    )
    return read_expression(options.expression, genes, calls.cell_types, samples, reference)


def _find_measured_branches(
    options: ExpressionSpec, calls: Matrix, groups: Memberships, cell_types: list[str]
) -> list[BranchGroups]:
    """Return the branches with expression at both ends, or an empty list if no group is a change on any of them."""
    lineage = None if options.tree is None else read_lineage(options.tree, calls.cell_types)
    if lineage is None or len(set(lineage.names) & set(cell_types)) < 2:
        return []
    branches = list(iter_measured_branches(ReducedTree.from_lineage(lineage, calls.cell_types), cell_types))
    return (
        branches
        if any(branch.gained_group in groups.rows or branch.lost_group in groups.rows for branch in branches)
        else []
    )
