"""The output files of a tool, and the schemas of its tables."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from fnmatch import fnmatchcase
from itertools import takewhile
from typing import Literal


@dataclass(frozen=True)
class ColumnSpec:
    """A column of `dtype` str, int, float or bool. In a schema, a bare type denotes a required column.

    An `optional` column is written only for some inputs. An `added` column is always written, but is absent in the
    results of older releases; loading those fills it with `default`.
    """

    dtype: type
    optional: bool = False
    added: bool = False
    default: str | float | None = None


LOCUS_COLUMNS = {"chrom": str, "start": int, "end": int, "id": str}
GROUP_NAME_COLUMN = {"group_name": ColumnSpec(str, optional=True)}  # present if the groups have display names


@dataclass(frozen=True, eq=False)
class Output:
    """A file of the output directory. An `optional` file is written only for some inputs.

    `schema` lists a table's columns in order, and a glob such as `k*` matches several. `content` names the type that
    the file is loaded as; for a matrix, `schema` has only the leading columns. `attribute` is the result's field with
    the content, if that is not the file's stem. It starts with `_` if the public field has a different type.
    """

    file: str
    label: str
    schema: Mapping[str, type | ColumnSpec] = field(default_factory=dict)
    _: KW_ONLY
    optional: bool = False
    content: Literal["table", "calls", "signal", "states", "levels", "grouping", "memberships"] = "table"
    attribute: str = ""

    @property
    def field_name(self) -> str:
        return self.attribute or self.file.partition(".")[0]

    @property
    def column_specs(self) -> dict[str, ColumnSpec]:
        return {name: spec if isinstance(spec, ColumnSpec) else ColumnSpec(spec) for name, spec in self.schema.items()}

    @property
    def column_names(self) -> list[str]:
        """The columns that are always written."""
        return [name for name, spec in self.column_specs.items() if not spec.optional]

    @property
    def galaxy_column_names(self) -> str:
        """The columns before the first optional one, comma-separated, as Galaxy's metadata names them."""
        return ",".join(takewhile(self.column_names.__contains__, self.schema))

    def match_columns(self, header: list[str]) -> dict[str, ColumnSpec]:
        """Return the declared columns among `header`, in the order of the schema."""
        return {name: spec for key, spec in self.column_specs.items() for name in header if fnmatchcase(name, key)}

    def validate_header(self, header: list[str]) -> None:
        """Raise `TypeError` unless `header` consists of the declared columns, in the order of the schema."""
        if list(self.match_columns(header)) != header or not set(self.column_names) <= set(header):
            raise TypeError(f"{self.file} has the columns {header}, but its schema declares {list(self.schema)}")
