from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import chromlineage
from chromlineage.core.digests import (
    compute_calls_digest,
    compute_groups_digest,
    compute_loci_digest,
    compute_tree_digest,
)
from chromlineage.core.errors import InputError
from chromlineage.io.tables.groups import read_memberships
from chromlineage.simulation.atlas import simulate_atlas
from support import make_calls, make_groups


@given(st.integers(2, 30), st.integers(2, 20), st.integers(0, 10**6))
def test_calls_digest_ignores_order_and_detects_changed_values(locus_count, cell_type_count, seed):
    rng = np.random.default_rng(seed)
    calls = make_calls(rng.random((locus_count, cell_type_count)) < 0.5)
    shuffled = calls.take(rng.permutation(locus_count)).select_cell_types(rng.permutation(calls.cell_types).tolist())
    assert compute_calls_digest(shuffled) == compute_calls_digest(calls)

    flipped = calls.values.copy()
    flipped[rng.integers(locus_count), rng.integers(cell_type_count)] ^= True
    for values in (flipped, np.roll(calls.values, 1, axis=0), np.roll(calls.values, 1, axis=1)):
        is_same = np.array_equal(values, calls.values)
        assert (compute_calls_digest(replace(calls, values=values)) == compute_calls_digest(calls)) == is_same


def test_groups_digest_depends_on_members_and_not_on_representation():
    groups = make_groups([0, 0, 1, 1, -1])
    member_table = groups.to_frame().iloc[[3, 0, 2, 1]].assign(chrom="1", id=list("abcd"))
    assert compute_groups_digest(read_memberships(member_table)) == compute_groups_digest(groups)
    other_groupings = [make_groups(codes) for codes in ([0, 1, 0, 1, -1], [1, 1, 0, 0, -1], [0, 0, 1, -1, 1])]
    assert len({compute_groups_digest(grouping) for grouping in (groups, *other_groupings)}) == 4


def test_loci_without_coordinates_are_hashed_by_id():
    table = pd.DataFrame({"id": ["x", "y", "z"], "A": [1, 0, 1], "B": [0, 1, 1]})
    first, second, renamed = map(chromlineage.read_calls, (table, table[::-1], table.assign(id=["y", "x", "z"])))
    assert compute_calls_digest(first) == compute_calls_digest(second) != compute_calls_digest(renamed)


def test_digests_are_stable_across_releases():
    calls, tree = make_calls([[1, 0], [1, 1]]), chromlineage.Lineage.from_edges([("c0", "c1")])
    digests = [
        compute_loci_digest(calls.loci),
        compute_calls_digest(calls),
        compute_groups_digest(make_groups([0, 1])),
        compute_tree_digest(tree),
    ]
    assert digests == ["xe43c05c973e922f3", "x1d8fd9865d65537a", "xb6fd6a613931334d", "x6f0b84cea8346cf8"]


@pytest.fixture(scope="module")
def atlas():
    return simulate_atlas(8, 600, 4)


def test_input_digests_are_equal_for_shuffled_files_and_in_memory_objects(atlas, tmp_path):
    paths = [tmp_path / name for name in ("calls.tsv", "groups.tsv", "tree.tsv")]
    calls = atlas.calls.select_cell_types(atlas.calls.cell_types[::-1])
    for path, content in zip(paths, (calls, atlas.programmes, atlas.lineage), strict=True):
        content.to_frame().sample(frac=1, random_state=0).to_csv(path, sep="\t", index=False)
    made_from = chromlineage.tree_cocluster(atlas.calls, atlas.programmes, atlas.lineage, k=2).summary()["made_from"]
    assert set(made_from) == {"loci", "calls", "groups", "tree"}
    assert chromlineage.tree_cocluster(*paths, k=2).summary()["made_from"] == made_from


def test_enrichment_rejects_coclusters_of_other_groups(atlas, tmp_path):
    result = chromlineage.tree_cocluster(atlas.calls, atlas.programmes, atlas.lineage, k=2)
    result.save(tmp_path)
    regions = {"bound": atlas.calls.loci.to_frame().head(50)}
    shuffled = replace(atlas.programmes, codes=np.random.default_rng(0).permutation(atlas.programmes.codes))
    for coclusters in (result.accessibility, tmp_path / "accessibility.tsv"):
        assert len(
            chromlineage.enrichment(atlas.calls, atlas.programmes, regions=regions, coclusters=coclusters).regions
        )
        with pytest.raises(InputError, match="has different loci than in --groups"):
            chromlineage.enrichment(atlas.calls, shuffled, regions=regions, coclusters=coclusters)
