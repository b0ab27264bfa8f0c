"""Groups for the loci of one cell type or a small clade."""

import numpy as np
import pytest

import chromlineage as cl
from chromlineage.analyses.locus_cluster.specific import MAX_SPECIFIC_GROUPS, find_specific_groups
from chromlineage.simulation.atlas import simulate_atlas
from support import make_calls, require_shared_data

SPECIFIC_PROGRAMMES = {"cell003 only": [3], "cell009 only": [9], "cell005 and cell006 only": [5, 6]}


@pytest.fixture(scope="module")
def study():
    """Broad programmes, three specific ones of 300 loci, and spurious peaks in one or two random cell types."""
    atlas, rng = simulate_atlas(14, 8000, 6, seed=4), np.random.default_rng(0)
    names = sorted(atlas.calls.cell_types)
    broad_calls = atlas.calls.select_cell_types(names).values[atlas.calls.values.sum(axis=1) >= 3]
    specific_calls = np.repeat(
        [np.isin(np.arange(14), columns) for columns in SPECIFIC_PROGRAMMES.values()], 300, axis=0
    )
    spurious_calls = rng.permuted(np.arange(14) < np.repeat([1, 2], [200, 1500])[:, None], axis=1)
    return make_calls(np.r_[specific_calls, spurious_calls, broad_calls], names), atlas.lineage


def test_specific_programmes_get_named_groups_and_spurious_peaks_none(study):
    result = cl.locus_cluster(study[0])
    assert set(result.clusters.query("kind == 'specific'")["group_name"]) == set(SPECIFIC_PROGRAMMES)
    table = result.groups.to_frame()
    assert table["group_name"][:900].tolist() == np.repeat(list(SPECIFIC_PROGRAMMES), 300).tolist()
    assert set(table["placement"][:900]) == {"specific"}
    assert (table["group"][900:2600] == ".").mean() > 0.95


def test_specific_groups_do_not_affect_other_groups_or_cell_type_clusters(study):
    calls, tree = study
    groups, shared_groups = (cl.locus_cluster(calls, specific=specific).groups for specific in (True, False))
    assert groups.drop_specific_groups().names == shared_groups.names
    assert (groups.drop_specific_groups().codes == shared_groups.codes).all()
    actual, expected = (cl.tree_cocluster(calls, grouping.to_frame(), tree) for grouping in (groups, shared_groups))
    assert actual.cell_clusters.equals(expected.cell_clusters) and actual.fit.equals(expected.fit)


def test_excess_singleton_peaks_in_one_sample_remove_no_group(study):
    calls = make_calls(np.r_[study[0].values, np.tile(np.arange(14) == 5, (100_000, 1))], study[0].cell_types)
    sizes = cl.locus_cluster(calls).clusters.set_index("group_name")["size"]
    assert sizes[list(SPECIFIC_PROGRAMMES)].between(300, 350).all()


def test_only_the_largest_specific_groups_are_retained():
    labels = find_specific_groups(np.eye(100, dtype=bool), np.arange(100) + 1000, min_singleton_size=10, min_size=30)
    assert np.flatnonzero(labels >= 0).tolist() == list(range(100 - MAX_SPECIFIC_GROUPS, 100))


def test_group_names_propagate_to_every_table(study):
    calls, tree = study
    result = cl.run(calls=calls, tree=tree, regions={"first": calls.loci.to_frame()[:300]}, resamples=2)
    titles = result["locus-cluster"].groups.titles
    assert any("lineage" in title for title in titles.values())
    tables = [
        result["summarize"].sizes,
        result["summarize"].profiles,
        result["tree-cocluster"].accessibility,
        result["stability"].locus_groups,
        result["enrichment"].regions,
    ]
    assert all(table["group_name"].tolist() == [titles[group] for group in table["group"]] for table in tables)
    assert result["enrichment"].regions.sort_values("q")["group_name"].iloc[0] == "cell003 only"
    assert result["stability"].locus_groups.set_index("group_name")["stable"]["cell003 only"]


def test_the_cell_lines_of_one_tissue_form_a_clade():
    clusters = cl.locus_cluster(require_shared_data("encode_dhs/calls.tsv.gz")).clusters
    assert len(clusters) <= 60
    assert {"K562 only", "HepG2 only", "LNCaP_clone_FGC, MCF-7 and T47D only"} <= set(clusters["group_name"])
