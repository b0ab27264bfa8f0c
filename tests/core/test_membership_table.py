"""Compare `MembershipTable` with the equivalent data frame."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from chromlineage.core.membership_table import MembershipTable
from chromlineage.io.writing.text import format_loci
from chromlineage.io.writing.writers import render_content
from support import make_loci


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    loci = make_loci(30_000)
    loci = replace(loci, ids=pd.Index(["=1+1", '"quoted', "a\tb", *loci.ids[3:]]))
    rows = [np.arange(len(loci)), np.arange(0), *(np.sort(rng.choice(len(loci), size, False)) for size in (3, 9000))]
    codes = np.arange(len(rows)).repeat(list(map(len, rows)))
    change = np.where(rng.random(len(codes)) < 0.1, np.nan, rng.normal(size=len(codes)).round(1))
    member_columns = pd.DataFrame({"change": change.astype(np.float32), "q": rng.random(len(codes)).round(3)})
    locus_columns = pd.DataFrame({"gene": pd.Categorical.from_codes(rng.integers(-1, 2, len(loci)), ["@gene", "Ebf1"])})
    group_columns = pd.DataFrame({"group": ["all", "none", "=few", "many"], "child": list("abab")})
    return MembershipTable(loci, np.concatenate(rows), codes, group_columns, member_columns, locus_columns)


def test_to_frame_equals_the_join_of_the_component_tables(table):
    members = table.member_columns.assign(row=table.rows, code=table.codes)
    joined = members.join(table.loci.to_frame().join(table.locus_columns), on="row").join(
        table.group_columns, on="code"
    )
    frame = table.to_frame()
    assert list(frame) == ["chrom", "start", "end", "id", "group", "child", "change", "q", "gene"]
    expected = joined.sort_values(["row", "code"], ignore_index=True)[list(frame)]
    pd.testing.assert_frame_equal(frame.astype(object), expected.astype(object))


def test_rendered_table_equals_the_rendered_data_frame(table):
    text = b"".join(render_content(table))
    assert text == b"".join(render_content(table.to_frame()))
    assert text.splitlines()[1].split(b"\t")[3] == b"'=1+1"
    assert {line.count(b"\t") for line in text.splitlines()} == {8}


def test_select_top_members_includes_ties(table):
    frame = table.to_frame()
    ranks = frame["change"].abs().fillna(-1).groupby(frame["group"]).rank(method="min", ascending=False)
    pd.testing.assert_frame_equal(
        table.select_top_members("change", 10).to_frame(), frame[ranks <= 10].reset_index(drop=True)
    )


def test_cached_values_are_per_instance_and_freed_with_it():
    loci = make_loci(5)
    assert format_loci(loci) is format_loci(loci)
    assert format_loci(loci.take(slice(3, None))).to_pylist() == format_loci(loci).to_pylist()[3:]
    order = weakref.ref(loci.get_genome_order())
    del loci
    gc.collect()
    assert order() is None
