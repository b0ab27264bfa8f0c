"""Select the results that belong to one study, by the input digests in their summaries."""

from collections import Counter
from collections.abc import Sequence

from chromlineage.analyses.levels.result import LevelsResult
from chromlineage.analyses.result import Result
from chromlineage.analyses.sections import get_tool_report
from chromlineage.core.digests import (
    compute_calls_digest,
    compute_levels_digest,
    compute_loci_digest,
    compute_tree_digest,
)
from chromlineage.core.errors import InputError
from chromlineage.core.lineage import Lineage
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.provenance import STUDY_TOOLS
from chromlineage.io.tables.matrix import read_calls


def filter_results_by_tree(results: Sequence[Result], lineage: Lineage) -> list[Result]:
    """Exclude the results computed from a tree other than `lineage`. Results without a tree digest are retained."""
    expected_digest = compute_tree_digest(lineage)
    mismatched = [
        result
        for result in results
        if get_tool_report(result).requires_same_tree
        and result.made_from.get("tree", expected_digest) != expected_digest
    ]
    return _exclude_results(results, mismatched, "another tree")


def filter_results_by_calls(results: Sequence[Result], calls: Matrix | None) -> list[Result]:
    """Exclude the results computed from calls other than `calls`, which defaults to those that most results used.

    A study has one list of loci, but may have several call matrices on it: original, depth-normalized and rescued.
    """
    consumers = [result for result in results if "calls" in result.made_from]
    digest_counts = Counter((result.made_from["loci"], result.made_from["calls"]) for result in consumers)
    if calls is None and not consumers:
        return list(results)
    study_loci_digest, study_calls_digest = (
        (compute_loci_digest(calls.loci), compute_calls_digest(calls)) if calls else digest_counts.most_common(1)[0][0]
    )
    accepted_digests, mismatched = {study_calls_digest}, []
    for result in results:
        must_read_calls = isinstance(result, LevelsResult) or any(
            consumer.made_from["calls"] not in accepted_digests for consumer in consumers
        )
        if must_read_calls and result.tool not in STUDY_TOOLS and "calls.tsv" in result.sources:
            output_calls = read_calls(result.sources["calls.tsv"])
            linked_digests = {compute_calls_digest(output_calls), result.made_from.get("calls", study_calls_digest)}
            if compute_loci_digest(output_calls.loci) != study_loci_digest:
                mismatched.append(result)
            elif linked_digests & accepted_digests:
                accepted_digests |= linked_digests
    for result in consumers:
        report = get_tool_report(result)
        is_grouping_of_study_loci = (
            report.groupings and not report.is_differential and result.made_from["loci"] == study_loci_digest
        )
        if is_grouping_of_study_loci and result.made_from["calls"] not in accepted_digests:
            # Groups remain valid with any calls on their loci, so a warning suffices.
            log.warning("The groups of %s were computed from other calls on these loci than those shown", result.tool)
            accepted_digests.add(result.made_from["calls"])
    return _exclude_results(
        results,
        [*mismatched, *(consumer for consumer in consumers if consumer.made_from["calls"] not in accepted_digests)],
        "other calls",
    )


def filter_results_by_levels(results: Sequence[Result], calls: Matrix | None) -> list[Result]:
    """Exclude the results computed from levels, without calls, whose levels digest matches no result of `levels`.

    If `results` has no result of `levels`, their loci are compared with those of `calls` instead.
    """
    consumers = [result for result in results if "levels" in result.made_from and "calls" not in result.made_from]
    study_levels = [
        result.levels for result in results if consumers and isinstance(result, LevelsResult) and result.levels
    ]
    input_type = "levels" if study_levels else "loci"
    accepted_digests = set(map(compute_levels_digest, study_levels)) or (calls and {compute_loci_digest(calls.loci)})
    return _exclude_results(
        results,
        [result for result in consumers if accepted_digests and result.made_from[input_type] not in accepted_digests],
        f"other {input_type}",
    )


def _exclude_results(results: Sequence[Result], mismatched: Sequence[Result], mismatch: str) -> list[Result]:
    remaining = [result for result in results if result not in mismatched]
    for result in mismatched:
        if not remaining:
            raise InputError(f"the result of {result.tool} was computed from {mismatch}; pass the inputs that it used")
        log.warning(
            "A result of %s is excluded because it was computed from %s than this study's", result.tool, mismatch
        )
    return remaining
