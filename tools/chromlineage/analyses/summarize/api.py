"""The `summarize` tool."""

import numpy as np
import pandas as pd

from chromlineage.analyses.summarize.group_names import add_group_names
from chromlineage.analyses.summarize.group_summary import (
    compute_mean_signal,
    compute_state_fractions,
    count_states,
    find_modal_states,
)
from chromlineage.analyses.summarize.result import SummarizeResult
from chromlineage.analyses.summarize.spec import SummarizeSpec
from chromlineage.analyses.tool import tool
from chromlineage.core.arrays import Array
from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.limits import MAX_SETS
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Groups, Memberships
from chromlineage.core.names import make_file_stems, sort_naturally
from chromlineage.io.intervals.loci import match_rows
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.tables.groups import read_memberships
from chromlineage.io.tables.matrix import read_calls, read_signal, read_states


@tool(SummarizeSpec)
def summarize(options: SummarizeSpec) -> SummarizeResult:
    """Summarize any grouping: locus clusters, index sets, meta sets, the changes on branches or a custom one.

    For each group and cell type, `calls` give the fraction of open loci, `signal` the mean, and `states` the
    fraction of each state and the most frequent one. Saving also writes a BED file per group.
    """
    grouping = read_memberships(options.groups)
    if len(grouping.names) > MAX_SETS:
        raise InputError(
            f"has {len(grouping.names):,} groups; the limit is {MAX_SETS:,}", describe_source(options.groups, "groups")
        )
    if not grouping.names:
        log.warning("no locus has a group, so there is nothing to summarize")
    statistic_tables, state_fractions = [], None
    if options.calls is not None:
        calls = read_calls(options.calls, options.cell_types)
        open_fractions = _align_groups(calls, grouping, describe_source(options.calls, "calls")).compute_means(
            calls.values
        )
        statistic_tables.append(_to_long_table(grouping, calls, open_share=open_fractions))
    if options.signal is not None:
        signal = read_signal(options.signal, options.cell_types)
        means = compute_mean_signal(
            _align_groups(signal, grouping, describe_source(options.signal, "signal")), signal.values
        )
        statistic_tables.append(_to_long_table(grouping, signal, mean_signal=means.astype(np.float32)))
    if options.states is not None:
        states = read_states(options.states, options.cell_types)
        states = states.select_cell_types(sort_naturally(states.cell_types))
        modal_states, state_fractions = _tabulate_states(
            _align_groups(states, grouping, describe_source(options.states, "states")), states
        )
        statistic_tables.append(modal_states)
    sizes = pd.DataFrame({"group": pd.Index(grouping.names, dtype="str"), "size": grouping.sizes()})
    if grouping.loci.has_coordinates:
        file_stems = make_file_stems(grouping.names)
        sizes["file"] = [f"beds/{file_stems[name]}.bed" for name in grouping.names]
    return SummarizeResult(
        counts={"groups": len(grouping.names), "grouped_loci": grouping.sizes().sum()},
        groups=grouping,
        sizes=add_group_names(sizes, grouping.titles),
        profiles=add_group_names(_join_statistics(grouping, statistic_tables), grouping.titles)
        if statistic_tables
        else None,
        state_shares=state_fractions,
    )


def _align_groups(matrix: Matrix, groups: Groups, source: str) -> Memberships:
    """Reindex `groups` to the rows of `matrix`, which may have additional loci and may lack ungrouped ones."""
    if not groups.names:
        return Memberships(matrix.loci, {})
    rows, members = match_rows(matrix.loci, groups.loci, source), groups.members()
    if (rows < 0).any() and (
        missing_rows := {row for group_rows in members.values() for row in group_rows[rows[group_rows] < 0]}
    ):
        message = (
            f"lacks {len(missing_rows):,} of the groups' loci, such as {groups.loci.format_region(min(missing_rows))}"
        )
        raise InputError(message, source)
    return Memberships(matrix.loci, {name: np.sort(rows[group_rows]) for name, group_rows in members.items()})


def _to_long_table(groups: Groups, matrix: Matrix, **columns: Array) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([groups.names, matrix.cell_types], names=["group", "cell_type"])
    return pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index=index)


def _tabulate_states(groups: Groups, states: Matrix) -> tuple[pd.DataFrame, pd.DataFrame]:
    counts = count_states(groups, states)
    fractions = compute_state_fractions(counts)
    labels = np.array([*states.labels, None])
    modal_fractions = np.where(counts.any(axis=2), fractions.max(axis=2), np.nan)
    modal_states = _to_long_table(groups, states, state=labels[find_modal_states(counts)], state_share=modal_fractions)
    group, cell_type, state = nonzero_indices = np.nonzero(counts)
    columns = {
        "group": np.array(groups.names, dtype=object)[group],
        "cell_type": np.array(states.cell_types, dtype=object)[cell_type],
        "state": labels[state],
        "loci": counts[nonzero_indices],
        "share": fractions[nonzero_indices],
    }
    return modal_states, pd.DataFrame(columns)


def _join_statistics(groups: Groups, statistic_tables: list[pd.DataFrame]) -> pd.DataFrame:
    """Outer-join the tables on group and cell type. A cell type that one table lacks has NA in its columns."""
    cell_type_sets = [set(table.index.unique("cell_type")) for table in statistic_tables]
    cell_types = sort_naturally(set().union(*cell_type_sets))
    if incomplete_cell_types := [name for name in cell_types if not all(name in names for names in cell_type_sets)]:
        log.warning(
            "not every input matrix has a column for %s, so those statistics are NA",
            format_name_list(incomplete_cell_types),
        )
    index = pd.MultiIndex.from_product([groups.names, cell_types], names=["group", "cell_type"])
    sizes = pd.DataFrame({"size": np.repeat(groups.sizes(), len(cell_types))}, index=index)
    return pd.concat([sizes, *(table.reindex(index) for table in statistic_tables)], axis=1).reset_index()
