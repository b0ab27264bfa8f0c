"""The tests of every wrapper and workflow, run by planemo on a real Galaxy. Select some with -k."""

import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from .install import install_planemo
from .server import ENVIRONMENT
from .wrappers import WORKFLOWS, WRAPPERS

pytestmark = pytest.mark.galaxy
# A test mostly waits for Galaxy's queues, so several planemo processes are needed to saturate two cores.
WORKER_COUNT = 4


@pytest.fixture(scope="module")
def planemo():
    program = install_planemo()

    def run_planemo(*arguments, directory):
        command = [program, "--directory", directory / "workspace", *arguments]
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(command, cwd=directory, env=ENVIRONMENT, timeout=1800, check=False, **output)

    return run_planemo


@pytest.fixture(scope="module")
def outcomes(request, planemo, server, tmp_path_factory):
    """The test records of each selected wrapper and workflow."""

    def run_tests(paths, directory):
        keys = ["--galaxy_admin_key", server.key, "--galaxy_user_key", server.key]
        engine = ["--engine", "external_galaxy", "--galaxy_url", server.url, *keys, "--no_shed_install"]
        options = ["--simultaneous_uploads", "--no_paste_test_data_paths", "--test_output_json", "tests.json"]
        process = planemo("test", *engine, *options, *paths, directory=directory)
        assert (directory / "tests.json").exists(), process.stdout
        return json.loads((directory / "tests.json").read_text())["tests"]

    paths = [item.callspec.params["path"] for item in request.session.items if "outcomes" in item.fixturenames]
    batches = [paths[offset::WORKER_COUNT] for offset in range(min(WORKER_COUNT, len(paths)))]
    directories = [tmp_path_factory.mktemp("planemo") for _ in batches]
    with ThreadPoolExecutor(WORKER_COUNT) as pool:
        tests = [test for batch in pool.map(run_tests, batches, directories) for test in batch]
    return {path: [test["data"] for test in tests if re.match(rf"{path.stem}[-.]", test["id"])] for path in paths}


def assert_passed(records, expected_count):
    """planemo silently skips a wrapper that the server did not load, so the records are counted."""
    for record in records:
        job = record.get("job") or {}
        problems = [record.get("execution_problem"), *(record.get("output_problems") or ()), job.get("stderr")]
        assert record["status"] == "success", "\n".join(str(problem)[:1500] for problem in problems if problem)
    assert len(records) == expected_count > 0


def assert_columns_named_as_in_header(server, datasets):
    for dataset in datasets:
        details = server.call_api(f"datasets/{dataset}")
        if details["state"] == "ok" and details["extension"] == "tabular":
            first_line = server.call_api(f"datasets/{dataset}/get_content_as_text")["item_data"].partition("\n")[0]
            names = details["metadata_column_names"]
            if first_line.startswith("##"):  # levels.tsv describes its samples above its header
                continue
            assert names, details["name"]
            assert first_line.removeprefix("#").split("\t")[: len(names)] == names


@pytest.mark.parametrize("path", WORKFLOWS.values(), ids=WORKFLOWS)
def test_workflow(outcomes, path):
    tests = path.with_name(f"{path.stem}-tests.yml").read_text()
    assert_passed(outcomes[path], tests.count("- doc:"))


@pytest.mark.parametrize("path", WRAPPERS.values(), ids=WRAPPERS)
def test_wrapper(server, outcomes, path):
    records = outcomes[path]
    assert_passed(records, len(ElementTree.parse(path).findall("tests/test")))
    for record in records:
        datasets = [output["id"] for name, output in record["job"]["outputs"].items() if not name.startswith("__")]
        assert_columns_named_as_in_header(server, datasets)
        if record["job"]["state"] == "error":
            cause = re.search("^Error: .{1,200}", record["job"]["stderr"], re.MULTILINE)[0]
            assert server.call_api(f"datasets/{datasets[0]}")["misc_info"].lstrip().startswith(cause)


def test_a_workflow_saved_before_a_parameter_existed_gets_its_default(server):
    workflow = json.loads(WORKFLOWS["lineage-index-sets"].read_text())
    (step,) = [
        candidate for candidate in workflow["steps"].values() if candidate["tool_id"] == "chromlineage_master_list"
    ]
    state = json.loads(step["tool_state"])
    default = state["advanced"].pop("window")
    step["tool_state"] = json.dumps(state | {"method": "union"})
    workflow_id = server.call_api("workflows", {"workflow": workflow})["id"]
    opened = server.call_api(f"workflows/{workflow_id}/download?style=editor")["steps"][str(step["id"])]
    advanced, method = (json.loads(opened["tool_state"][name]) for name in ("advanced", "method"))
    assert (advanced["window"], method) == (default, "union")
    assert opened["input_connections"].keys() == step["input_connections"].keys()


def test_wrappers_pass_the_linter(planemo, tmp_path):
    # The skipped linter knows only images in registries, and the wrappers also name a local SIF file.
    process = planemo(
        "lint", "--fail_level", "warn", "--skip", "ContainerImageShape", *WRAPPERS.values(), directory=tmp_path
    )
    assert process.returncode == 0, process.stdout
    assert process.stdout.count("Linting tool") == len(WRAPPERS)


def test_workflows_pass_the_linter(planemo, tmp_path):
    directories = [path.parent for path in WORKFLOWS.values()]
    process = planemo("workflow_lint", "--iwc", "--fail_level", "warn", *directories, directory=tmp_path)
    assert process.returncode == 0, process.stdout
    assert len(directories) == 3
