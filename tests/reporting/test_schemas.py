"""The tables, the docs and the result classes agree with the schemas in the specs."""

import inspect
import json
import re
from dataclasses import fields, replace
from functools import cached_property
from importlib import import_module

import pytest

import chromlineage
from chromlineage.analyses.result import Result
from chromlineage.core.spec.outputs import GROUP_NAME_COLUMN, LOCUS_COLUMNS
from chromlineage.core.spec.tool import get_tool_package, import_tool_spec
from support import ROOT, read_tsv

ANALYSES = [tool for tool in chromlineage.TOOLS if get_tool_package(tool).startswith("analyses.")]
TABLES = [
    pytest.param(tool, output, id=f"{tool}/{output.file}")
    for tool in ANALYSES
    for output in import_tool_spec(tool).outputs
    if output.schema
]
# The descriptions of the tables also quote these values of cells.
QUOTED_VALUES = {"NA", "given", "shuffled", "high", "low", "tree", "kmeans", "hierarchical", "M1", "M2", "K1", "K2"}


def find_documented_columns(page, file):
    """Return the quoted names in the table rows on `file`, and in the first cells of a table "Column of `file`"."""
    name = re.escape(f"`{file}`")
    texts = re.findall(rf"^\| {name} \|(.*\n(?:\| \|.*\n)*)", page, re.MULTILINE)
    for table in re.findall(rf"^\| Column of {name} .*\n((?:\|.*\n)+)", page, re.MULTILINE):
        texts += [row.split("|")[1] for row in table.splitlines()]
    assert texts, f"the page has no table row on {file}"
    return set(re.findall(r"`(\w+)`", " ".join(texts)))


@pytest.mark.parametrize(("tool", "output"), TABLES)
def test_the_docs_name_every_column_and_no_other(tool, output):
    page = (ROOT / "docs" / "tools" / f"{tool.replace('_', '-')}.md").read_text(encoding="utf-8")
    documented = find_documented_columns(page, output.file)
    declared = output.match_columns(list(documented))
    assert documented - declared.keys() - QUOTED_VALUES - set(chromlineage.TOOLS) == set()
    # The columns that are common to many tables are described once, in formats.md and locus-cluster.md.
    for pattern in output.schema.keys() - LOCUS_COLUMNS.keys() - GROUP_NAME_COLUMN.keys():
        assert any(re.fullmatch(pattern.replace("*", ".*"), name) for name in declared), pattern


def test_saved_tables_have_the_declared_columns_and_types(demo_directory):
    checked_count = 0
    for path in demo_directory.glob("*/summary.json"):
        summary = json.loads(path.read_text())
        outputs = {output.file: output for output in import_tool_spec(summary["tool"].replace("-", "_")).outputs}
        for file in (name for name in summary["files"] if name.endswith(".tsv") and "/" not in name):
            if not (output := outputs[file]).schema or output.schema == LOCUS_COLUMNS:
                continue
            table = read_tsv(path.parent / file, dtype=str).rename(columns={"#chrom": "chrom"})
            output.validate_header(list(table))
            for name, spec in output.match_columns(list(table)).items():
                pattern = {str: ".*", int: "-?[0-9]+", float: "[-+.e0-9]+", bool: "true|false"}[spec.dtype]
                assert table[name].dropna().str.fullmatch(pattern).all(), (path.parent.name, file, name)
            checked_count += 1
    assert checked_count > 100


@pytest.mark.parametrize(
    "edit_table",
    [
        lambda table: table.drop(columns="via"),
        lambda table: table.assign(undeclared=1),
        lambda table: table[table.columns[::-1]],
    ],
)
def test_a_result_rejects_a_table_that_differs_from_its_schema(demo, edit_table):
    with pytest.raises(TypeError, match=r"branches\.tsv has the columns .* but its schema declares"):
        replace(demo["branches"], branches=edit_table(demo["branches"].branches))


@pytest.mark.parametrize("tool", [*(tool for tool in ANALYSES if tool != "export_anndata"), "report"])
def test_the_docstring_of_a_result_lists_its_public_fields(tool):
    module = import_module(f"chromlineage.{get_tool_package(tool)}.result")
    result_type = getattr(module, f"{import_tool_spec(tool).__name__.removesuffix('Spec')}Result")
    names = {field.name for field in fields(result_type)} - {field.name for field in fields(Result)}
    names |= {name for name, value in vars(result_type).items() if isinstance(value, cached_property | property)}
    section = inspect.getdoc(result_type).partition("Attributes\n----------\n")[2]
    expected = {name for name in names if not name.startswith("_")} - {"sources"}
    assert set(re.findall(r"^\w+$", section, re.MULTILINE)) == expected
