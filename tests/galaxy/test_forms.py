"""The forms' default selections, and their error messages for a wrong selection."""

import gzip
import re

import pytest

from .history import GALAXY_TEST_DATA, History
from .wrappers import WORKFLOWS, WRAPPERS

pytestmark = pytest.mark.galaxy
CELL_TYPES = ("HSC", "MEP", "Ery", "GMP")


def iter_data_inputs(inputs):
    """Yield the dataset and collection inputs of every section and every case of a conditional."""
    for field in inputs:
        if field.get("type") in ("data", "data_collection"):
            yield field
        for part in (field, *field.get("cases", ())):
            yield from iter_data_inputs(part.get("inputs", ()))


def assert_nothing_selected(data_inputs):
    for field in data_inputs:
        # The browser preselects the first matching dataset unless the input is optional.
        assert (field["value"], field["optional"]) == (None, True), field["label"]


def get_output(job, name):
    assert job["state"] == "ok", job["stderr"]
    return {"src": "hda", "id": job["outputs"][name]["id"]}


def read_error_message(history, job):
    """Return the message that the history shows on the failed dataset."""
    assert job["state"] == "error"
    return history.get_details(job["outputs"]["archive"])["misc_info"].strip()


@pytest.fixture(scope="module")
def history(server):
    return History(server)


@pytest.fixture(scope="module")
def tree(history):
    return history.upload_dataset("tree.csv", (GALAXY_TEST_DATA / "tree.csv").read_text())


@pytest.fixture(scope="module")
def peaks(history):
    """Named as Galaxy names the files of Snapshot's example."""
    return history.upload_list(
        {f"{name}.pk": (GALAXY_TEST_DATA / f"peaks/{name}.narrowPeak").read_text() for name in CELL_TYPES}
    )


@pytest.fixture(scope="module")
def workflow_outputs(history, peaks, tree):
    """The outputs of a workflow that was given only peaks and a tree."""
    return history.invoke_workflow("lineage-index-sets", {"Peaks": peaks, "Lineage tree": tree})["outputs"]


@pytest.fixture(scope="module")
def run_job(history, peaks, tree):
    """A job of `run`, with two blacklists, two files of gene sets, and two region sets of one name."""
    loci = (GALAXY_TEST_DATA / "loci.bed").read_text().splitlines(keepends=True)
    regions = [history.upload_dataset("ChIP", "".join(part), "bed") for part in (loci[:100], loci[100:200])]
    sets = (GALAXY_TEST_DATA / "gene_sets.gmt").read_text().splitlines(keepends=True)
    inputs = {
        "data|peaks": peaks,
        "data|places|blacklist": regions,
        "lineage|tree": tree,
        "annotation|regions": regions,
        "annotation|genes": history.upload_dataset("genes", (GALAXY_TEST_DATA / "genes.gtf").read_text(), "gtf"),
        "annotation|gene_sets": [
            history.upload_dataset("sets", "".join(part), "txt") for part in (sets[::2], sets[1::2])
        ],
    }
    return history.run_tool("run", inputs)


@pytest.fixture(scope="module")
def populated_history(history, workflow_outputs, run_job):
    """A history with the outputs of the single tools and of `run`, and every type of input."""
    assert run_job["state"] == history.run_tool("demo", {"size": 500})["state"] == "ok"
    return history


@pytest.mark.parametrize("tool", sorted(WRAPPERS.keys() - {"demo"}))
def test_no_form_preselects_a_dataset(populated_history, tool):
    form = populated_history.call_api(f"tools/chromlineage_{tool}/build?history_id={populated_history.id}")
    data_inputs = list(iter_data_inputs(form["inputs"]))
    assert any(field["options"]["hda"] or field["options"]["hdca"] for field in data_inputs)
    assert_nothing_selected(data_inputs)


@pytest.mark.parametrize("name", WORKFLOWS)
def test_no_workflow_preselects_a_dataset(populated_history, name):
    workflow_id = populated_history.import_workflow(name)
    form = populated_history.call_api(f"workflows/{workflow_id}/download?style=run&history_id={populated_history.id}")
    data_inputs = list(iter_data_inputs(step for step in form["steps"] if step["step_type"] != "tool"))
    assert len(data_inputs) >= 5
    assert_nothing_selected(data_inputs)


def test_peaks_and_a_tree_are_enough_for_index_sets(history, workflow_outputs):
    assert history.read_text(workflow_outputs["Calls"]).startswith("#chrom\tstart\tend\tid\tEry\tGMP\tHSC\tMEP\n")
    assert "\n0_0_1_1\tEry\t" in history.read_text(workflow_outputs["Profiles of the sets without signal"])
    assert history.get_details(workflow_outputs["Report as PDF"])["state"] == "ok"


def test_run_accepts_multiple_files_per_input(history, run_job):
    starts = [line.split("\t")[:2] for line in history.read_text(get_output(run_job, "calls_table")).splitlines()]
    blacklisted = [line.split("\t")[:3] for line in (GALAXY_TEST_DATA / "loci.bed").read_text().splitlines()[:200]]
    assert len(starts) > 300
    assert not [
        locus
        for locus in starts
        for chrom, start, end in blacklisted
        if locus[0] == chrom and int(start) <= int(locus[1]) < int(end)
    ]
    names = {line.split("\t")[1] for line in history.read_text(get_output(run_job, "region_table")).splitlines()[1:]}
    assert {re.sub(r"\d+", "N", name) for name in names} == {"ChIP", "ChIP (data N)"}
    tested_names = {
        line.split("\t")[1] for line in history.read_text(get_output(run_job, "gene_set_table")).splitlines()[1:]
    }
    input_names = [line.split("\t")[0] for line in (GALAXY_TEST_DATA / "gene_sets.gmt").read_text().splitlines()]
    assert tested_names.intersection(input_names[::2])
    assert tested_names.intersection(input_names[1::2])


def test_another_tool_takes_the_gains_and_losses_of_run(history, run_job):
    job = history.run_tool(
        "summarize", {"groups": get_output(run_job, "changes"), "calls": get_output(run_job, "calls_table")}
    )
    groups = {line.split("\t")[4] for line in history.read_text(get_output(run_job, "changes")).splitlines()[1:]}
    assert (
        {line.split("\t")[0] for line in history.read_text(get_output(job, "profiles")).splitlines()[1:]}
        == groups
        != set()
    )


def test_empty_required_inputs_are_named(history, run_job):
    job = history.run_tool("tree_cocluster", {"calls": get_output(run_job, "calls_table")})
    assert read_error_message(history, job).startswith(
        'Error: choose a dataset for "Groups of loci" and "Lineage tree"'
    )


def test_a_wrong_dataset_is_named_with_its_input(history, run_job):
    page = get_output(run_job, "html")
    job = history.run_tool("snapshot_index", {"calls": get_output(run_job, "calls_table"), "lineage|tree": page})
    message = read_error_message(history, job)
    assert message.startswith(f"Error: Lineage tree (data {history.get_details(page)['hid']}, Report as a web page on ")
    assert "Is that the right dataset for this input?" in job["stdout"]


def test_the_workflow_rejects_a_misspelt_state_track(server, peaks, tree):
    history = History(server)
    track = gzip.decompress((GALAXY_TEST_DATA / "states/Ery.bed.gz").read_bytes()).decode()
    states = history.upload_list({"Ery.ideas": track, "HCS.ideas": track}, "bed")
    history.invoke_workflow("lineage-index-sets", {"Peaks": peaks, "Lineage tree": tree, "State tracks": states})
    (failed,) = history.call_api(f"jobs?history_id={history.id}&state=error")
    message = read_error_message(history, history.call_api(f"jobs/{failed['id']}"))
    assert message.startswith("""Error: "Chromatin state tracks" has 'HCS', but "Peaks" has only 'Ery', """)
