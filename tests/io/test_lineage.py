"""Trees and sample sheets."""

import logging

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from chromlineage import InputError, read_lineage
from chromlineage.io.study.samples import collect_samples_and_errors, read_samples
from chromlineage.io.writing.writers import write_content
from chromlineage.simulation.atlas import generate_random_lineage
from support import require_shared_data

CELL_TYPES = ["HSC", "CD4+ T", "NA", "001"]
EDGES = "HSC,CLP\nCLP,CD4+ T\nCLP,NA\nHSC,001\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("trees")
    for name in ("a.bed", "b.bed", "c.bed", "a.bw"):
        (directory / name).touch()
    return directory / "input.dat"


def parse_tree(path, content, cell_types=CELL_TYPES):
    path.write_bytes(content.encode())
    return read_lineage(path, cell_types)


@pytest.mark.parametrize(
    "content",
    [
        EDGES,
        pytest.param("parent,child\n" + EDGES + ",\n" * 50_000, id="empty rows"),
        "mother cell,daughter cell\n" + EDGES,
        "\ufeffOur lineage;\r\n\r\nParent;Child\r\n" + EDGES.replace(",", ";").replace("\n", "\r\n") + ";\r\n",
        "child\tparent\tnote\nHSC\t\nCLP\tHSC\tx\nNA\tCLP\nCD4+ T\tCLP\n001\tHSC\n",
        "((NA:0.1,'CD4+ T':2e-3)CLP[&x=1]:1,\n001)HSC;\n",
        "(001, (CD4+ T, NA) CLP) HSC",
    ],
)
def test_every_tree_format_gives_the_same_edges(path, content):
    assert parse_tree(path, content).edges() == [("HSC", "001"), ("HSC", "CLP"), ("CLP", "CD4+ T"), ("CLP", "NA")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (EDGES + "NA,HSC\n", "cycle through.*'CLP'"),
        (EDGES + "x,y\ny,x\n", "cycle through.*'x'"),
        (EDGES + "x,y\n", "more than one root: 'HSC', 'x'"),
        ("x,001\nHSC,CLP\nCLP,NA\n", "more than one root"),
        (EDGES + "001,NA\n", "'NA' has more than one parent: '001', 'CLP'"),
        ("CLP,HSC\n001,HSC\n", "columns swapped"),
        (EDGES.replace("CD4+ T", "cd4_t"), "'cd4_t' where the data have 'CD4\\+ T'"),
        (EDGES + "CLP\n", "line 5"),
        ("parent,child\n", "no edges"),
        ("a,b\n" * 40_000, "limit of 30,000"),
        ("((HSC,NA),001;", "syntax error at"),
        ("(HSC,NA)HSC;", "more than once"),
        ("(a,b)c;", "none of the cell types"),
        ("".join(f"n{node},n{node + 1}\n" for node in range(5000)), "limit is 5,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_invalid_trees_are_rejected(path, content, message):
    with pytest.raises(InputError, match=message):
        parse_tree(path, content)


def test_a_cell_type_outside_the_tree_is_logged_with_its_closest_match(path, caplog):
    with caplog.at_level(logging.WARNING):
        parse_tree(path, EDGES, ["HSC", "CLP2"])
    assert (
        "'CLP2' is not in your tree file, and therefore not assigned to any branch; "
        "the unsampled node closest to 'CLP2' is 'CLP'"
    ) in caplog.text


@given(size=st.integers(2, 40), seed=st.integers(0, 99))
def test_trees_round_trip_in_any_order_and_as_newick(path, size, seed):
    lineage = generate_random_lineage(size, np.random.default_rng(seed))
    write_content(lineage.to_frame().sample(frac=1, random_state=seed), path)
    assert read_lineage(path).edges() == lineage.edges()

    def format_newick(node):
        subtrees = ",".join(format_newick(child) for child in reversed(lineage.children[node]))
        return (subtrees and f"({subtrees})") + lineage.names[node]

    assert parse_tree(path, format_newick(0) + ";", None).edges() == lineage.edges()


def test_newick_of_any_depth_and_with_unnamed_nodes(path):
    chain = "(" * 1000 + "n0" + "".join(f")n{node + 1}" for node in range(1000))
    assert parse_tree(path, chain, None).parents.tolist() == list(range(-1, 1000))
    assert parse_tree(path, "((a,b)100,(c,d)100);", None).edges() == parse_tree(path, "((d,c),(b,a));", None).edges()


def test_real_trees():
    assert len(read_lineage(require_shared_data("immgen/tree.csv"))) == 78
    assert read_lineage(require_shared_data("snapshot_example/cd_tree.txt")).names == ("LSK", "CMP", "GMP", "MEP")
    assert {"中", "国", "话"} < set(read_lineage(require_shared_data("formats/newick/ByteOrderMarkFile.nwk")).names)
    assert "Ginkgo" in read_lineage(require_shared_data("formats/newick/int_node_labels.nwk")).names


@pytest.mark.parametrize(
    "content",
    [
        "cell_type\tpeaks\tsignal\nNA\tb.bed\t\n001\ta.bed\ta.bw\nNA\tc.bed\n",
        "\ufeffStudy 7;;\r\n\r\nCell Type;Signal;Peaks\r\nNA;;c.bed\r\nNA;;b.bed\r\n001;a.bw;a.bed\r\n;;\r\n;;\r\n",
        "001\ta.bed\ta.bw\nNA\tb.bed\nNA\tc.bed\n",
    ],
)
def test_every_sheet_format_gives_the_same_samples(path, content):
    path.write_bytes(content.encode())
    actual = [(sample.cell_type, sample.replicate, sample.peaks.name, sample.signal) for sample in read_samples(path)]
    assert actual == [
        ("001", "", "a.bed", path.parent / "a.bw"),
        ("NA", "1", "b.bed", None),
        ("NA", "2", "c.bed", None),
    ]


def test_replicates_take_any_labels(path):
    path.write_text("cell_type,replicate,peaks\nB,6,a.bed\nB,1,b.bed\nB,4,c.bed\n")
    assert [(sample.replicate, sample.peaks.name) for sample in read_samples(path)] == [
        ("1", "b.bed"),
        ("4", "c.bed"),
        ("6", "a.bed"),
    ]


def test_every_error_of_a_sheet_is_reported(path):
    path.write_text("cell_type,peaks\nB,a.bed\nB,a.bed\nb,b.bed\nT,gone.bed\n,c.bed\nNK,\n")
    causes = ["same peaks file twice", "differ only in case", "does not exist", "cell type is missing", "has no file"]
    for line, (error, cause) in enumerate(zip(collect_samples_and_errors(path)[1], causes, strict=True), start=3):
        assert f"line {line}: " in str(error)
        assert cause in str(error)
