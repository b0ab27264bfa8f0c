"""Replicate averaging, scatter-gather jobs and the Snapshot authors' example."""

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage.core.errors import InputError
from support import read_tsv, require_shared_data, run_command

LOCI = pd.DataFrame({"chrom": "chr1", "start": [0, 10, 20], "end": [10, 20, 30]})
SAMPLE_LABELS = [("NK 1:é", "1"), ("NK 1:é", "4"), ("NK 1:é", "6"), ("NA", ""), ("001", "")]


def write_track(path, values):
    path.write_text("".join(f"chr1\t{10 * i}\t{10 * i + 10}\t{value}\n" for i, value in enumerate(values)))
    return str(path)


def write_sheet(path, rows):
    path.write_text("cell_type\treplicate\tsignal\tstates\n" + "".join("\t".join(row) + "\n" for row in rows))
    return path


def test_replicates_have_equal_weight_regardless_of_total_signal(tmp_path):
    tracks = {"deep": [100, 200, 100], "shallow": [2, 1, 1], "empty": [0, 0, 0], "alone": [5, 6, 7]}
    paths = [write_track(tmp_path / name, values) for name, values in tracks.items()]
    result = chromlineage.quantify(pd.DataFrame({"cell_type": ["A", "A", "A", "B"], "signal": paths}), LOCI)
    np.testing.assert_allclose(result.signal.values.T, [202 * np.array([0.375, 0.375, 0.25]), [5, 6, 7]])
    assert sorted(result.samples["scale"]) == [0, 0.505, 1, 50.5]
    assert result.states is None


def test_replicates_in_different_units_are_rejected(tmp_path):
    paths = [write_track(tmp_path / "coverage", [1, 2, 3]), write_track(tmp_path / "fragments", ["ACGT-1"])]
    with pytest.raises(InputError, match="mix fragment counts with mean coverage"):
        chromlineage.quantify(pd.DataFrame({"cell_type": "A", "signal": paths}), LOCI)


def test_merged_parts_are_byte_identical_to_a_single_job(tmp_path):
    rng = np.random.default_rng(0)
    rows = [
        (
            *sample,
            write_track(tmp_path / f"signal{i}", rng.lognormal(i, 3, 200)),
            write_track(tmp_path / f"states{i}", rng.choice(["0", "Enh", "=x", "NA", f"own{i}"], 200)) if i else "",
        )
        for i, sample in enumerate(SAMPLE_LABELS)
    ]
    loci = tmp_path / "loci.bed"
    loci.write_text("".join(f"chr1\t{start}\t{start + 25}\n" for start in rng.permutation(1900)[:300]))
    sheet = write_sheet(tmp_path / "sheet", rows)
    run_command("quantify", "--samples", sheet, "--loci", loci, "--threads", 2, "-o", tmp_path / "whole")
    part_arguments = []
    for i, row in enumerate(rows):
        run_command(
            "quantify", "--samples", write_sheet(sheet, [row]), "--loci", loci, "--raw", "-o", tmp_path / f"part{i}"
        )
        part_arguments = ["--parts", tmp_path / f"part{i}" / ("part.tsv" if i % 2 else ""), *part_arguments]
    run_command("quantify", *part_arguments, "--loci", loci, "--threads", 1, "-o", tmp_path / "joined")
    for name in ("signal.tsv", "states.tsv", "samples.tsv", "summary.json"):
        assert (tmp_path / "joined" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()
    assert list(read_tsv(tmp_path / "joined" / "signal.tsv").columns[4:]) == ["001", "NA", "NK 1:é"]

    with pytest.raises(InputError, match="other loci"):
        chromlineage.quantify(loci=LOCI, parts=[tmp_path / "part0"])
    with pytest.raises(InputError, match="is not a part"):
        chromlineage.quantify(loci=loci, parts=[tmp_path / "whole" / "signal.tsv"])
    assert "twice" in run_command(
        "quantify", *part_arguments, *part_arguments, "--loci", loci, "-o", tmp_path / "x", expected_exit_code=2
    )
    assert "either" in run_command("quantify", "--loci", loci, "-o", tmp_path / "x", expected_exit_code=2)


def test_cell_types_without_a_track(tmp_path, caplog):
    track = write_track(tmp_path / "track", [1, 2, 3])
    result = chromlineage.quantify(write_sheet(tmp_path / "sheet", [("A", "", track, ""), ("B", "", "", track)]), LOCI)
    assert (result.signal.cell_types, result.states.cell_types) == (("A",), ("B",))
    assert "signal.tsv omits 'B'" in caplog.text
    with pytest.raises(InputError, match="no sample has a signal or states file"):
        chromlineage.quantify(pd.DataFrame({"cell_type": ["A"], "peaks": [track]}), LOCI)


def test_snapshot_example_matches_the_published_output(tmp_path):
    directory = require_shared_data("snapshot_example")
    file_list = directory / "peak_signal_list.txt"
    calls = chromlineage.binarize(file_list, chromlineage.master_list(file_list).loci).calls

    def read_published_matrix(reader, name):
        return reader(directory / "authors_output" / f"snapshot.{name}.matrix.txt", ["LSK", "CMP", "MEP", "GMP"])

    published_calls = read_published_matrix(chromlineage.read_calls, "index").select_cell_types(calls.cell_types)
    assert len(calls.loci) == 742
    assert list(calls.loci.format_regions()) == list(published_calls.loci.format_regions())
    np.testing.assert_array_equal(calls.values, published_calls.values)

    result = chromlineage.quantify(directory / "samples.tsv", calls.loci)
    np.testing.assert_array_equal(chromlineage.quantify(file_list, calls.loci).signal.values, result.signal.values)
    published_signal = read_published_matrix(chromlineage.read_signal, "signal").select_cell_types(calls.cell_types)
    assert np.corrcoef(published_signal.values.ravel(), result.signal.values.ravel())[0, 1] > 0.96
    published_states = read_published_matrix(chromlineage.read_states, "function").select_cell_types(calls.cell_types)
    assert (
        np.array(published_states.labels)[published_states.values]
        == np.array(result.states.labels)[result.states.values]
    ).mean() > 0.93
