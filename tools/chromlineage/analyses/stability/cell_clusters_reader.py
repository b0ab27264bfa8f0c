"""The reader for the cell_clusters.tsv of `tree-cocluster`."""

import re
from collections.abc import Sequence

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.io.parsing.lines import Line, find_column
from chromlineage.io.parsing.table import Source, describe_source, read_lines

_K_COLUMN_PATTERN = re.compile(r"k[1-9][0-9]{0,8}")


def read_cell_clusters(source: Source, cell_types: Sequence[str]) -> dict[int, list[str]]:
    """Return, for each k, the cluster of each of `cell_types`. The table must list exactly these cell types."""
    name = describe_source(source, "cell clusters")
    header, *rows = read_lines(source) or [Line(1, ())]
    name_column = find_column(header, "celltype")
    columns = {int(field[1:]): index for index, field in enumerate(header.fields) if _K_COLUMN_PATTERN.fullmatch(field)}
    if name_column is None or not columns:
        raise InputError("expected the header cell_type, k2, k3, … that tree-cocluster writes", name, header.number)
    rows_by_cell_type = {}
    for row in rows:
        cell_type = row[name_column]
        if cell_type in rows_by_cell_type:
            raise InputError(f"duplicate cell type {cell_type!r}", name, row.number)
        if cell_type not in cell_types:
            raise InputError(f"{cell_type!r} is not a sampled cell type of the tree", name, row.number)
        if not all(row[index] for index in columns.values()):
            raise InputError(f"cell type {cell_type!r} has an empty cluster field", name, row.number)
        rows_by_cell_type[cell_type] = row
    if missing := [cell_type for cell_type in cell_types if cell_type not in rows_by_cell_type]:
        raise InputError(f"has no row for {format_name_list(missing)}", name)
    clusters = {k: [rows_by_cell_type[cell_type][columns[k]] for cell_type in cell_types] for k in sorted(columns)}
    for k, labels in clusters.items():
        if len(set(labels)) != k:
            raise InputError(f"column k{k} must contain {k} distinct clusters, but has {len(set(labels))}", name)
    return clusters
