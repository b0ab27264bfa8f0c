"""Display names of groups, and their round trip through a groups file."""

from dataclasses import replace

import numpy as np
import pytest

import chromlineage as cl
from chromlineage.analyses.summarize.group_names import name_groups
from chromlineage.io.writing.output import save_file
from support import make_groups

BLOOD_LINEAGE = cl.Lineage.from_edges(
    (parent, child)
    for parent, children in {
        "HSC": "CMP CLP",
        "CMP": "MEP GMP",
        "MEP": "Ery Mk",
        "CLP": "proB unnamed_1 NK",
        "proB": "B",
        "B": "plasma",
        "unnamed_1": "CD4 CD8",
    }.items()
    for child in children.split()
)
SAMPLED_CELL_TYPES = ["HSC", "CMP", "MEP", "Ery", "Mk", "GMP", "B", "plasma", "CD4", "CD8", "NK", "stroma"]


def make_open_fractions(open_cell_types, high=0.8, low=0.1):
    return np.where(np.isin(SAMPLED_CELL_TYPES, open_cell_types.split()), high, low)


@pytest.mark.parametrize(
    ("row", "name"),
    [
        (make_open_fractions("B plasma"), "B lineage"),
        (make_open_fractions("B plasma", 0.3, 0.02), "weak in B lineage"),
        (make_open_fractions("Ery", 0.1, 0.8), "all but Ery"),
        (make_open_fractions("MEP Ery Mk", 0.1, 0.8), "all but MEP lineage"),
        (make_open_fractions("B plasma CD4 CD8"), "CLP lineage except NK"),
        (make_open_fractions("CD4 CD8"), "CD4 and CD8"),
        (make_open_fractions("MEP Ery Mk stroma"), "MEP lineage and stroma"),
        (make_open_fractions("Ery", 1, 0), "Ery only"),
        (make_open_fractions("", low=0.9), "all cell types"),
        (make_open_fractions("", low=0), "closed everywhere"),
    ],
)
def test_a_group_is_named_after_where_it_is_open(row, name):
    assert name_groups(row[None], SAMPLED_CELL_TYPES, BLOOD_LINEAGE) == (name,)
    assert name_groups(row[None, ::-1], SAMPLED_CELL_TYPES[::-1], BLOOD_LINEAGE) == (name,)


def test_a_long_list_keeps_the_most_open_cell_types():
    row = np.r_[np.linspace(0.6, 0.9, 8), np.zeros(12)] + 0.01
    names = [f"cell_type_{number}" for number in range(20)]
    assert name_groups(row[None], names) == ("cell_type_7, cell_type_6 and 6 more",)


def test_duplicate_names_get_the_open_fraction_as_a_suffix():
    rows = np.array(
        [make_open_fractions("B plasma", 0.9), make_open_fractions("B plasma", 0.6), make_open_fractions("NK")]
    )
    assert name_groups(rows, SAMPLED_CELL_TYPES, BLOOD_LINEAGE) == (
        "B lineage (90% open)",
        "B lineage (60% open)",
        "NK",
    )


def test_names_round_trip_through_a_file_but_are_dropped_for_merged_groups(tmp_path):
    titles = {"g0": "-/- only", "g1": "all but B, T and NK", "g2": "T lineage"}
    groups = replace(make_groups([0, 1, -1, 2, 1]), titles=titles)
    save_file(tmp_path / "groups.tsv", groups)
    assert cl.read_groups(tmp_path / "groups.tsv").titles == titles
    assert cl.read_groups(tmp_path / "groups.tsv", groups.loci).titles == titles
    merged = groups.to_frame().astype({"group": str}).replace({"group": {"g2": "g1"}})
    assert cl.read_groups(merged).titles == {"g0": "-/- only"}
