"""Read the tables that the tools write, by the schemas in their specs."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.names import normalize_name
from chromlineage.core.spec.outputs import Output
from chromlineage.io.parsing.fields import FORMULA_PATTERN, ColumnType
from chromlineage.io.parsing.lines import find_column
from chromlineage.io.parsing.table import Source, TableRows, open_table
from chromlineage.io.writing.text import format_column

_PANDAS_DTYPES = {str: "str", int: "float64", float: "float64", bool: "bool"}  # an int column may have missing values
_COLUMN_TYPES = {str: ColumnType.CATEGORY, int: ColumnType.INTEGER, float: ColumnType.FLOAT64, bool: ColumnType.BOOLEAN}


def load_table(output: Output, source: Path | pd.DataFrame | None) -> pd.DataFrame:
    """Return the declared columns, equal for a table in memory and for its file. Without `source`, there is no row.

    A missing text is "NA". Numbers have the precision of the file, and are int64 if all in their column are whole.
    """
    if isinstance(source, Path):
        table = _parse_file(output, source)
    else:
        table = pd.DataFrame(columns=output.column_names) if source is None else source.reset_index(drop=True)
    defaults = {name: spec.default for name, spec in output.column_specs.items() if spec.added and name not in table}
    if missing := [name for name in output.column_names if name not in table and name not in defaults]:
        raise InputError(f"lacks the column {format_name_list(missing)}, so it is corrupt or was edited", source)
    table = table.assign(**defaults)
    specs = output.match_columns(list(table.columns))
    columns = {name: _convert_column(table[name], spec.dtype, isinstance(source, Path)) for name, spec in specs.items()}
    return pd.DataFrame(columns, copy=False)


def _parse_file(output: Output, path: Path) -> pd.DataFrame:
    try:
        header = [name.removeprefix("#") for name in pd.read_csv(path, sep="\t", nrows=0).columns]
        dtypes = {name: _PANDAS_DTYPES[spec.dtype] for name, spec in output.match_columns(header).items()}
        return pd.read_csv(path, sep="\t", header=0, names=header, dtype=dtypes, keep_default_na=False, na_values="NA")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot be read as the table that its tool wrote: {error}", path) from error


def _convert_column(values: pd.Series, dtype: type, is_from_file: bool) -> pd.Series:
    if dtype is bool:
        return values.astype(bool)
    if dtype is str:
        # The writer puts an apostrophe before a formula, and replaces a separator by a space.
        pattern, replacement = (f"^'({FORMULA_PATTERN})", r"\1") if is_from_file else (r"[\t\r\n]", " ")
        return values.astype("str").fillna("NA").str.replace(pattern, replacement, regex=True)
    if values.dtype.kind == "f" and not is_from_file:
        # Decimal rounding has no exact equivalent in binary arithmetic, so it takes the writer's digits.
        values = pd.to_numeric(format_column(values).to_pandas(), errors="coerce")
    numbers = values.astype(float)
    return numbers.astype(int) if (numbers % 1 == 0).all() else numbers


def read_input_columns(
    output: Output, source: Source, names: Sequence[str], error_template: str
) -> tuple[TableRows, dict[str, int]]:
    """Read the columns `names` of a table that a user passes on to another tool, perhaps after editing it.

    Return the rows, and the index of each column that the table has. If it lacks one that is neither optional nor
    added, raise an `InputError` from `error_template`, in which `{}` stands for their names.
    """
    table, specs = open_table(source), output.column_specs
    matches = {name: find_column(header, normalize_name(name)) for header in table.head[:1] for name in names}
    indices = {name: index for name, index in matches.items() if index is not None}
    if missing := [name for name in names if name not in indices and not (specs[name].optional or specs[name].added)]:
        raise InputError(error_template.format(format_name_list(missing)), table.source, 1)
    # Locus ids are unique, so dictionary encoding would not help.
    column_types = {
        index: ColumnType.TEXT if name == "id" else _COLUMN_TYPES[specs[name].dtype] for name, index in indices.items()
    }
    return table.read_columns(
        column_types, header_line=table.head[0].number, column_count=len(table.head[0].fields)
    ), indices
