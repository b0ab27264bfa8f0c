"""In-memory Python objects give the same results as the equivalent files."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse

import chromlineage as cl
from support import TEST_DATA, read_tsv

EDGES = [("HSC", "CMP"), ("HSC", "CLP"), ("CLP", "CD4 T")]


@pytest.mark.parametrize(
    "source",
    [EDGES, np.array(EDGES), nx.DiGraph(EDGES), cl.read_lineage(EDGES).to_networkx(), "(CMP,('CD4 T')CLP)HSC;"],
    ids=["list", "array", "graph", "exported graph", "Newick"],
)
def test_read_lineage_takes_objects(source):
    assert sorted(cl.read_lineage(source).edges()) == sorted(EDGES)


def test_a_newick_string_longer_than_a_file_name_is_an_input_of_a_tool(tmp_path):
    cell_types = cl.read_calls(TEST_DATA / "calls.tsv").cell_types
    newick = f"({','.join(map(repr, cell_types))}){'root' * 100};"
    for _ in range(2):  # the second save compares the inputs with the files that it replaces
        cl.check(calls=TEST_DATA / "calls.tsv", tree=newick).save(tmp_path)
    assert sorted(read_tsv(tmp_path / "lineage.tsv")["child"]) == sorted(cell_types)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (nx.Graph(EDGES), "undirected"),
        (nx.DiGraph({"A": ["B"], "C": []}), "'C' has no edge"),
        (["AB", "BC"], "has the item 'AB'"),
        ([("A", "B"), ("B", "A")], "cycle"),
    ],
)
def test_read_lineage_rejects_invalid_objects(source, message):
    with pytest.raises(cl.InputError, match=message):
        cl.read_lineage(source)


@pytest.mark.parametrize("convert", [np.asarray, sparse.csr_matrix])
def test_the_obs_of_a_bulk_anndata_is_the_sample_sheet(convert):
    anndata = pytest.importorskip("anndata")
    files = {"samples": TEST_DATA / "condition_samples.tsv", "counts": TEST_DATA / "counts.tsv"}
    obs, counts = read_tsv(files["samples"], index_col="sample").rename_axis(None), cl.read_signal(files["counts"])
    adata = anndata.AnnData(convert(counts.select_cell_types(list(obs.index)).values.T), obs)
    adata.var_names = counts.loci.format_regions()
    expected = cl.levels(**files, reference="wild_type")
    for sources in ({"counts": adata}, {"counts": files["counts"], "samples": adata.obs}):
        result = cl.levels(**sources, reference="wild_type")
        assert result.samples.equals(expected.samples)
        np.testing.assert_array_equal(result.levels.values, expected.levels.values)
    assert cl.run(counts=adata, reference="wild_type", figures="none")["levels"].samples.equals(expected.samples)
