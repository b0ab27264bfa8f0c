"""The pipeline writes the same files as `chromlineage run`."""

import json
import shutil

import pytest

from containers.engines import build, configure_podman, ensure_images
from containers.native import STUDY, format_flags, run_natively
from nextflow.pipeline import STRICT_ENVIRONMENT, run_pipeline
from support import TEST_DATA, read_tsv

pytestmark = pytest.mark.nextflow


def run_reference(directory, options):
    run_natively("run", *format_flags(options), "-o", directory / "native", cwd=directory)
    return directory / "native"


def assert_pipeline_equals_run(directory, options, **launch_options):
    (directory / "params.json").write_text(json.dumps(options, default=str))
    run = run_pipeline(directory, "-params-file", "params.json", "-resume", **launch_options)
    run.assert_equals(run_reference(directory, options))
    return run


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return run_reference(tmp_path_factory.mktemp("native"), {**STUDY, "resamples": 5})


def test_tables_equal_those_of_run_and_resume_repeats_only_what_depends_on_k(tmp_path, expected):
    first = run_pipeline(tmp_path, "-profile", "test")
    first.assert_equals(expected)
    assert "undefined parameter" not in first.output
    names = first.read_jobs()["name"]
    assert names.str.startswith("QUANTIFY_SAMPLE").sum() == len(read_tsv(STUDY["samples"]))
    assert names.str.startswith("MOTIF_SCAN_CHUNK").sum() == 2
    assert set(read_tsv(first.results / "pipeline_info" / "versions.tsv")["program"]) == {"chromlineage"}

    second = run_pipeline(tmp_path, "-profile", "test", "-resume", "--k", "3")
    repeated = second.read_jobs().query("status != 'CACHED'")["step"]
    assert sorted(repeated) == ["enrichment", "expression", "report", "stability", "tree-cocluster"]
    assert read_tsv(second.results / "tree-cocluster" / "fit.tsv")["k"].tolist() == [3]

    # With the first parameters again every job is cached, and must still replace the tables of k = 3.
    third = run_pipeline(tmp_path, "-profile", "test", "-resume")
    assert set(third.read_jobs()["status"]) == {"CACHED"}
    third.assert_equals(expected)


def test_tables_under_podman_equal_those_of_run(tmp_path, expected):
    images = {
        tool: name.replace(build.LOCAL_REGISTRY, build.NEXTFLOW_LOCAL_REGISTRY, 1)
        for tool, name in ensure_images().items()
    }
    # nf-core's configuration sets this registry. The local images must still resolve, and nothing may be pulled.
    config = "podman.registry = 'quay.io'\npodman.runOptions = '--pull=never'"
    run = run_pipeline(tmp_path, "-profile", "test,podman", config=config, environment=configure_podman())
    run.assert_equals(expected)
    tools_for_other_inputs = ("infer-tree", "compare", "pseudobulk", "export-anndata")
    unused = {images[tool] for tool in ("all", "run", "demo", *tools_for_other_inputs)}
    assert set(run.read_jobs()["container"]) == set(images.values()) - unused


def test_special_characters_are_not_interpreted_and_equal_file_names_do_not_collide(tmp_path):
    names = {
        "HSC": "HSC $HOME `touch ran` $(touch ran)",
        "CLP": 'CLP\'s "first" + ${x}',
        "proB": '"pro" B\\n',
        "B": "=B+/cellule β",
        "CMP": "001",
        "Mono": "NA",
    }
    study = tmp_path / "my study (1)"
    rows = ["Blood atlas;;;;", "Cell Type;Replicate;Peaks;Signal;States"]
    for index, sample in enumerate(read_tsv(STUDY["samples"], dtype=str).query("cell_type in @names").itertuples()):
        sample_directory = study / f"donor's {index} é"
        sample_directory.mkdir(parents=True)
        peaks = shutil.copy(
            TEST_DATA / sample.peaks, sample_directory / ["peaks.bed", "$HOME.bed", "rep[1].bed"][index % 3]
        )
        (sample_directory / "rep1.bed").write_text("what a wildcard would find")
        # One cell type has no states, so the later steps must run without states.
        states = "" if sample.cell_type == "Mono" else TEST_DATA / sample.states
        name = names[sample.cell_type].replace('"', '""')
        rows.append(f'"{name}";;{peaks.relative_to(study)};{TEST_DATA / sample.signal};{states}')
    (study / "sheet.csv").write_text("\r\n".join([*rows, ";;;;", ""]), encoding="utf-8-sig")
    first, second = sorted(study.glob("*/$HOME.bed"))
    third = next(study.glob("*/peaks.bed"))

    options = {"samples": study / "sheet.csv", "root": names["HSC"], "title": "It's $(touch ran)", "refine": False}
    options |= {"regions": [first, second, f"the 'third'={third}"], "seed": 3, "min_size": 10, "export": True}
    run = assert_pipeline_equals_run(tmp_path, options, environment=STRICT_ENVIRONMENT)
    assert len(read_tsv(run.results / "calls.tsv").columns[4:]) == len(names)
    assert read_tsv(run.results / "enrichment" / "regions.tsv")["regions"].nunique() == 3
    assert not list(tmp_path.rglob("ran"))


def test_snapshot_peak_list_with_user_loci_and_no_tree(tmp_path):
    samples = read_tsv(STUDY["samples"]).tail(3)
    (tmp_path / "list.txt").write_text(
        "".join(f"{sample.cell_type}\t{TEST_DATA / sample.peaks}\n" for sample in samples.itertuples())
    )
    options = {"samples": "list.txt", "loci": TEST_DATA / "loci.bed"}
    run = assert_pipeline_equals_run(tmp_path, options | {"refine": True})
    assert not {"MASTER_LIST", "QUANTIFY", "TREE_COCLUSTER"} & set(run.read_jobs()["name"])
    # As maps, --refine and --no-refine would have the same hash for -resume.
    assert_pipeline_equals_run(tmp_path, options | {"refine": False})


def test_matrices_without_a_header_in_place_of_a_sheet(tmp_path):
    options = {"tree": STUDY["tree"], "k": "2-4"}
    for name in ("calls", "signal"):
        matrix = read_tsv(TEST_DATA / f"{name}.tsv")
        matrix.to_csv(tmp_path / f"{name}.txt", sep="\t", header=False, index=False)
        options |= {name: f"{name}.txt", "cell_types": ",".join(matrix.columns[4:])}
    assert_pipeline_equals_run(tmp_path, options)
    del options["tree"]
    (tmp_path / "params.json").write_text(json.dumps(options))
    assert (
        "still holds branches, summarize-branches, tree-cocluster"
        in run_pipeline(tmp_path, "-params-file", "params.json", "-resume").output
    )


def test_counts_with_batches_and_conditions_in_place_of_peaks(tmp_path):
    options = {
        "counts": TEST_DATA / "counts.tsv",
        "samples": TEST_DATA / "condition_samples.tsv",
        "tree": STUDY["tree"],
    }
    run = assert_pipeline_equals_run(tmp_path, options | {"genes": STUDY["genes"], "reference": "wild_type"})
    assert read_tsv(run.results / "branches" / "changes.tsv")["q"].max() < 0.05
    assert read_tsv(run.results / "compare" / "branches.tsv")["gain_fails"].sum() > 50


def test_single_cells_in_and_an_anndata_out(tmp_path):
    options = {"cells": TEST_DATA / "cells.h5ad", "by": "cell_type", "tree": STUDY["tree"], "anndata": True}
    assert (assert_pipeline_equals_run(tmp_path, options).results / "export-anndata" / "study.h5ad").exists()


def test_expression_and_the_rescued_loci(tmp_path):
    options = {name: STUDY[name] for name in ("tree", "genes", "expression", "motifs", "genome")}
    options |= {name: TEST_DATA / f"{name}.tsv" for name in ("calls", "signal")}
    (tmp_path / "params.json").write_text(json.dumps(options | {"motif_chunks": 1}, default=str))
    run = run_pipeline(tmp_path, "-params-file", "params.json")
    run.assert_equals(run_reference(tmp_path, options))
    assert "Gata1" in set(read_tsv(run.results / "expression" / "factors.tsv")["factor"])
    assert (run.results / "enrichment-rescued" / "motifs.tsv").exists()


def test_several_blacklists_and_gene_set_files_with_equal_names(tmp_path):
    sheet = read_tsv(STUDY["samples"], dtype=str).query("cell_type in ['B', 'NK', 'CLP']")
    sheet[["cell_type"]].assign(peaks=f"{TEST_DATA}/" + sheet["peaks"]).to_csv(tmp_path / "samples.csv", index=False)
    gene_sets = STUDY["gene_sets"].read_text().splitlines(keepends=True)
    for index, directory in enumerate([tmp_path / "a", tmp_path / "b"]):
        directory.mkdir()
        (directory / "sets.gmt").write_text("".join(gene_sets[index::2]))
        (directory / "blacklist.bed").write_text(f"chr{index + 1}\t0\t20000\n")
    options = {"samples": "samples.csv", "genes": STUDY["genes"]}
    repeated = {"blacklist": ["a/blacklist.bed", "b/blacklist.bed"], "gene_sets": ["a/sets.gmt", "b/sets.gmt"]}
    run = run_pipeline(
        tmp_path, *format_flags(options), "--blacklist", "a/blacklist.bed,b/blacklist.bed", "--gene_sets", "*/*.gmt"
    )
    run.assert_equals(run_reference(tmp_path, options | repeated))
    first_starts = read_tsv(run.results / "loci.bed", header=None).groupby(0)[1].min()
    assert first_starts[["chr1", "chr2"]].min() >= 20_000


def test_a_failed_replicate_is_excluded(tmp_path):
    sheet = read_tsv(STUDY["samples"], dtype=str).query("cell_type in ['B', 'NK', 'CLP']")
    sheet = sheet.assign(**{role: str(TEST_DATA) + "/" + sheet[role] for role in ("peaks", "signal", "states")})
    read_tsv(TEST_DATA / "peaks" / "B_rep2.narrowPeak", header=None).head(20).to_csv(
        tmp_path / "failed.bed", sep="\t", header=False, index=False
    )
    sheet.loc[sheet["replicate"] == "2", "peaks"] = "failed.bed"
    sheet.to_csv(tmp_path / "samples.csv", index=False)
    run = assert_pipeline_equals_run(tmp_path, {"samples": "samples.csv"})
    assert read_tsv(run.results / "check" / "sample_quality.tsv")["status"].tolist() == ["left out", "ok", "ok", "ok"]
    assert len(read_tsv(run.results / "binarize" / "samples.tsv")) == 3


def test_resume_detects_changes_that_preserve_the_concatenated_values(tmp_path):
    """Nextflow hashes the concatenated values of a map, without its keys."""
    peaks = [TEST_DATA / "peaks" / f"{name}.narrowPeak" for name in ("B_rep1", "B_rep2", "NK")]

    def run_resumed(labels):
        rows = [f"{label},{path}\n" for label, path in zip(labels, peaks, strict=True)]
        (tmp_path / "samples.csv").write_text("".join(["cell_type,replicate,peaks\n", *rows]))
        return run_pipeline(tmp_path, "--samples", "samples.csv", "-resume").results

    run_resumed(["B1,", "B2,", "NK,"])
    results = run_resumed(["B,1", "B,2", "NK,"])
    assert read_tsv(results / "calls.tsv").columns[4:].tolist() == ["B", "NK"]
