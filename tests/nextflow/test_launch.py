"""The pipeline's launch, validation and retries, and the use of its modules in other pipelines."""

import json
import re
import shutil

import pytest

from containers.native import assert_same_files, capture_output, read_directory, run_natively
from nextflow.pipeline import STRICT_ENVIRONMENT, run_nextflow, run_pipeline
from support import ROOT, TEST_DATA, require_program

pytestmark = pytest.mark.nextflow
MODULES = ROOT / "nextflow" / "modules" / "chromlineage"


def test_lint_passes(tmp_path):
    assert "had no errors" in run_nextflow(tmp_path, "lint", ROOT / "nextflow", ROOT / "nextflow.config").output


def test_stub_run_from_a_git_url_with_the_strict_parser(tmp_path):
    remote = tmp_path / "remote"
    for directory in ("nextflow", "test-data"):
        shutil.copytree(ROOT / directory, remote / directory)
    shutil.copy(ROOT / "nextflow.config", remote)
    git = [require_program("git"), "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for git_arguments in (["init", "--initial-branch", "main"], ["add", "."], ["commit", "--message", "test"]):
        capture_output(*git, *git_arguments, cwd=remote)
    capture_output(*git, "clone", "--bare", remote, tmp_path / "chromlineage.git")

    environment = STRICT_ENVIRONMENT | {"NXF_ASSETS": str(tmp_path / "assets"), "NXF_OFFLINE": "false"}
    url = f"file:{tmp_path}/chromlineage.git"
    run = run_nextflow(
        tmp_path, "run", url, "-r", "main", "-profile", "test", "-stub", "--outdir", "out", environment=environment
    )
    assert {"calls.tsv", "report.html", "stability", "qda-rescue"} <= {path.name for path in run.results.iterdir()}


def test_profiles_add_to_the_configuration_and_remove_nothing(tmp_path):
    def list_config_keys(*profile):
        output = run_nextflow(tmp_path, "config", "-flat", *profile, ROOT / "nextflow").output
        return set(re.findall(r"^(\S+) = ", output, re.MULTILINE))

    default_keys = list_config_keys()
    assert any("publishDir" in name for name in default_keys)
    assert default_keys < list_config_keys("-profile", "test,conda,slurm,docker,podman,apptainer,singularity")


def test_help_lists_every_parameter(tmp_path):
    sections = json.loads((ROOT / "nextflow" / "nextflow_schema.json").read_text())["$defs"].values()
    output = run_nextflow(tmp_path, "run", ROOT, "--help").output
    assert [name for section in sections for name in section["properties"] if f"--{name} <" not in output] == []


def test_every_bad_parameter_is_named_before_any_job(tmp_path):
    invalid_arguments = [
        "--min-size",
        "5",
        "--window",
        "0",
        "--method",
        "best",
        "--tree",
        "absent.csv",
        "--root",
        "HSC",
    ]
    invalid_arguments += ["--seed", "1.5", "--refine", "perhaps", "--regions", "absent*.bed"]
    invalid_arguments += ["--blacklist", f"{TEST_DATA}/blacklist.bed,absent.bed", "--title"]
    run = run_nextflow(tmp_path, "run", ROOT, *invalid_arguments, expect_failure=True)
    for message in (
        "did you mean --min_size?",
        "--window must be at least 1, not 0",
        "--method must be one of auto, summit",
        f"--tree: there is no file {tmp_path}/absent.csv",
        "either --tree, or a --root",
        "--seed must be an integer",
        "--refine must be true or false",
        "--regions: there is no file",
        f"--blacklist: there is no file {tmp_path}/absent.bed",
        "--title needs a value",
        "with --outdir",
        "give a sample sheet",
    ):
        assert message in run.output
    assert "Submitted process" not in run.output


@pytest.mark.parametrize(
    ("engine", "expected"),
    [
        ("docker", ["chromlineage.invalid/x:1", "chromlineage.invalid/x:1", "is a directory", "no host", "no host"]),
        ("apptainer", ["needs SIF files", "needs SIF files", "{directory}/images/x:1", "no host", "no host"]),
    ],
)
def test_images_resolve_only_to_the_configured_registry(tmp_path, engine, expected):
    """No process runs here, so nothing is pulled."""
    (tmp_path / "images").mkdir()
    (tmp_path / "images" / "x:1").touch()
    (tmp_path / "nextflow.config").write_text(f"{engine}.enabled = true")
    (tmp_path / "main.nf").write_text(f"""
include {{ resolveImage ; findImageError }} from '{MODULES}/shell'

workflow {{
    [null, 'localhost', 'images/', 'absent', '/absent.d', 'registry.example/lab'].each {{ registry ->
        println("> ${{findImageError('x:1', registry) ?: resolveImage('x:1', registry)}}")
    }}
}}
""")
    lines = re.findall(
        "^> (.*)", run_nextflow(tmp_path, "run", "main.nf", environment=STRICT_ENVIRONMENT).output, re.MULTILINE
    )
    for line, fragment in zip(lines, [*expected, "registry.example/lab/x:1"], strict=True):
        assert fragment.format(directory=tmp_path) in line


def test_a_missing_sif_file_is_named_before_any_job(tmp_path):
    (tmp_path / "images").mkdir()
    run = run_pipeline(tmp_path, "-profile", "test,apptainer", "--registry", "images", expect_failure=True)
    assert "images lacks chromlineage-report:" in run.output
    assert "Submitted process" not in run.output


def test_results_never_replace_an_input_or_a_file_of_the_users(tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures" / "mine.svg").write_text("<svg/>")
    shutil.copy(TEST_DATA / "calls.tsv", tmp_path)
    run = run_nextflow(tmp_path, "run", ROOT, "--calls", "calls.tsv", "--outdir", ".", expect_failure=True)
    assert f"would replace {tmp_path}/figures/mine.svg" in run.output
    assert f"would replace {tmp_path}/calls.tsv" in run.output


def test_missing_sample_files_are_all_named(tmp_path):
    (tmp_path / "samples.csv").write_text("cell_type,peaks\nB,b.bed\nT,t.bed\n")
    run = run_pipeline(tmp_path, "--samples", "samples.csv", expect_failure=True)
    assert f"the peaks of B in samples.csv: there is no file {tmp_path}/b.bed" in run.output
    assert f"{tmp_path}/t.bed" in run.output
    assert run.read_jobs()["name"].tolist() == ["READ_SHEET"]


def test_a_killed_job_gets_more_memory_and_bad_data_is_not_retried(tmp_path):
    (tmp_path / "tree.csv").write_text("HSC,CMP\nCMP,HSC\n")
    killed_once = "process.beforeScript = { task.attempt == 1 ? 'exit 137' : '' }"
    inputs = ["--calls", TEST_DATA / "calls.tsv", "--tree", "tree.csv"]
    run = run_pipeline(tmp_path, *inputs, config=killed_once, expect_failure=True)
    assert run.read_jobs()[["name", "memory"]].to_numpy().tolist() == [["CHECK", "3 GB"], ["CHECK", "6 GB"]]
    assert "cycle" in run.output


def test_another_pipeline_includes_modules_without_our_configuration(tmp_path):
    (tmp_path / "main.nf").write_text(f"""
include {{ CHROMLINEAGE_DEMO }} from '{MODULES}/demo'
include {{ CHROMLINEAGE_RUN ; runTuple }} from '{MODULES}/run'
include {{ COCLUSTERING }} from '{ROOT}/nextflow/subworkflows/coclustering'

workflow {{
    def calls = file('{TEST_DATA}/calls.tsv')
    CHROMLINEAGE_DEMO(channel.of([id: 'demo']), '--size 500')
    CHROMLINEAGE_RUN(channel.of(runTuple([id: 'whole'], [calls: calls])), '')
    COCLUSTERING(
        channel.of([[id: 'with tree'], calls, file('{TEST_DATA}/tree.csv')], [[id: 'without'], calls, []]),
        [locus_cluster: ['--min-open': 2]],
    )
    COCLUSTERING.out.groups.subscribe {{ meta, groups -> groups.parent.copyTo(meta.id) }}
    CHROMLINEAGE_DEMO.out.report.mix(CHROMLINEAGE_RUN.out.report).view {{ _meta, report -> report }}
}}
""")
    run = run_nextflow(tmp_path, "run", "main.nf", environment=STRICT_ENVIRONMENT)
    assert "demo/report.html" in run.output
    assert "whole/report.html" in run.output
    assert run.output.count("CHROMLINEAGE_TREE_COCLUSTER") == 1
    for study, tree in {"with tree": ["--tree", TEST_DATA / "tree.csv"], "without": []}.items():
        native = tmp_path / f"native {study}"
        run_natively("locus-cluster", "--calls", TEST_DATA / "calls.tsv", *tree, "--min-open", 2, "-o", native)
        assert_same_files(read_directory(tmp_path / study), read_directory(native))


def test_another_pipeline_chains_the_subworkflows_for_two_studies(tmp_path):
    subworkflows = ROOT / "nextflow" / "subworkflows"
    (tmp_path / "main.nf").write_text(f"""
include {{ CALL_LOCI }} from '{subworkflows}/calls'
include {{ COCLUSTERING }} from '{subworkflows}/coclustering'
include {{ SCAN_MOTIFS }} from '{subworkflows}/motifs'
include {{ SNAPSHOT }} from '{subworkflows}/snapshot'
include {{ QUANTIFY_TRACKS }} from '{subworkflows}/tracks'

def printEmit(ch_emit, name) {{
    return ch_emit.view {{ meta, path -> "> ${{name}} ${{meta.id}} ${{path ? path.name : 'none'}}" }}
}}

workflow {{
    def data = file('{TEST_DATA}')
    def samples = ['HSC', 'NK'].collect {{ name -> [cell_type: name, peaks: data.resolve("peaks/${{name}}.narrowPeak")] }}
    def tracked = samples.collect {{ sample -> sample + [signal: data.resolve("signal/${{sample.cell_type}}.bw")] }}
    def (full, bare) = [[id: 'full'], [id: 'bare']]
    CALL_LOCI(channel.of([full, tracked, [], [], []], [bare, samples, data.resolve('loci.bed'), [], []]), [:])
    QUANTIFY_TRACKS(channel.of([full, tracked], [bare, samples]).join(CALL_LOCI.out.loci), [:])
    SCAN_MOTIFS(CALL_LOCI.out.loci.map {{ meta, loci -> [meta, loci, data.resolve('motifs.jaspar'), data.resolve('genome.fa.gz'), [], []] }}, 2, [:])
    ch_lineage = CALL_LOCI.out.calls.join(channel.of([full, data.resolve('tree.csv')], [bare, []]))
    SNAPSHOT(ch_lineage.join(QUANTIFY_TRACKS.out.signal.mix(channel.of([bare, []]))), [:])
    COCLUSTERING(ch_lineage, [stability: ['--resamples': 2]])

    printEmit(CALL_LOCI.out.loci, 'loci')
    printEmit(SCAN_MOTIFS.out.hits, 'hits')
    printEmit(SNAPSHOT.out.groups.map {{ meta, groups -> [meta, groups.parent] }}, 'index_sets')
    printEmit(COCLUSTERING.out.coclusters, 'coclusters')
    printEmit(CALL_LOCI.out.results.mix(SNAPSHOT.out.results, COCLUSTERING.out.results), 'results')
}}
""")  # noqa: E501
    (tmp_path / "nextflow.config").write_text(
        "process.ext.prefix = { task.process.tokenize(':').last().toLowerCase() }"
    )
    output = run_nextflow(tmp_path, "run", "main.nf", "-stub", environment=STRICT_ENVIRONMENT).output.replace(
        "chromlineage_", ""
    )
    common_steps = ["binarize", "snapshot_index", "locus_cluster", "stability"]
    assert sorted(re.findall("^> (.*)", output, re.MULTILINE)) == sorted(
        [
            *("loci full master_list.bed", "loci bare loci.bed"),
            *("hits full motif_scan.tsv", "hits bare motif_scan.tsv"),
            *("index_sets full qda_rescue", "index_sets bare snapshot_index"),
            *("coclusters full accessibility.tsv", "coclusters bare none"),
            *(f"results full {step}" for step in (*common_steps, "master_list", "qda_rescue", "tree_cocluster")),
            *(f"results bare {step}" for step in common_steps),
        ]
    )
