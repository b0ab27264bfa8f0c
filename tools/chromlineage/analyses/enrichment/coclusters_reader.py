"""Read the accessibility.tsv of `tree-cocluster` as an input."""

from collections.abc import Sequence

import numpy as np

from chromlineage.analyses.tree_cocluster.spec import ACCESSIBILITY
from chromlineage.core.arrays import BoolArray, IntArray
from chromlineage.core.digests import compute_per_group_digests
from chromlineage.core.errors import InputError
from chromlineage.core.memberships import Groups
from chromlineage.io.parsing.fields import decode_label_column
from chromlineage.io.parsing.table import Source, TableRows
from chromlineage.io.tables.tool_outputs import read_input_columns


def read_coclusters(source: Source, groups: Groups, cell_types: Sequence[str]) -> tuple[BoolArray, BoolArray]:
    """Return two masks of groups × cell types: whether the table lists the pair, and whether it is open."""
    error_message = "expected the columns group, cell_type and open, as in accessibility.tsv"
    rows, columns = read_input_columns(
        ACCESSIBILITY, source, ("group", "cell_type", "open", "group_digest"), error_message
    )
    if not len(rows):
        raise InputError("has no data rows", rows.source)
    axis_indices = []
    for column, valid_names, input_name in zip(
        columns.values(), (groups.names, cell_types), ("groups", "calls"), strict=False
    ):
        names, codes = decode_label_column(rows[column])
        index_by_name = {name: code for code, name in enumerate(valid_names)}
        axis_indices.append(np.array([index_by_name.get(name, -1) for name in names])[codes])
        if len(invalid_rows := np.flatnonzero(axis_indices[-1] < 0)):
            raise rows.make_error(int(invalid_rows[0]), f"{names[codes[invalid_rows[0]]]!r} is not in the {input_name}")
    if "group_digest" in columns:
        _validate_group_digests(rows, columns["group_digest"], groups, axis_indices[0])
    is_listed, is_open = np.zeros((2, len(groups.names), len(cell_types)), dtype=bool)
    is_listed[*axis_indices] = True
    is_open[*axis_indices] = rows[columns["open"]].to_numpy()
    if is_listed.sum() < len(rows):
        raise InputError(
            "has duplicate rows for a group and cell type; --coclusters expects accessibility.tsv", rows.source
        )
    return is_listed, is_open


def _validate_group_digests(rows: TableRows, column: int, groups: Groups, group_indices: IntArray) -> None:
    recorded_digests, codes = decode_label_column(rows[column])
    digests = compute_per_group_digests(groups)
    expected_digests = np.array([digests.get(name, "") for name in groups.names])[group_indices]
    if len(mismatched_rows := np.flatnonzero(np.array(recorded_digests)[codes] != expected_digests)):
        name = groups.names[group_indices[mismatched_rows[0]]]
        message = f"group {name!r} has different loci than in --groups; give the co-clusters computed from these groups"
        raise rows.make_error(int(mismatched_rows[0]), message)
