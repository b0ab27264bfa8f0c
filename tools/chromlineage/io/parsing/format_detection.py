"""Detect which of an input role's formats a table has."""

import re
from collections.abc import Sequence
from dataclasses import replace

from chromlineage.core.errors import InputError
from chromlineage.io.parsing.column_aliases import (
    COLUMN_ALIASES,
    HOMER_ID,
    PLACEHOLDER_NAME,
    is_alias_of,
    is_valid_field,
)
from chromlineage.io.parsing.file_types import find_declared_format, log_format, make_ambiguous_format_error
from chromlineage.io.parsing.header import COORDINATE_ROLES, find_coordinate_columns, split_header
from chromlineage.io.parsing.layout import Format, Layout, parse_integer_or_nan
from chromlineage.io.parsing.lines import Line
from chromlineage.io.parsing.table import FrameTable, InputTable

# Column roles that specialize a base role with a stricter field pattern.
_BASE_ROLES = {
    "seqname": "chrom",
    "key": "id",
    "label": "id",
    "decimal": "score",
    "sign": "strand",
    "direction": "strand",
}

TABLE_FORMAT = Format("table")
BED_FORMAT = Format("BED", "chrom start end")
REGION_FORMATS = (Format("regions", "region"), Format("regions", "label region"))
ID_TABLE_FORMAT = Format("table by id", "label", header_pattern=r"\w", is_ambiguous=True)
# Formats whose header identifies a program that writes 1-based coordinates.
ONE_BASED_FORMATS = (
    Format(
        "MACS xls",
        header_pattern=r" abssummit| pileup \w+ foldenrichment",
        base=1,
        value_columns="qvalue formula2 pvalue formula signal",
    ),
    Format("MACS 1 xls", "chrom start end length offset", header_pattern=" summit tags ", base=1),
    Format("featureCounts or SAF", header_pattern=r"^geneid \w+ start end strand", base=1),
    Format(
        "HOMER", header_pattern=rf"^(peakid\w*|{HOMER_ID}) \w+ start end strand| findpeaksscore| parentfiles", base=1
    ),
    Format("GRanges", header_pattern=r"\bseqnames\b", base=1),
    Format("BioMart", header_pattern=r"chromosomescaffoldname|chromosomename.*startposition|startbp\b", base=1),
)


def detect_layout(table: InputTable, formats: Sequence[Format], expected: str) -> Layout:
    """Return the layout in the declared format, else in the first matching one. Error messages quote `expected`."""
    layout = _select_layout(table, formats, expected)
    if layout.base or not isinstance(table, FrameTable):  # do not log the data frames that steps pass to each other
        log_format(table.source, layout.format.name + " (1-based)" * layout.base)
    return layout


def require_layout(table: InputTable) -> Layout:
    """Return the layout of any table with coordinates, for a reader that does its own format detection."""
    return _select_layout(
        table,
        (*ONE_BASED_FORMATS, TABLE_FORMAT, BED_FORMAT, *REGION_FORMATS),
        "the columns chrom, start and end",
        allow_declared_format=False,
    )


def _select_layout(
    table: InputTable, formats: Sequence[Format], expected: str, *, allow_declared_format: bool = True
) -> Layout:
    """Exclude formats by the sampled rows. If the remaining ones differ in coordinate columns, test the whole file."""
    header, rows = split_header(table.head)
    if not rows:
        raise InputError(f"has no data rows; expected {expected}", table.source)
    format_names = [candidate.name for candidate in formats if not candidate.is_rejected]
    if declared_format := allow_declared_format and find_declared_format(
        table.leading_comments, format_names, table.source
    ):
        formats = [
            replace(candidate, header_pattern="", predicate=None, is_ambiguous=False)
            for candidate in formats
            if candidate.name == declared_format
        ]
    layout_by_key: dict[object, Layout] = {}
    for layout in filter(None, (_try_build_layout(table, candidate, header, rows) for candidate in formats)):
        key = (layout.coordinates, layout.format.is_ambiguous and layout.format.name)
        if key not in layout_by_key and _is_valid_for_sampled_rows(layout):
            base = None if declared_format else layout.infer_base_from_lengths()
            layout_by_key[key] = replace(
                layout, base=layout.base if base is None else base, is_declared=bool(declared_format)
            )
    layouts = list(layout_by_key.values())
    if not layouts:
        cause = f"does not match the declared format {declared_format!r}" if declared_format else f"expected {expected}"
        raise InputError(cause, table.source, rows[0].number)
    valid_layouts = (
        [candidate for candidate in layouts if _is_valid_for_all_rows(candidate)] if len(layouts) > 1 else []
    )
    selected = (valid_layouts or layouts)[0]
    # A strand column at the expected index resolves the ambiguity.
    if (
        len(valid_layouts) > 1
        and any(candidate.format.is_ambiguous for candidate in valid_layouts)
        and "sign" not in selected.column_roles
    ):
        raise make_ambiguous_format_error((candidate.format.name for candidate in valid_layouts), table.source)
    if selected.format.is_rejected:
        raise InputError(f"is {selected.format.name}; expected {expected}", table.source)
    return selected


def _try_build_layout(table: InputTable, table_format: Format, header: Line | None, rows: list[Line]) -> Layout | None:
    header_keys, roles = header.keys if header else (), table_format.column_roles.removesuffix(" $").split()
    named_columns = find_coordinate_columns(header_keys)
    if table_format.header_pattern and not re.search(table_format.header_pattern, " ".join(header_keys).strip()):
        return None
    if header_keys and roles[:1] == ["chrom"] and is_alias_of(header_keys[0], "rownames"):
        roles.insert(0, "rownames")
    keys = [_BASE_ROLES.get(role, role) for role in roles]
    coordinates = find_coordinate_columns(tuple(keys)) or tuple(
        index for index, key in enumerate(keys) if key == "region"
    )
    if "position" in keys:
        coordinates = (keys.index("chrom"), *[keys.index("position")] * 2)
    if (not named_columns and not roles) or (named_columns and roles and coordinates != named_columns):
        return None
    if not all(
        _is_header_compatible(header_key, key, rows[0][0], keys)
        for header_key, key in zip(header_keys, keys, strict=False)
    ):
        return None
    column_count = len(header_keys) or max(len(row.fields) for row in rows)
    if column_count < len(roles) or (table_format.column_roles.endswith("$") and column_count > len(roles)):
        return None
    all_keys = (*keys, *header_keys[len(keys) :])
    return Layout(
        table,
        table_format,
        header,
        rows,
        all_keys,
        named_columns or coordinates,
        column_count,
        table_format.base,
        tuple(roles),
    )


def _is_valid_for_sampled_rows(layout: Layout) -> bool:
    """Test the columns in reverse order, since the last ones most often exclude a format."""
    are_fields_valid = all(
        layout.has_valid_fields(column, role) for column, role in reversed(list(enumerate(layout.column_roles)))
    )
    return are_fields_valid and (layout.format.predicate is None or layout.format.predicate(layout))


def _is_header_compatible(header_key: str, role: str, first_field: str, roles: list[str]) -> bool:
    """Return whether a column named `header_key` can have `role`. BED coordinates may be named in any language."""
    if PLACEHOLDER_NAME.fullmatch(header_key) or is_alias_of(header_key, role):
        return True
    if role in COORDINATE_ROLES:
        return (
            roles[0] == "chrom"
            and not is_alias_of(header_key, *COLUMN_ALIASES, "pos(ition)?")
            and not is_valid_field(first_field, "region")
        )
    return (role == "region" or (role == roles[0] and role in ("id", "value"))) and not is_alias_of(
        header_key, *COORDINATE_ROLES
    )


def _is_valid_for_all_rows(layout: Layout) -> bool:
    """Return whether every row has valid coordinates, and any id column before them is unique."""
    if len(layout.coordinates) == 3:
        _, start_column, end_column = layout.coordinates
        if any(parse_integer_or_nan(row[start_column]) > parse_integer_or_nan(row[end_column]) for row in layout.rows):
            return False
    try:
        if layout.coordinates and max(intervals.end.max() for intervals, _ in layout.iter_interval_blocks({})) < 2:
            return False
        return (
            "sign" in layout.column_roles
            or layout.column_roles[:1] not in (("key",), ("label",))
            or layout.is_unique_column(0)
        )
    except InputError:
        return False
