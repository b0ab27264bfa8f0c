import json
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import chromlineage
from chromlineage.analyses.snapshot_index.index_sets import choose_min_size
from chromlineage.core.errors import SettingError
from support import make_calls, read_tsv, require_shared_data, run_command

TREE = pd.DataFrame(
    [("HSC", "CMP"), ("HSC", "CLP"), ("CMP", "MEP"), ("CMP", "GMP"), ("MEP", "ERY"), ("CLP", "B")],
    columns=["parent", "child"],
)
CELL_TYPES = ["ERY", "outside", "B", "GMP", "HSC", "MEP", "CMP"]


@given(st.sampled_from([1, 2, 4, 13, 64, 65, 300]), st.integers(1, 8), st.integers(0, 1000))
def test_sets_match_naive_row_counts(cell_type_count, min_size, seed):
    rng = np.random.default_rng(seed)
    values = (rng.random((6, cell_type_count)) < 0.5)[rng.integers(6, size=60)] ^ (
        rng.random((60, cell_type_count)) < 0.3 / cell_type_count
    )
    indices = ["_".join(str(int(call)) for call in row) for row in values]
    sizes = Counter(index for index in indices if "1" in index)
    result = chromlineage.snapshot_index(make_calls(values), min_size=min_size)
    assert list(result.groups.to_frame()["group"]) == [index if sizes[index] >= min_size else "." for index in indices]
    abundant_sets = sorted((index, size) for index, size in sizes.items() if size >= min_size)
    assert list(zip(result.sets["group"], result.sets["size"], strict=True)) == abundant_sets
    assert dict(zip(result.sizes["size"], result.sizes["sets"], strict=True)) == Counter(sizes.values())
    assert result.counts["abundant_share"] == sum(size for _, size in abundant_sets) / max(sizes.total(), 1)


def test_automatic_size_equals_scipys_negative_binomial():
    rng = np.random.default_rng(0)
    sizes = np.r_[1 + rng.negative_binomial(0.6, 0.15, 1500), rng.integers(25, 3000, 70)]
    background = sizes[sizes <= np.percentile(sizes, 95)]
    probability = background.mean() / background.var(ddof=1)
    q_values = stats.false_discovery_control(
        stats.nbinom.sf(sizes, background.mean() * probability / (1 - probability), probability)
    )
    assert choose_min_size(sizes, 13) == (sizes[q_values < 0.01].min(), "negative-binomial")


@pytest.mark.parametrize(
    ("sizes", "cell_type_count", "expected"),
    [
        ([5000, 4000, 3000], 2, 100),
        ([50, 40, 6, 4], 3, 40),
        ([1] * 5000 + [30, 200], 78, 79),
        (range(200, 1400), 12, 400),
        ([], 4, 5),
    ],
)
def test_automatic_size_falls_back_to_the_coverage_rule(sizes, cell_type_count, expected):
    assert choose_min_size(np.array(sizes, dtype=int), cell_type_count) == (expected, "coverage")


@pytest.mark.parametrize(
    ("parameters", "expected_order"),
    [
        ({}, "ERY outside B GMP HSC MEP CMP"),
        ({"tree": TREE}, "HSC B CMP GMP MEP ERY outside"),
        ({"tree": TREE, "order": ["GMP", "B"]}, "GMP B"),
        ({"tree": TREE, "sub_lineage": "CMP"}, "CMP GMP MEP ERY"),
        ({"tree": TREE, "sub_lineage": ["HSC", "MEP"]}, "HSC CMP MEP ERY"),
        ({"tree": TREE, "sub_lineage": ["HSC", "GMP", "CLP"]}, "HSC B CMP GMP"),
    ],
)
def test_index_order_follows_tree_order_and_sub_lineage(parameters, expected_order):
    values = np.random.default_rng(0).random((40, len(CELL_TYPES))) < 0.5
    result = chromlineage.snapshot_index(make_calls(values, CELL_TYPES), min_size=1, **parameters)
    assert result.order == tuple(expected_order.split())
    rows = pd.DataFrame(values.astype(int).astype(str), columns=CELL_TYPES)[expected_order.split()].to_numpy()
    assert list(result.groups.to_frame()["group"]) == ["_".join(row) if "1" in row else "." for row in rows]


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"order": ["B", "T"]}, "contains 'T', but the calls have"),
        ({"order": ["B", "B"]}, "more than once"),
        ({"sub_lineage": "CMP"}, "requires --tree"),
        ({"tree": TREE, "sub_lineage": "T"}, "contains 'T', but the tree has"),
        ({"tree": TREE, "sub_lineage": ["CMP", "B"]}, "'B' does not descend from 'CMP'"),
        ({"min_size": 0}, "at least 1"),
    ],
)
def test_invalid_parameters_are_rejected(parameters, message):
    with pytest.raises(SettingError, match=message):
        chromlineage.snapshot_index(make_calls(np.eye(7), CELL_TYPES), **parameters)


def test_chromcoclusters_matrix_has_no_coordinates(tmp_path):
    (tmp_path / "matrix.csv").write_text("B,T,NK\n1,0,1\n1,0,1\n0,1,0\n")
    run_command(
        "snapshot-index", "--calls", tmp_path / "matrix.csv", "--min-size", 2, "--order", "T,B,NK", "-o", tmp_path
    )
    assert list(read_tsv(tmp_path / "groups.tsv")["group"]) == ["0_1_1", "0_1_1", "."]
    assert json.loads((tmp_path / "summary.json").read_text())["counts"]["index_order"] == ["T", "B", "NK"]


def test_blood13():
    counts = chromlineage.snapshot_index(require_shared_data("simulated/blood13/calls.tsv.gz")).counts
    assert (counts["min_size"], counts["abundant_sets"]) == (56, 116)


@pytest.mark.parametrize("name", ["simulated/atlas78", "vision11", "encode_dhs"])
def test_automatic_size_gives_bounded_set_count_and_coverage(name):
    counts = chromlineage.snapshot_index(require_shared_data(f"{name}/calls.tsv.gz")).counts
    assert 50 <= counts["abundant_sets"] <= 1000
    assert counts["abundant_share"] > 0.45
