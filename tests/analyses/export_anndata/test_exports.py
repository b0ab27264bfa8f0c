"""The AnnData and the genome browser tracks against their source tables."""

import re

import numpy as np
import pandas as pd
import pytest

import chromlineage as cl
from support import TEST_DATA, make_calls, make_groups, read_tsv

anndata = pytest.importorskip("anndata")


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    result = cl.run(cells=TEST_DATA / "cells.h5ad", by="cell_type", tree=TEST_DATA / "tree.csv", k=3, anndata=True)
    result.save(directory := tmp_path_factory.mktemp("run"))
    return result, directory


def test_anndata_and_its_h5ad_file_match_the_result_tables(study, tmp_path):
    result, directory = study
    result.to_anndata().write_h5ad(tmp_path / "resaved.h5ad")
    calls, changes = read_tsv(directory / "calls.tsv", index_col="id"), read_tsv(directory / "branches/changes.tsv")
    files = tmp_path / "resaved.h5ad", directory / "export-anndata/study.h5ad"
    for adata in result.to_anndata(), *map(anndata.read_h5ad, files):
        assert adata.to_df("calls").T.to_dict() == calls.iloc[:, 3:].to_dict()
        assert np.array_equal(adata.X, adata.layers["levels"])
        assert adata.X[adata.layers["calls"] == 1].mean() > adata.X[adata.layers["calls"] == 0].mean() + 1
        assert adata.var["start"].tolist() == calls["start"].tolist()
        groups = read_tsv(directory / "locus-cluster/groups.tsv")
        for column in "group", "group_name":
            assert adata.var[column].cat.add_categories(".").fillna(".").tolist() == groups[column].tolist()
        assert adata.obs.loc["Ery", "parent"] == "MEP" and pd.isna(adata.obs.loc["HSC", "parent"])
        for change, sign in ("gained", 1), ("lost", -1):
            branch_changes = changes[(changes["child"] == "GMP") & (changes["change"] == change)]
            assert (
                adata.var_names[adata.to_df("change").loc["GMP"] == sign].tolist()
                == branch_changes["id"].tolist()
                != []
            )
        np.testing.assert_allclose(adata.uns["changes"]["log2_fold_change"], changes["log2_fold_change"], rtol=1e-6)


def test_a_study_without_changes_is_saved(tmp_path):
    calls, tree = make_calls([[1, 1], [0, 0]], ["A", "B/C"]), pd.DataFrame({"parent": ["A"], "child": ["B/C"]})
    result = cl.export_anndata(calls, changes=cl.branches(calls, tree, permutations=0).changes)
    result.to_anndata().X[:] = 7  # a copy
    result.save(tmp_path)
    assert anndata.read_h5ad(tmp_path / "study.h5ad").to_df().loc["B/C"].tolist() == [1, 0]


def read_track(path):
    """Read a BED9 track, and validate it against UCSC's format."""
    header, *lines = path.read_text().splitlines()
    assert re.fullmatch(r'track name="[^"<>\s]+" description="[^"<>\s]+" itemRgb="On"', header)
    assert all(re.fullmatch(r"\S+\t(\d+)\t(\d+)\t[^\s<>\"]+\t0\t\.\t\1\t\2\t\d+,\d+,\d+", line) for line in lines)
    table = pd.DataFrame(map(str.split, lines), columns=range(9))
    assert table[1].astype(int).groupby(table[0]).is_monotonic_increasing.all()
    return table.assign(id=table[0] + ":" + table[1] + "-" + table[2])


def test_tracks_of_the_groups_and_of_each_branch(study):
    _, directory = study
    track, groups = read_track(directory / "summarize/groups.bed"), read_tsv(directory / "locus-cluster/groups.tsv")
    grouped_loci = groups[groups["group"] != "."]
    assert (
        dict(zip(track["id"], track[3].str.split(":").str[0], strict=True))
        == grouped_loci.set_index("id")["group"].to_dict()
    )
    assert (track.groupby(3)[8].nunique() == 1).all() and track[8].nunique() > 3
    track, changes = read_track(directory / "branches/tracks/GMP.bed"), read_tsv(directory / "branches/changes.tsv")
    expected_groups = changes[changes["child"] == "GMP"].set_index("id")["group"]
    assert track.set_index("id")[3].to_dict() == expected_groups.to_dict() and track[8].nunique() == 2


def test_group_names_are_sanitized_in_a_track(tmp_path):
    cl.summarize(make_groups([0, 1]).to_frame().assign(group=['a "b" <i>', "=c d"])).save(tmp_path)
    assert read_track(tmp_path / "groups.bed")[3].tolist() == ["a_b_i_", "_c_d"]
