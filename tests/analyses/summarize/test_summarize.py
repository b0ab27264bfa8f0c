from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage.core.errors import InputError
from support import make_calls, make_groups, read_tsv, run_command

GROUP_NAMES = ["a/b", "A_b", "../up", "001", "."]


@pytest.fixture
def study(tmp_path):
    rng = np.random.default_rng(0)
    calls = make_calls(rng.random((200, 3)) < 0.4, ["T", "B+", "NK"]).to_frame()
    tables = {"calls": calls, "groups": calls.iloc[:, :4].assign(group=rng.choice(GROUP_NAMES, 200))}
    tables["signal"] = calls.assign(**{name: rng.choice([0.5, 2, 7, np.nan], 200) for name in calls.columns[4:]})
    tables["states"] = calls.assign(
        **{name: rng.choice(["Enh", "Quies", "Tss", None], 200) for name in calls.columns[4:]}
    )
    for seed, (name, table) in enumerate(tables.items()):
        table.sample(frac=1, random_state=seed).to_csv(tmp_path / name, sep="\t", index=False)
    return tables


def group_long_values(study, name):
    table = study[name].iloc[:, 4:].assign(group=study["groups"]["group"]).query("group != '.'")
    return table.melt("group", var_name="cell_type").groupby(["group", "cell_type"])["value"]


def test_summaries_equal_pandas(study, tmp_path):
    run_command(
        "summarize",
        *(argument for name in study for argument in (f"--{name}", tmp_path / name)),
        "-o",
        tmp_path / "out",
    )
    profiles = (
        read_tsv(tmp_path / "out/profiles.tsv", dtype={"group": str}).set_index(["group", "cell_type"]).sort_index()
    )
    assert list(profiles["size"]) == list(group_long_values(study, "calls").size())
    np.testing.assert_allclose(profiles["open_share"], group_long_values(study, "calls").mean())
    np.testing.assert_allclose(profiles["mean_signal"], group_long_values(study, "signal").mean(), rtol=1e-6)
    assert list(profiles["state"]) == list(group_long_values(study, "states").agg(lambda states: states.mode()[0]))
    expected = group_long_values(study, "states").value_counts(normalize=True)
    np.testing.assert_allclose(profiles["state_share"], expected.groupby(level=[0, 1]).max())
    state_fractions = read_tsv(tmp_path / "out/state_shares.tsv", dtype={"group": str}).set_index(
        ["group", "cell_type", "state"]
    )
    assert state_fractions["share"].to_dict() == pytest.approx(expected.to_dict())


def test_each_group_gets_a_sorted_bed_file_inside_the_output_directory(study, tmp_path):
    run_command("summarize", "--groups", tmp_path / "groups", "-o", tmp_path / "out")
    sizes = read_tsv(tmp_path / "out/sizes.tsv", dtype={"group": str})
    assert {f"beds/{path.name}" for path in (tmp_path / "out/beds").iterdir()} == set(sizes["file"])
    assert len(sizes) == 4
    for name, file in zip(sizes["group"], sizes["file"], strict=True):
        members = study["groups"][study["groups"]["group"] == name].iloc[:, :4]
        assert (tmp_path / "out" / file).read_text() == members.to_csv(sep="\t", header=False, index=False)


def test_matrices_may_differ_in_cell_types_but_not_lack_loci(study):
    profiles = chromlineage.summarize(study["groups"], study["calls"], study["signal"].drop(columns="NK")).profiles
    assert profiles["mean_signal"].isna().equals(profiles["cell_type"] == "NK")
    with pytest.raises(InputError, match=r"lacks \d+ of the groups' loci"):
        chromlineage.summarize(study["groups"], signal=study["signal"].head(100))


def test_empty_grouping_gives_empty_profiles(study, tmp_path):
    groups = replace(make_groups(np.full(200, -1)), names=())
    chromlineage.summarize(groups, study["calls"], study["signal"], study["states"]).save(tmp_path / "out")
    assert read_tsv(tmp_path / "out/profiles.tsv").shape == (0, 7)


def test_a_matrix_without_coordinates_gets_no_bed_files():
    calls = chromlineage.read_calls(pd.DataFrame({"B": [1, 1, 0], "T": [0, 0, 1]}))
    result = chromlineage.summarize(chromlineage.snapshot_index(calls, min_size=1).groups, calls)
    assert set(result.files()) == {"sizes.tsv", "profiles.tsv"}
    assert list(result.profiles["open_share"]) == [0, 1, 1, 0]
