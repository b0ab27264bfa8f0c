"""Combine the results and inputs of `report` into a `ReportStudy`."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.infer_tree.result import InferTreeResult
from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.locus_cluster.result import LocusClusterResult
from chromlineage.analyses.qda_rescue.result import QdaRescueResult
from chromlineage.analyses.result import Result
from chromlineage.analyses.sections import GroupingSpec, GroupSet, ReportStudy, get_group_sizes, get_tool_report
from chromlineage.analyses.sections.group_sets import format_group_labels
from chromlineage.analyses.sections.study import sort_group_names
from chromlineage.core.digests import compute_calls_digest
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.grouping import Grouping
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.membership_table import MembershipTable
from chromlineage.core.names import sort_naturally
from chromlineage.io.intervals.loci import read_loci
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.groups import GroupsSource, read_memberships
from chromlineage.io.tables.matrix import MatrixSource, align_matrix, read_calls, read_signal, read_states
from chromlineage.io.trees.lineage import LineageSource, read_lineage
from chromlineage.reporting.provenance import filter_results_by_calls, filter_results_by_levels, filter_results_by_tree

_USER_GROUPS = GroupingSpec(20, "", "groups", "group", "Your groups")


def load_study(
    results: Iterable[Result],
    calls: MatrixSource | None,
    groups: GroupsSource | None,
    tree: LineageSource | None,
    signal: MatrixSource | None,
    states: MatrixSource | None,
    colors: Mapping[str, str],
    cell_types: Sequence[str] | None,
) -> ReportStudy:
    """Read and align the inputs. An input that is None is taken from `results`, if one of them contains it."""
    study_results = _sort_unique_results(results)

    def resolve_input(explicit_source: Any, file_name: str, *tools: str) -> Any:
        saved_sources = (
            result.sources.get(file_name) for tool in tools for result in study_results if result.tool == tool
        )
        return (
            explicit_source
            if explicit_source is not None
            else next((source for source in saved_sources if source is not None), None)
        )

    calls = resolve_input(calls, "calls.tsv", "run", "demo", "levels")
    tree = resolve_input(tree, "lineage.tsv", "run", "demo")
    if tree is None:
        inferred_edges = (result.edges for result in study_results if isinstance(result, InferTreeResult))
        tree = next((edges[["parent", "child"]] for edges in inferred_edges if not edges.empty), None)
    call_matrix = None if calls is None else read_calls(calls, cell_types)
    study_results = filter_results_by_levels(filter_results_by_calls(study_results, call_matrix), call_matrix)
    normalized_signal = resolve_input(None, "signal.tsv", "levels")
    signal = resolve_input(normalized_signal if signal is None else signal, "signal.tsv", "quantify")
    states = resolve_input(states, "states.tsv", "quantify")
    signal_matrix = (
        None
        if signal is None
        else _align_to_reference(read_signal(signal, cell_types), call_matrix, describe_source(signal, "signal"))
    )
    state_matrix = (
        None
        if states is None
        else _align_to_reference(
            read_states(states, cell_types), call_matrix or signal_matrix, describe_source(states, "states")
        )
    )
    reference_matrix = call_matrix or signal_matrix or state_matrix
    lineage = None if tree is None else read_lineage(tree, reference_matrix.cell_types if reference_matrix else None)
    study_results = filter_results_by_tree(study_results, lineage) if lineage else study_results
    loci, is_normalized = (
        reference_matrix.loci if reference_matrix else _find_result_loci(study_results),
        normalized_signal is not None and signal is normalized_signal,
    )
    study = ReportStudy(
        study_results,
        loci,
        call_matrix,
        signal_matrix,
        state_matrix,
        lineage,
        colors,
        is_signal_normalized=is_normalized,
    )
    # User-supplied groups are read last, so that they are skipped if a result contains the same groups.
    group_sets = [group_set for _, group_set in sorted(_iter_group_sets(study, groups), key=lambda pair: pair[0])]
    return _partition_unmatched_results(
        replace(study, loci=group_sets[0].grouping.loci if group_sets else loci, group_sets=group_sets)
    )


def _sort_unique_results(results: Iterable[Result]) -> list[Result]:
    """Deduplicate `results` and sort them in pipeline order, independently of their order and directory names."""
    results_by_key: dict[tuple[int, str, str], Result] = {}
    for result in results:
        if result.tool != "report":
            summary = json.dumps({**result.summary(), "files": None}, sort_keys=True)
            # Two enrichments may have equal summaries.
            tables = [result.annotation, result.regions, result.motifs] if isinstance(result, EnrichmentResult) else []
            first_rows = "".join(table.head(50).to_csv() for table in tables if table is not None)
            results_by_key.setdefault((get_tool_report(result).position, summary, first_rows), result)
    return [results_by_key[key] for key in sorted(results_by_key)]


def _align_to_reference(matrix: Matrix, reference: Matrix | None, source: str) -> Matrix:
    """Align `matrix` to the loci of `reference`. It may lack some of the cell types of `reference`."""
    if reference is None:
        return matrix
    common_cell_types = tuple(name for name in matrix.cell_types if name in reference.cell_types)
    if not common_cell_types:
        raise InputError(f"has none of the cell types {format_name_list(reference.cell_types)}", source)
    return align_matrix(
        matrix,
        Matrix(
            reference.loci, common_cell_types, np.broadcast_to(False, (len(reference.loci), len(common_cell_types)))
        ),
        source,
    )


def _find_result_loci(results: Sequence[Result]) -> Loci | None:
    """Return the loci of a table that lists all of them. `check` is skipped, since it has one only in memory."""
    sources = (
        result.sources.get(name)
        for name in ("groups.tsv", "calls.tsv", "nearest_genes.tsv")
        for result in results
        if result.tool != "check"
    )
    source = next((source for source in sources if source is not None), None)
    return None if source is None else source.loci if isinstance(source, Grouping | Matrix) else read_loci(source)


def _iter_group_sets(study: ReportStudy, user_groups: GroupsSource | None) -> Iterator[tuple[int, GroupSet]]:
    """Yield each grouping with its position."""
    sources: list[tuple[GroupingSpec, Any, Result | None]] = [
        (spec, result.sources.get(spec.file), result)
        for result in study.results
        for spec in get_tool_report(result).groupings
    ]
    normalized_calls = next((result.calls for result in study.get_results(LevelsResult) if result.calls), None)
    normalized_calls = normalized_calls and _align_to_reference(normalized_calls, study.calls, "the calls of levels")
    loci, run_counts, digests = study.loci, Counter[str](), set()
    for spec, content, result in [
        *sorted(sources, key=lambda item: item[0].position),
        (_USER_GROUPS, user_groups, None),
    ]:
        source, key, title = (
            content.to_memberships() if isinstance(content, MembershipTable) else content,
            spec.key,
            spec.title,
        )
        if source is None or not (grouping := read_memberships(source, loci)).names:
            continue
        loci, sorted_names = grouping.loci, sort_group_names(study.lineage, grouping.names)
        grouping = replace(grouping, rows={name: grouping.rows[name] for name in sorted_names})
        run_counts[key] += 1
        if run_counts[key] > 1:
            key, title = f"{key}_{run_counts[key]}", f"{title}, run {run_counts[key]}"
        # Rescue may empty a set; the remaining sets must keep their numbers.
        names_before_rescue = sort_naturally(result.sets["group"]) if isinstance(result, QdaRescueResult) else ()
        labels = dict(zip(names_before_rescue, format_group_labels(names_before_rescue), strict=True))
        matrices = _select_display_calls(result, study.calls, normalized_calls), study.signal, study.states
        group_set = GroupSet(key, spec.noun, title, grouping, result, *matrices, study.lineage, labels)
        if result is not None or group_set.digest not in digests:
            digests.add(group_set.digest)
            yield spec.position, group_set


def _select_display_calls(
    result: Result | None, calls: Matrix | None, normalized_calls: Matrix | None
) -> Matrix | None:
    """Return the calls from which the groups were computed, or depth-normalized calls for differential groups."""
    if (
        result is None
        or normalized_calls is None
        or (calls and compute_calls_digest(calls) == compute_calls_digest(normalized_calls))
    ):
        return calls
    used_normalized_calls = result.made_from.get("calls") == compute_calls_digest(normalized_calls) or (
        isinstance(result, LocusClusterResult) and result.uses_comparable_calls
    )
    return normalized_calls if used_normalized_calls or get_tool_report(result).is_differential else calls


def _partition_unmatched_results(study: ReportStudy) -> ReportStudy:
    """Move results on groups that are not in the report to `unmatched_results`, so that they are not misattributed."""
    if all(
        group_set.source_result and get_tool_report(group_set.source_result).is_differential
        for group_set in study.group_sets
    ):
        return study
    downstream_results = [
        result for result in study.results if not get_tool_report(result).groupings and get_group_sizes(result)
    ]
    unmatched = [result for result in downstream_results if study.find_input_group_set(result) is None]
    for result in unmatched:
        log.warning(
            "A result of %s was computed from other groups of loci than those in this report; it is shown separately, "
            "under “Results on other groups”",
            result.tool,
        )
    return replace(
        study, results=[result for result in study.results if result not in unmatched], unmatched_results=unmatched
    )
