import pytest

from chromlineage.core.errors import InputError
from chromlineage.io.trees.lineage import read_lineage


def read_tree(tmp_path, unsampled_node, *unmatched_cell_types):
    (tmp_path / "tree.csv").write_text(f"parent,child\nHSC,MPP\nMPP,{unsampled_node}\n")
    return read_lineage(tmp_path / "tree.csv", ["HSC", "MPP", *unmatched_cell_types])


@pytest.mark.parametrize(("node", "name"), [("B.MZ.Sp", "B.ZM.Sp"), ("Neut", "Nuet"), ("CD4+ T", "cd4_t")])
def test_a_typo_is_rejected_with_the_matching_node(tmp_path, node, name):
    with pytest.raises(InputError) as error:
        read_tree(tmp_path, node, name)
    assert f"the tree has {node!r} where the data have {name!r}" in str(error.value)


@pytest.mark.parametrize("names", [("B_R1", "B_R2"), ("b.rep1",), ("B replicate 2",)])
def test_replicates_listed_as_cell_types_are_rejected(tmp_path, names):
    with pytest.raises(InputError, match=rf"'B' has no sample, while the data have '{names[0]}'.*replicates"):
        read_tree(tmp_path, "B", *names)


@pytest.mark.parametrize(
    ("node", "names"),
    [
        ("MEP", ["GMP-A"]),
        ("MEP", ["EMP"]),
        ("CMP", ["GMP"]),
        ("P3", ["P1", "P2"]),
        ("P", ["P1", "P2"]),
        ("d12", ["d10", "d11", "d21"]),
        ("day_12", ["day_21", "day_11"]),
        ("B.PB.Sp", ["B.PC.Sp"]),
        ("NK.27+11b-.BM", ["NK.27-11b+.BM"]),
    ],
)
def test_other_cell_types_are_projected_without_a_suggestion(tmp_path, caplog, node, names):
    read_tree(tmp_path, node, *names)
    assert caplog.text.endswith("and therefore not assigned to any branch\n")


@pytest.mark.parametrize(("node", "name"), [("Monocyte", "Monocytes"), ("Neutrophil", "Neutrophl"), ("B", "B_1")])
def test_a_similar_name_is_suggested(tmp_path, caplog, node, name):
    read_tree(tmp_path, node, name)
    assert f"closest to {name!r} is {node!r}" in caplog.text
