"""Results from memory and from saved directories load as the same typed objects."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage.analyses.branches.result import BranchesResult
from chromlineage.analyses.result import SummaryField
from chromlineage.analyses.sections import get_tool_report
from chromlineage.core.errors import InputError
from chromlineage.core.spec.outputs import ColumnSpec, Output
from chromlineage.core.spec.tool import import_tool_spec
from chromlineage.io.tables.tool_outputs import load_table
from chromlineage.io.writing.output import save_file
from chromlineage.reporting.result_loading import load_results
from support import TEST_DATA

TABLE = Output(
    "table.tsv",
    "A table",
    {
        "name": str,
        "count": int,
        "p": float,
        "flag": bool,
        "note": ColumnSpec(str, optional=True),
        "kind": ColumnSpec(str, added=True, default="shared"),
    },
)


def list_outputs(result):
    outputs = import_tool_spec(result.tool.replace("-", "_")).outputs
    return [output for output in outputs if output.schema or output.content != "table"]


def list_imported_modules(script):
    command = [sys.executable, "-c", f"import sys, importlib, chromlineage\n{script}\nprint(*sys.modules)"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())


@pytest.mark.parametrize("float_dtype", [np.float32, np.float64])
def test_a_table_loads_the_same_from_memory_and_from_its_file(tmp_path, float_dtype):
    names = ["001", "NA", "true", "", None, "=1+1", "'=1", "'a", '"b"', "#c", "d\te"]
    table = pd.DataFrame(
        {
            "name": pd.Categorical(names),
            "count": pd.array([None, *range(10)], "Int64"),
            "p": np.array([np.nan, np.inf, -0.0, 1e-30, *(1 / np.arange(3, 10))], float_dtype),
            "flag": np.arange(11) > 4,
        },
        index=range(20, 9, -1),
    )
    save_file(tmp_path / TABLE.file, table)
    loaded = load_table(TABLE, tmp_path / TABLE.file)
    pd.testing.assert_frame_equal(load_table(TABLE, table), loaded, check_exact=True)
    assert list(loaded["name"]) == [*names[:4], "NA", *names[5:-1], "d e"]
    assert set(loaded["kind"]) == {"shared"} and "note" not in loaded


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name\tcount\tflag\na\t1\ttrue\n", "lacks the column 'p'"),
        ("name\tcount\tp\tflag\na\tmany\t0.5\ttrue\n", "cannot be read"),
        ("name\tcount\tp\tflag\na\t1\t0.5\tperhaps\n", "cannot be read"),
        ("", "cannot be read"),
    ],
)
def test_a_malformed_table_raises_an_input_error(tmp_path, text, message):
    (tmp_path / TABLE.file).write_text(text)
    with pytest.raises(InputError, match=rf"table\.tsv: {message}"):
        load_table(TABLE, tmp_path / TABLE.file)


def test_each_step_has_equal_tables_and_an_equal_page_from_memory_and_from_files(demo, demo_directory):
    for directory, result in demo.steps.items():
        if directory != "report":
            (from_memory,), (from_files,) = load_results(result), load_results(demo_directory / directory)
            assert isinstance(from_files, type(result)) and from_files.summary() == result.summary()
            for output in list_outputs(result):
                name = output.field_name.removeprefix("_")
                if isinstance(table := getattr(from_files, name), pd.DataFrame):
                    pd.testing.assert_frame_equal(getattr(from_memory, name), table, check_exact=True)
            calls = demo.calls if result.tool == "compare" else None  # its files list only the loci that differ
            pages = [chromlineage.report(source, calls).html for source in (result, demo_directory / directory)]
            assert pages[0] == pages[1], directory


def test_check_gives_an_equal_page_from_memory_and_from_files(tmp_path):
    result = chromlineage.check(calls=TEST_DATA / "calls.tsv")
    result.save(tmp_path)
    assert chromlineage.report(result).html == chromlineage.report(tmp_path).html


@pytest.mark.parametrize("release", ["current", "cb34641", "434a801"])
def test_every_declared_field_loads(demo_directory, directories_by_commit, release):
    results = load_results(directories_by_commit.get(release, demo_directory))
    assert len(results) > 15
    for result in (result for result in results if result.tool not in ("run", "demo")):
        for output in list_outputs(result):
            if output.file in result.sources:
                assert getattr(result, output.field_name.removeprefix("_")) is not None
        for base in type(result).__mro__:
            for name, field in vars(base).items():
                if isinstance(field, SummaryField):
                    assert getattr(result, name) == result.summary()[field.section].get(field.key, field.default)
        declared_files = {output.file for output in list_outputs(result)}
        assert {grouping.file for grouping in get_tool_report(result).groupings} <= declared_files


def test_fields_missing_from_an_older_release_have_their_declared_defaults(directories_by_commit):
    (result,) = load_results(directories_by_commit["cb34641"] / "branches")
    assert isinstance(result, BranchesResult)
    assert result.input_type is None and result.changes["log2_fold_change"].isna().all()


def test_tables_load_lazily_and_missing_fields_raise_errors(demo_directory, tmp_path):
    directory = shutil.copytree(demo_directory / "branches", tmp_path / "branches")
    (directory / "changes.tsv").write_text("chrom\n")
    summary = json.loads((directory / "summary.json").read_text())
    del summary["counts"]["tree_p"]
    (directory / "summary.json").write_text(json.dumps(summary))
    (result,) = load_results(directory)
    assert result.branches is result.branches and len(result.branches)
    with pytest.raises(InputError, match="lacks the column 'start'"):
        _ = result.changes
    with pytest.raises(InputError, match=r"the summary of branches lacks counts\.tree_p"):
        _ = result.tree_p
    with pytest.raises(AttributeError, match="cell_type"):
        _ = result.cell_type


def test_a_result_of_an_unknown_tool_adds_only_its_warnings_and_parameters(tmp_path):
    summary = {"format_version": 1, "tool": "os.path", "files": [], "warnings": ["a warning"], "version": "9.0"}
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    report = chromlineage.report(tmp_path)
    assert (report.findings, report.counts["sections"]) == (["A warning."], ["methods"])


def test_the_report_on_a_saved_run_imports_neither_the_runner_nor_the_libraries_of_other_tools(demo_directory):
    modules = list_imported_modules(
        f"chromlineage.report({str(demo_directory)!r})\n"
        "for tool in 'pseudobulk', 'infer_tree':\n"
        "    importlib.import_module(f'chromlineage.analyses.{tool}.report')\n"
        "importlib.import_module('chromlineage.analyses.export_anndata.result')"
    )
    assert "chromlineage.analyses.locus_cluster.report" in modules
    assert not modules & {"chromlineage.pipeline.run", "chromlineage.pipeline.demo"}
    assert not modules & {"sklearn", "networkit", "community", "h5py", "hdf5plugin", "anndata", "pysam"}


def test_no_analysis_imports_a_report_module():
    modules = list_imported_modules(
        "for tool in set(chromlineage.TOOLS) - {'run', 'demo', 'report'}:\n    getattr(chromlineage, tool)"
    )
    assert "chromlineage.analyses.branches.result" in modules
    assert not [
        name for name in modules if name.startswith("chromlineage.") and name.endswith((".report", ".sections"))
    ]


@pytest.mark.parametrize("step", ["compare", "expression", "expression-branches"])
def test_an_absent_table_only_drops_figures(demo_directory, tmp_path, step):
    all_figures = chromlineage.report(demo_directory / step).figures.keys()
    for path in (demo_directory / step).glob("*.tsv"):
        directory = shutil.copytree(path.parent, tmp_path / path.stem, ignore=shutil.ignore_patterns(path.name))
        assert chromlineage.report(directory).figures.keys() <= all_figures
