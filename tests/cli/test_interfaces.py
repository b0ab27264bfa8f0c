"""The commands, the API, the docs and test-data are consistent with each other."""

import inspect
import re
import subprocess
import sys
import zlib

import click
import pytest

import chromlineage
from chromlineage.cli.main import cli
from make_test_data import make_test_data
from support import ROOT, TEST_DATA, run_command

DOC_PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def test_tool_function_signature_and_docstring_list_its_parameters():
    parameters = inspect.signature(chromlineage.qda_rescue).parameters
    positional = [name for name, parameter in parameters.items() if parameter.kind is parameter.POSITIONAL_OR_KEYWORD]
    assert positional == ["calls", "signal", "groups"]
    assert parameters["threads"].default is None
    assert "threads\n    Number of threads. At least 1." in inspect.getdoc(chromlineage.qda_rescue)


@pytest.mark.parametrize("tool", chromlineage.TOOLS)
def test_every_function_has_a_numpydoc_docstring(tool):
    function = getattr(chromlineage, tool)
    signature = inspect.signature(function)
    _, parameters, returns = re.split(r"\n\n(?:Parameters\n-{10}|Returns\n-{7})\n", function.__doc__)
    assert re.findall(r"^(\S+)\n    \S", parameters, re.MULTILINE) == list(signature.parameters)
    result_name = signature.return_annotation.__name__
    assert returns.startswith(f"{result_name}\n    ")
    assert f"{result_name}(" not in returns, "the result class has no docstring"
    assert "---" not in returns


def test_the_returns_section_describes_the_attributes_of_the_result():
    assert (
        "\n    tree_test\n        The length of the input tree" in chromlineage.branches.__doc__.partition("Returns")[2]
    )


@pytest.mark.parametrize("name", dir(chromlineage))
def test_type_stub_exports_every_public_name(name):
    stub = (ROOT / "tools" / "chromlineage" / "__init__.pyi").read_text("utf-8")
    assert f"from {getattr(chromlineage, name).__module__} import {name} as {name}\n" in stub


def test_the_help_of_run_lists_each_option_once_under_a_heading():
    sections = re.findall(r"^(\S.*):\n((?:  .*\n)+)", run_command("run", "--help"), re.MULTILINE)
    flags = {heading: re.findall(r"^  (?:-., )?(-[\w-]+)", text, re.MULTILINE) for heading, text in sections}
    assert next(iter(flags)) == "Common options"
    assert {"--samples", "--counts", "--tree", "--output"} <= set(flags["Common options"])
    assert flags["Options of tree-cocluster and stability"] == ["-k", "--effort"]
    assert flags["Other options"] == ["--comparable", "--anndata", "--seed", "--help"]
    options = [param for param in cli.get_command(click.Context(cli), "run").params if isinstance(param, click.Option)]
    expected = ["--help", *(option.opts[-1] for option in options)]
    assert sorted(flag for section in flags.values() for flag in section) == sorted(expected)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"window": 0}, "window must be at least 1, not 0"),
        ({"window": 1.5}, "window must be an integer"),
        ({"window": None}, "window must be a number"),
        ({"window": "500"}, "window must be a number"),
        ({"effort": float("nan")}, "effort must be a number"),
        ({"motif_p": 0}, "motif_p must be above 0 and at most 0.001"),
        ({"method": "best"}, "method must be one of"),
        ({"pdf": "no"}, "pdf must be True or False"),
    ],
)
def test_api_rejects_values_that_violate_the_spec(parameters, message):
    with pytest.raises(chromlineage.SettingError, match=message):
        chromlineage.run(calls="never read", **parameters)


@pytest.mark.parametrize("arguments", [["-h"], ["run", "-h"]])
def test_help_imports_no_numerical_library(arguments):
    script = f"from chromlineage.cli.main import cli; cli({arguments}, standalone_mode=False)"
    script += "; import sys; print(*sys.modules)"
    stdout = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "locus-cluster" in stdout
    assert not {"numpy", "pandas", "pyarrow"} & set(stdout.split())


@pytest.mark.parametrize("page", DOC_PAGES, ids=lambda page: page.name)
def test_doc_links_resolve_and_examples_use_existing_flags(page):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target
    examples = "".join(text.split("```")[1::2]).replace("\\\n", " ")
    for name, arguments in re.findall(r"^chromlineage ([a-z][a-z-]+) (.*)", examples, re.MULTILINE):
        options = cli.get_command(click.Context(cli), name).params
        valid_flags = {flag for option in options for flag in (*option.opts, *option.secondary_opts)} | {"--help"}
        assert set(re.findall(r"(?<= )--?[a-z][a-z-]*", " " + arguments.split("#")[0])) <= valid_flags, arguments


def test_example_in_python_docs_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), re.DOTALL)[1], {})
    assert (tmp_path / "coclusters" / "fit.tsv").exists()


def test_committed_test_data_is_up_to_date(tmp_path):
    pytest.importorskip("h5py")
    make_test_data(tmp_path)
    for name in ("samples.tsv", "loci.bed", "calls.tsv", "groups.tsv", "states.tsv", "motifs.jaspar", "genome.fa.gz"):
        generated, committed = ((directory / name).read_bytes() for directory in (tmp_path, TEST_DATA))
        assert generated == committed or zlib.decompress(generated, 31) == zlib.decompress(committed, 31), name
    assert max(path.stat().st_size for path in TEST_DATA.rglob("*")) < 500_000
