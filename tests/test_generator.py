"""The generated files are current, and follow a new parameter, a new tool and a new row in the table of steps."""

import json
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import chromlineage
from containers.native import capture_output
from nextflow.pipeline import STRICT_ENVIRONMENT, run_pipeline
from support import ROOT, TEST_DATA, read_tsv

NEW_PARAMETER = """class MasterListParameters:
    padding: int = declare_parameter(Integer(2, 9), "Padding", default=7)
"""
# The example of "Adding a tool", as file name and source.
DEVELOPMENT_PAGE = (ROOT / "docs" / "development.md").read_text("utf-8")
NEW_TOOL = dict(re.findall(r"```python\n# analyses/count_loci/(\S+)\n(.*?)```", DEVELOPMENT_PAGE, re.DOTALL))
NEW_ROW = re.search(r'Step\("count-loci".*', DEVELOPMENT_PAGE)[0]
RUN_ARGUMENTS = ["--calls", TEST_DATA / "calls.tsv", "--tree", TEST_DATA / "tree.csv"]


def build_environment(root):
    return os.environ | {"PYTHONPATH": str(root / "tools")}


def run_python(root, *arguments):
    return capture_output(sys.executable, *arguments, cwd=root, env=build_environment(root))


def replace_text(path, old, new):
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")


def copy_project(root):
    for directory in ("tools", "generator", "nextflow", "galaxy_wrappers", "containers"):
        shutil.copytree(ROOT / directory, root / directory, symlinks=True)
    for file in ("nextflow.config", "setup.cfg"):
        shutil.copy(ROOT / file, root)
    return root / "tools" / "chromlineage"


def read_workflow_step(root, workflow, label):
    steps = json.loads((root / "galaxy_wrappers" / "workflows" / workflow / f"{workflow}.ga").read_text("utf-8"))[
        "steps"
    ]
    return next(step for step in steps.values() if step["label"] == label)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of the project with a new parameter, a new tool and its row, after the generator has run."""
    root = tmp_path_factory.mktemp("project")
    package = copy_project(root)
    replace_text(package / "analyses" / "master_list" / "spec.py", "class MasterListParameters:\n", NEW_PARAMETER)
    (package / "analyses" / "count_loci").mkdir()
    for name, source in {"__init__.py": "", **NEW_TOOL}.items():
        (package / "analyses" / "count_loci" / name).write_text(source, "utf-8")
    replace_text(package / "pipeline" / "steps.py", "    # Report and export\n", f"    {NEW_ROW}\n")
    run_python(root, "-m", "generator")
    return root


@pytest.fixture(scope="module")
def run_directory(project):
    run_python(project, "-m", "chromlineage", "run", *RUN_ARGUMENTS, "--min-loci", 100, "-o", "native")
    return project / "native"


def test_generated_files_are_current():
    assert run_python(ROOT, "-m", "generator", "--check") == ""


def test_one_pass_of_the_generator_suffices(project):
    assert run_python(project, "-m", "generator", "--check") == ""


def test_a_new_parameter_reaches_the_reference_the_pipeline_the_forms_and_the_saved_workflows(project):
    assert (project / "docs/commands.md").read_text("utf-8").count("--padding") == 2
    schema = json.loads((project / "nextflow/nextflow_schema.json").read_text("utf-8"))
    rule = schema["$defs"]["master_list"]["properties"]["padding"]
    assert (rule["minimum"], rule["maximum"], rule["default"], rule["x-steps"]) == (2, 9, 7, ["master_list"])
    for tool, section in (("master_list", "advanced"), ("run", "steps.loci")):
        macros = (project / f"galaxy_wrappers/declared/{tool}.xml").read_text("utf-8")
        param = ElementTree.fromstring(macros).find(".//param[@argument='--padding']")
        assert [param.get(name) for name in ("min", "max", "value")] == ["2", "9", "7"]
        assert f"--padding ${section}.padding\n" in macros
    step = read_workflow_step(project, "lineage-index-sets", "Build the consensus peak set")
    assert json.loads(step["tool_state"])["advanced"]["padding"] == "7"
    assert json.loads(step["tool_state"])["peaks"] == {"__class__": "ConnectedValue"}


def test_a_new_tool_is_a_step_of_run_and_a_command(project, run_directory):
    sizes = read_tsv(run_directory / "locus-cluster" / "clusters.tsv")["size"]
    totals = read_tsv(run_directory / "count-loci" / "totals.tsv")
    assert sorted(totals["loci"]) == sorted(sizes[sizes >= 100])
    assert 0 < len(totals) < len(sizes)
    groups = run_directory / "locus-cluster" / "groups.tsv"
    run_python(project, "-m", "chromlineage", "count-loci", "--groups", groups, "--min-loci", 100, "-o", "single")
    assert read_tsv(project / "single" / "totals.tsv").equals(totals)
    assert "Options of count-loci:\n  --min-loci" in run_python(project, "-m", "chromlineage", "run", "--help")


def test_a_new_tool_is_a_function_and_an_attribute_of_the_result_of_run(project):
    script = f"""
import chromlineage
result = chromlineage.run(calls={str(TEST_DATA / "calls.tsv")!r}, min_loci=100)
print(chromlineage.count_loci(result.locus_cluster.groups, min_loci=100).totals.equals(result.count_loci.totals))
"""
    assert run_python(project, "-c", script) == "True\n"
    assert "import count_loci as count_loci" in (project / "tools/chromlineage/__init__.pyi").read_text("utf-8")


def test_a_new_tool_gets_an_image_and_the_build_script_needs_no_library(project):
    assert "count-loci" in "".join(run_python(project, "-S", "containers/build.py", "--help").split())


def test_a_new_tool_gets_a_nextflow_module_and_its_wiring(project):
    module, step, workflow = (
        (project / "nextflow" / name).read_text("utf-8")
        for name in (
            "modules/chromlineage/count_loci/main.nf",
            "subworkflows/steps/count_loci.nf",
            "workflows/chromlineage.nf",
        )
    )
    assert "'--groups': groups" in module
    assert "emit: totals" in module
    assert "groups: sources.locus_cluster?.groups," in step
    assert "ch_count_loci = COUNT_LOCI(ch_locus_cluster, settings)" in workflow
    assert "ch_count_loci" in re.search("= REPORT.*", workflow)[0]


@pytest.mark.nextflow
def test_a_new_tool_gives_the_same_files_in_nextflow(project, run_directory, tmp_path):
    environment = STRICT_ENVIRONMENT | {"PYTHONPATH": str(project / "tools")}
    run = run_pipeline(tmp_path, *RUN_ARGUMENTS, "--min_loci", 100, source=project, environment=environment)
    run.assert_equals(run_directory)


def test_a_new_tool_gets_a_galaxy_wrapper_and_its_parameter_reaches_that_of_run(project):
    wrappers = project / "galaxy_wrappers"
    assert "chromlineage_count_loci.xml" in (wrappers / "tool_conf.xml").read_text("utf-8")
    wrapper = ElementTree.parse(wrappers / "chromlineage_count_loci.xml")
    assert {"--groups", "totals.tsv"} <= {call.get("macro") for call in wrapper.iterfind(".//expand")}
    macros = (wrappers / "declared" / "count_loci.xml").read_text("utf-8")
    assert "--min-loci $advanced.min_loci" in macros
    assert 'default="group,loci"' in macros
    assert "--min-loci $steps.min_loci" in (wrappers / "declared" / "run.xml").read_text("utf-8")


def test_a_changed_row_changes_the_connections_of_a_galaxy_workflow(tmp_path):
    table = copy_project(tmp_path) / "pipeline" / "steps.py"
    replace_text(table, 'FirstOf("binarize.calls", "study.calls", "levels.calls")', '"levels.calls"')
    replace_text(table, 'If("option.comparable"', 'If(Not("option.comparable")')
    run_python(tmp_path, "-m", "generator")
    step = read_workflow_step(tmp_path, "lineage-coclustering", "Cluster the loci")
    levels_id = read_workflow_step(tmp_path, "lineage-coclustering", "Normalize the samples")["id"]
    assert step["input_connections"]["calls"] == {"id": levels_id, "output_name": "calls"}
    assert "levels" not in step["input_connections"]
    assert json.loads(step["tool_state"])["levels"] is None


def test_the_generator_lists_every_error_in_a_row(tmp_path):
    row = """Step(
        "again", tool="branches", when="option.absent",
        inputs={"calls": "binarize.cals", "levles": "levels.levels", "genes": "report.html"},
        parameters=[ParameterOverride("absent", 1, when="study.tree")],
    ),"""
    replace_text(copy_project(tmp_path) / "pipeline" / "steps.py", "# Report and export", row)
    command = [sys.executable, "-m", "generator"]
    process = subprocess.run(command, cwd=tmp_path, env=build_environment(tmp_path), capture_output=True, text=True)
    assert process.returncode == 1
    assert process.stderr.replace("Step 'again': ", "").splitlines() == [
        "its tool has no input 'levles'",
        "the required input 'tree' has no source",
        "its tool has no parameter 'absent'",
        "the condition of the parameter 'absent' may refer only to options",
        "'binarize.cals' is no declared output of that step",
        "'report.html' refers to no earlier step",
        "'option.absent' is no option of run",
    ]


@pytest.mark.parametrize("tool", chromlineage.TOOLS)
def test_every_wrapper_has_a_test(tool):
    assert ElementTree.parse(ROOT / "galaxy_wrappers" / f"chromlineage_{tool}.xml").findall("tests/test")


@pytest.mark.parametrize(
    ("file", "pattern"),
    [
        ("nextflow/nextflow.config", r" version = '(.+)'"),
        ("galaxy_wrappers/macros.xml", r'"@TOOL_VERSION@">([^<]+)</token'),
    ],
)
def test_the_version_is_the_packages(file, pattern):
    assert re.findall(pattern, (ROOT / file).read_text()) == [chromlineage.__version__]
