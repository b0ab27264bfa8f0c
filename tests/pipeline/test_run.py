"""End-to-end tests of check, run and demo."""

import json
import shutil

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

import chromlineage
from chromlineage import InputError, Lineage, SettingError
from chromlineage.core.spec.tool import import_tool_spec
from chromlineage.pipeline.steps import STEPS
from chromlineage.simulation.atlas import simulate_atlas
from chromlineage.simulation.blood import PROGRAMMES
from support import TEST_DATA, make_calls, read_tsv, require_shared_data, run_command


def read_directory_contents(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    directory = tmp_path_factory.mktemp("demo")
    run_command("demo", "--seed", 3, "-o", directory)
    return directory


def test_demo_recovers_the_ground_truth(demo):
    clusters = chromlineage.read_groups(demo / "locus-cluster" / "groups.tsv")
    truth = chromlineage.read_groups(demo / "inputs" / "truth" / "programmes.tsv")
    true_codes = truth.codes[
        truth.loci.to_linear_positions(truth.loci.end).searchsorted(
            clusters.loci.to_linear_positions(clusters.loci.start)
        )
    ]
    is_assigned = clusters.drop_specific_groups().codes >= 0
    assert adjusted_rand_score(true_codes[is_assigned], clusters.codes[is_assigned]) > 0.6
    top_motifs = read_tsv(demo / "enrichment" / "motifs.tsv").groupby("group").first()["motif_name"]
    assert set(top_motifs) >= {motif for cell_types, motif, _ in PROGRAMMES.values() if cell_types}
    assert read_tsv(demo / "tree-cocluster" / "fit.tsv")["optimal"].all()
    assert set(read_tsv(demo / "tree-cocluster" / "projected.tsv")["cell_type"]) == {"Microglia"}
    assert not read_tsv(demo / "branches" / "cell_types.tsv")["misplaced"].any()
    assert sorted(read_directory_contents(demo)) == sorted(
        [*json.loads((demo / "summary.json").read_text())["files"], "summary.json"]
    )


def test_demo_variants_are_enriched_in_the_erythroid_lineage(demo):
    top_hit = (
        read_tsv(demo / "enrichment" / "regions.tsv").query("regions == 'red_cell_variants'").nsmallest(1, "p").iloc[0]
    )
    assert top_hit["group_name"] == "MEP lineage"
    assert top_hit["q"] < 1e-10


def test_the_steps_write_the_outputs_that_they_declare(demo):
    for step in json.loads((demo / "summary.json").read_text())["counts"]["steps"]:
        directory = demo if step == "report" else demo / step
        tool = step if step == "report" else json.loads((directory / "summary.json").read_text())["tool"]
        for output in import_tool_spec(tool.replace("-", "_")).outputs:
            assert output.optional or step == "check" or (directory / output.file).exists()
            if output.galaxy_column_names and (directory / output.file).exists():
                header = (directory / output.file).read_text().partition("\n")[0].removeprefix("#").replace("\t", ",")
                assert f"{header},".startswith(f"{output.galaxy_column_names},")


def test_individual_commands_reproduce_the_outputs_of_run(demo, tmp_path):
    calls, tree = ("--calls", demo / "calls.tsv"), ("--tree", demo / "inputs" / "tree.csv")
    sheet = "--samples", demo / "inputs" / "knockout_samples.tsv", "--reference", "wild_type"
    levels = "--levels", demo / "levels" / "levels.tsv"
    steps = {
        "locus-cluster": [*calls, *tree, *levels, "--seed", 3],
        "tree-cocluster": [*calls, *tree, *levels, "--groups", demo / "locus-cluster" / "groups.tsv", "--seed", 3],
        "snapshot-index": [*calls, *tree],
        "qda-rescue": [
            *calls,
            "--signal",
            demo / "quantify" / "signal.tsv",
            "--groups",
            demo / "snapshot-index" / "groups.tsv",
        ],
        "levels": ["--signal", demo / "quantify" / "sample_signal.tsv", *sheet],
        "compare": [*levels, *tree, "--genes", demo / "inputs" / "genes.gtf"],
        "branches": [*calls, *tree, *levels, "--genes", demo / "inputs" / "genes.gtf", "--seed", 3],
    }
    for step, arguments in steps.items():
        run_command(step, *arguments, "-o", tmp_path / step)
        assert read_directory_contents(tmp_path / step) == read_directory_contents(demo / step)


def test_outputs_are_independent_of_threads_and_input_order_and_a_rerun_removes_stale_files(tmp_path):
    study = shutil.copytree(TEST_DATA, tmp_path / "study")
    inputs = [
        "--samples",
        study / "samples.tsv",
        "--motifs",
        study / "motifs.jaspar",
        "--genome",
        study / "genome.fa.gz",
    ]
    inputs += ["--tree", study / "tree.csv", "--genes", study / "genes.gtf", "--resamples", 2, "--pdf"]
    run_command("run", *inputs, "--threads", 1, "-o", tmp_path / "a")
    for name, header_line_count in (("samples.tsv", 1), ("tree.csv", 1), ("peaks/HSC.narrowPeak", 0)):
        lines = (study / name).read_text().splitlines(keepends=True)
        (study / name).write_text("".join(lines[:header_line_count] + lines[header_line_count:][::-1]))
    run_command("run", *inputs, "--threads", 3, "-o", tmp_path / "b")
    assert read_directory_contents(tmp_path / "a") == read_directory_contents(tmp_path / "b")

    (tmp_path / "a" / "notes.txt").write_text("mine")
    for directory in ("a", "c"):
        run_command("run", "--calls", study / "calls.tsv", "--root", "HSC", "-o", tmp_path / directory)
    assert read_directory_contents(tmp_path / "a") == {**read_directory_contents(tmp_path / "c"), "notes.txt": b"mine"}
    assert json.loads((tmp_path / "c" / "summary.json").read_text())["counts"]["tree"] == "inferred"


def test_check_and_run_report_every_input_error_and_write_no_output(tmp_path):
    study = shutil.copytree(TEST_DATA, tmp_path / "study")
    (study / "peaks" / "NK.narrowPeak").unlink()
    (study / "peaks" / "HSC.narrowPeak").write_text("chr1\t10\t5\n")
    (study / "signal" / "Ery.bw").write_text("hello\n")
    (study / "tree.csv").write_text((study / "tree.csv").read_text().replace("CD8_T", "Cd8-T"))
    (study / "blacklist.bed").write_text("NC_1\t0\t5\n")
    inputs = ["--samples", study / "samples.tsv", "--tree", study / "tree.csv", "--blacklist", study / "blacklist.bed"]
    for tool in ("check", "run"):
        output = run_command("-q", tool, *inputs, "-o", tmp_path / "out", expected_exit_code=1)
        assert [line[:7] for line in output.splitlines()] == ["Error: "] * 5
        assert all(name in output for name in ("NK.narrowPeak", "HSC.narrowPeak, line 1", "Ery.bw", "Cd8-T", "NC_1"))
    assert not (tmp_path / "out").exists()


def test_check_writes_a_normalized_sample_sheet(tmp_path):
    (tmp_path / "sheet").write_text("Cell Type;Peaks\nB;s3://bucket/b.bed\nA;x/a.bed\n")
    run_command("check", "--samples", tmp_path / "sheet", "--skip-sample-files", "-o", tmp_path / "out")
    assert read_tsv(tmp_path / "out" / "samples.tsv")["peaks"].tolist() == ["x/a.bed", "s3://bucket/b.bed"]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"figures": "jpg"}, "figures must be one of"),
        ({"profiles": 2}, "--profiles requires a sample sheet"),
        ({"resamples": 1}, "resamples must be at least 2"),
        ({"order": ["Foo"]}, "--order contains 'Foo'"),
        ({"sub_lineage": "Foo"}, "--sub-lineage contains 'Foo'"),
        ({"sub_lineage": "HSC", "tree": None}, "requires --tree"),
        ({"root": "Foo", "tree": None}, "--root 'Foo'"),
        ({"k": 99}, "k = 99 exceeds"),
        ({"min_open": 99}, "min_open is 99"),
        ({"raw": True}, "no input or parameter 'raw'"),
    ],
)
def test_run_rejects_an_invalid_parameter_before_any_analysis(parameters, message, monkeypatch):
    monkeypatch.setattr("chromlineage.pipeline.runner.STEPS", [step for step in STEPS if step.directory == "check"])
    with pytest.raises((SettingError, InputError), match=message):
        chromlineage.run(**{"calls": TEST_DATA / "calls.tsv", "tree": TEST_DATA / "tree.csv", **parameters})


def test_invalid_usage_is_rejected():
    assert "not a writable directory" in run_command("demo", "-o", TEST_DATA / "tree.csv" / "out", expected_exit_code=1)
    run_command("run", "--tree", TEST_DATA / "tree.csv", "-o", "unused", expected_exit_code=2)
    with pytest.raises(SettingError, match="run has no input or parameter 'frd'"):
        chromlineage.run(calls=TEST_DATA / "calls.tsv", frd=0.1)
    with pytest.raises(InputError, match="needs two cell types"):
        chromlineage.run(calls=make_calls(np.ones((5, 1))))


@pytest.mark.parametrize(("cell_type_count", "locus_count"), [(2, 5), (3, 60), (4, 2000), (9, 40), (70, 1500)])
def test_studies_of_any_size_run_to_the_report(cell_type_count, locus_count):
    atlas = simulate_atlas(cell_type_count, locus_count, seed=cell_type_count)
    result = chromlineage.run(calls=atlas.calls, signal=atlas.signal, tree=atlas.lineage)
    assert result["snapshot-index"].counts["loci"] == len(atlas.calls.loci)
    assert "report.html" in result.files()


def test_run_accepts_special_characters_in_names_and_a_matrix_without_coordinates(tmp_path):
    names = ["NA", "001", "CD4+ T", "a/b", "it's", 'say "x"', "Zoë", "$(id)", "=1+1", "<b>"]
    atlas = simulate_atlas(len(names), 3000, seed=1)
    pd.DataFrame(atlas.calls.values.astype(int), columns=names).to_csv(tmp_path / "matrix.csv", index=False)
    Lineage(tuple(names), atlas.lineage.parents).to_frame().to_csv(tmp_path / "tree.csv", index=False)
    run_command("run", "--calls", tmp_path / "matrix.csv", "--tree", tmp_path / "tree.csv", "-o", tmp_path / "out")
    assert chromlineage.read_calls(tmp_path / "out" / "calls.tsv").cell_types == tuple(names)
    cell_clusters = pd.read_csv(
        tmp_path / "out" / "tree-cocluster" / "cell_clusters.tsv", sep="\t", dtype=str, na_filter=False
    )
    assert set(cell_clusters["cell_type"]) == set(names) - {"=1+1"} | {"'=1+1"}


def test_immgen_b_cells_and_t_cells_cluster_separately():
    directory = require_shared_data("immgen")
    result = chromlineage.run(directory / "samples.tsv", directory / "tree.csv")
    assert (result.counts["loci"], result.counts["open_calls"]) == (62_403, 369_200)
    coclusters = result["tree-cocluster"]
    cluster = coclusters.cell_clusters.set_index("cell_type")[f"k{coclusters.k}"]
    assert not set(cluster[cluster.index.str.startswith("B.")]) & set(cluster[cluster.index.str.match("T|preT")])
    assert set(coclusters.projected["cell_type"]) == {"IAP.SLN", "LEC.SLN", "MF.microglia.CNS"}


def test_snapshot_example_reproduces_the_authors_index_matrix():
    directory = require_shared_data("snapshot_example")
    result = chromlineage.run(
        directory / "samples.tsv", directory / "cd_tree.txt", colors=directory / "function_color_list.txt"
    )
    order = ["LSK", "CMP", "MEP", "GMP"]
    expected = chromlineage.read_calls(directory / "authors_output" / "snapshot.index.matrix.txt", order)
    assert list(result.calls.loci.format_regions()) == list(expected.loci.format_regions())
    assert np.array_equal(result.calls.select_cell_types(order).values, expected.values)
    assert result["quantify"].signal.values.shape == result["quantify"].states.values.shape == (742, 4)
