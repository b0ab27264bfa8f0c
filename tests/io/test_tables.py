"""Matrices, loci and groups: round trips, joins and corrupt files."""

import contextlib
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import chromlineage
from chromlineage import Grouping, InputError, Matrix
from chromlineage.io.intervals.peaks import read_peaks
from chromlineage.io.intervals.sizes import read_chromosome_sizes
from chromlineage.io.parsing import text
from chromlineage.io.parsing.table import read_lines
from chromlineage.io.study.samples import read_samples
from chromlineage.io.tables.groups import read_memberships
from chromlineage.io.writing.writers import write_content
from support import TEST_DATA, make_calls, make_loci, read_tsv, require_shared_data

EDGE_CASE_NAMES = [
    "NA",
    "001",
    "CD4+ T",
    "a/b",
    "it's",
    'say "x"',
    '"q"',
    "Zoë",
    "$(id)",
    "=1+1",
    "-Dox",
    "@x",
    "a,b",
    "#1",
]
names_strategy = st.lists(st.sampled_from(EDGE_CASE_NAMES), min_size=1, max_size=5, unique=True)
VALID_CALLS_TEXT = "#chrom\tstart\tend\tid\tA\tB\nchr1\t0\t500\tx\t1\t0\nchr2\t1000\t1500\ty\t0\t1\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "table.dat"


@given(cell_types=names_strategy, row_count=st.integers(1, 20), seed=st.integers(0, 99))
def test_matrices_round_trip_through_files_and_frames(path, cell_types, row_count, seed):
    rng = np.random.default_rng(seed)
    shape = (row_count, len(cell_types))
    calls = make_calls(rng.random(shape) < 0.5, cell_types)
    signal = replace(calls, values=np.where(calls.values, rng.lognormal(0, 5, shape), np.nan).astype(np.float32))
    states = replace(calls, values=rng.integers(0, 3, shape).astype(np.int16), labels=("0", "12", "Enh A"))
    for matrix, reader in (
        (calls, chromlineage.read_calls),
        (signal, chromlineage.read_signal),
        (states, chromlineage.read_states),
    ):
        write_content(matrix, path)
        for source in (path, matrix.to_frame()):
            pd.testing.assert_frame_equal(reader(source).to_frame().astype("str"), matrix.to_frame().astype("str"))


@given(groups=names_strategy.filter(lambda group_names: "NA" not in group_names), seed=st.integers(0, 99))
def test_groups_round_trip_in_any_row_order(path, groups, seed):
    rng = np.random.default_rng(seed)
    grouping = Grouping(make_loci(30), tuple(groups), rng.integers(-1, len(groups), 30))
    write_content(grouping.to_frame().sample(frac=1, random_state=seed), path)
    assert list(chromlineage.read_groups(path, grouping.loci).to_frame()["group"]) == list(grouping.to_frame()["group"])


@given(ids=names_strategy)
def test_loci_round_trip(path, ids):
    loci = replace(make_loci(len(ids)), ids=pd.Index(ids))
    write_content(loci, path)
    pd.testing.assert_frame_equal(chromlineage.read_loci(path).to_frame(), loci.to_frame())


def test_spreadsheet_formulas_are_escaped(path):
    write_content(
        pd.DataFrame({"=h": ["=1+1", "+cmd|x", "-Dox", "a\tb"], "flag": True, "x": [-0.0, 1 / 3, None, 2]}), path
    )
    assert (
        path.read_text() == "'=h\tflag\tx\n'=1+1\ttrue\t0\n'+cmd|x\ttrue\t0.3333333333\n-Dox\ttrue\tNA\na b\ttrue\t2\n"
    )


@given(seed=st.integers(0, 99))
def test_tables_are_joined_by_locus_and_name(seed):
    rng = np.random.default_rng(seed)
    signal = Matrix(make_loci(20), ("a", "b", "c"), rng.random((20, 3)).astype(np.float32))
    shuffled = signal.take(rng.permutation(20)).select_cell_types(["c", "a", "b"]).to_frame().assign(chrom="1")
    like = make_calls(np.ones((15, 2)), ["b", "a"])
    assert np.array_equal(chromlineage.read_signal(shuffled, like=like).values, signal.values[:15, [1, 0]])


def test_a_join_reports_missing_columns_and_loci():
    calls = make_calls(np.ones((3, 2)))
    with pytest.raises(InputError, match="no column for 'c1'"):
        chromlineage.read_signal(calls.to_frame().drop(columns="c1"), like=calls)
    with pytest.raises(InputError, match="lacks 1 of the calls' loci, such as chr1:2000-2500"):
        chromlineage.read_signal(calls.to_frame().head(2), like=calls)
    with pytest.raises(InputError, match="line 4: chr1:2000-2500 is not a locus"):
        chromlineage.read_groups(calls.loci.to_frame().assign(group="g"), calls.loci.take(slice(2)))


@pytest.mark.parametrize(
    "content",
    [
        VALID_CALLS_TEXT.replace("#chrom", "chr"),
        VALID_CALLS_TEXT.replace("#chrom\tstart\tend\tid", "Chrom\tSTART\t End \tID"),
        "\ufeffMy study;;;\r\n\r\n" + VALID_CALLS_TEXT.replace("\t", ";").replace("\n", "\r\n") + ";;;;;\r\n",
        VALID_CALLS_TEXT.replace("\t1\t0\n", "\tTRUE\tFALSE\n").replace("\t0\t1\n", "\t0.0\t1.0\n"),
        VALID_CALLS_TEXT.replace("\t", ", "),
        VALID_CALLS_TEXT.replace("\n", "\t\n"),
        "A\tend\tchrom\tB\tstart\n1\t500\tchr1\t0\t0\n0\t1500\tchr2\t1\t1000\n",
        ",chrom,start,end,A,B\n0,chr1,0,500,1,0\n1,chr2,1000,1500,0,1\n",
        "peak,A,B\nchr1:0-500,1,0\nchr2_1000_1500,0,1\n",
    ],
)
def test_matrices_as_users_save_them(path, content):
    path.write_bytes(content.encode())
    calls = chromlineage.read_calls(path)
    assert list(calls.loci.format_regions()) == ["chr1:0-500", "chr2:1000-1500"]
    assert (calls.cell_types, calls.values.tolist()) == (("A", "B"), [[True, False], [False, True]])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (VALID_CALLS_TEXT.replace("\t0\t1\n", "\t0\t2\n"), "line 3: in column 6, '2' is not a call"),
        (VALID_CALLS_TEXT.replace("\t0\t1\n", "\t\t1\n"), "line 3: in column 5, the value is missing"),
        (VALID_CALLS_TEXT.replace("\t0\t1\n", "\t0\t1\t1\n"), "line 3: has 7 columns"),
        (VALID_CALLS_TEXT.replace("\tB", "\tA"), "line 1: has more than one column named 'A'"),
        (VALID_CALLS_TEXT + "chr1\t0\t500\tz\t1\t1\n", "line 4: the locus chr1:0-500 is already on line 2"),
        (VALID_CALLS_TEXT + "Total\t1000\t2000\t\t1\t1\n", "line 4: 'Total' is not a chromosome"),
        (VALID_CALLS_TEXT.splitlines()[0], "a row per locus"),
        ("chrom,start,end," + ",".join(f"c{n}" for n in range(2001)) + "\nchr1,0,5" + ",1" * 2001, "limit is 2,000"),
    ],
    ids=lambda value: value[-20:],
)
def test_invalid_matrices_are_rejected(path, content, message):
    path.write_text(content)
    with pytest.raises(InputError, match=message):
        chromlineage.read_calls(path)


def test_decimal_commas_are_parsed_only_if_unambiguous(path):
    path.write_text("chrom;start;end;A\nchr1;0;5;1,5\nchr1;10;15;1,234\n")
    assert chromlineage.read_signal(path).values[:, 0] == pytest.approx([1.5, 1.234])
    path.write_text("chrom;start;end;A\nchr1;0;5;15\nchr1;10;15;1,234\n")
    with pytest.raises(InputError, match=r"line 3.*thousands"):
        chromlineage.read_signal(path)


def test_matrices_of_the_two_reference_tools(path):
    path.write_text("B,001,NK\n0,1,1\n1,0,0\n")
    calls = chromlineage.read_calls(path)
    assert (calls.cell_types, calls.values.sum(), calls.loci.has_coordinates) == (("B", "001", "NK"), 3, False)
    write_content(calls, path)
    assert not chromlineage.read_calls(path).loci.has_coordinates
    path.write_text("1\t10\t90\t1_10_90\t0\t1\n1\t100\t190\t1_100_190\t1\t1\n")
    assert chromlineage.read_calls(path, ["LSK", "CMP"]).to_frame()["LSK"].tolist() == [0, 1]


def test_featurecounts_is_one_based_and_joins_the_peaks_that_it_counted():
    path = require_shared_data("formats/featurecounts/peaks.featureCounts.txt")
    counts, expected = chromlineage.read_signal(path), read_tsv(path, comment="#")
    assert counts.loci.start.tolist() == (expected["Start"] - 1).tolist()
    assert np.array_equal(counts.values, expected.iloc[:, 6:])
    peaks = require_shared_data("formats/bam/PEsample_peaks_sorted.bed")
    assert (
        chromlineage.binarize(loci=peaks, table=path, threshold=1).calls.loci.start.tolist()
        == expected["Start"].tolist()
    )


def test_memberships_may_overlap_but_groups_may_not():
    loci = make_loci(3)
    frame = loci.take(np.array([2, 0, 2])).to_frame().assign(group=["up", "up", "down"])
    assert {name: rows.tolist() for name, rows in read_memberships(frame, loci).members().items()} == {
        "down": [2],
        "up": [0, 2],
    }
    with pytest.raises(InputError, match="already on line 2"):
        chromlineage.read_groups(frame, loci)


def test_groups_without_a_header_require_an_unambiguous_column(path):
    for template in ("x{0}\tg{1}", "g{1}"):
        path.write_text("".join(f"chr1\t{i}0\t{i}5\t{template.format(i, i % 2)}\n" for i in range(1, 71)))
        assert chromlineage.read_groups(path).names == ("g0", "g1")
    for template in ("g{1}\t0", "x{0}"):
        path.write_text("".join(f"chr1\t{i}0\t{i}5\t{template.format(i, i % 2)}\n" for i in range(1, 71)))
        with pytest.raises(InputError, match="expected the header"):
            chromlineage.read_groups(path)


def test_labels_that_differ_only_in_case_are_rejected():
    frame = make_loci(3).to_frame().assign(group=["myeloid", "Myeloid", "."])
    for reader, column in ((chromlineage.read_groups, "group"), (chromlineage.read_states, "HSC")):
        with pytest.raises(InputError, match="spell them the same"):
            reader(frame.rename(columns={"group": column}))


def test_line_numbers_are_correct_across_blocks(path, monkeypatch):
    monkeypatch.setattr(text, "BLOCK_SIZE", 200)
    rows = [f"chr{row % 3}\t{row}\t{row + 5}\t1\n" + "\n" * (row == 40) for row in range(100)]
    path.write_text("chrom\tstart\tend\tA\n" + "".join(rows))
    assert list(chromlineage.read_calls(path).loci.format_regions()) == [
        f"chr{row % 3}:{row}-{row + 5}" for row in range(100)
    ]
    path.write_text(path.read_text() + "chr1\tx\t5\t1\n")
    with pytest.raises(InputError, match="line 103"):
        chromlineage.read_calls(path)


READERS = {
    "calls.tsv": chromlineage.read_calls,
    "signal.tsv": chromlineage.read_signal,
    "states.tsv": chromlineage.read_states,
    "groups.tsv": chromlineage.read_groups,
    "loci.bed": chromlineage.read_loci,
    "peaks/HSC.narrowPeak": read_peaks,
    "tree.csv": chromlineage.read_lineage,
    "samples.tsv": lambda path: read_samples(path, roles=()),
    "chrom.sizes": read_chromosome_sizes,
}
insertion_strategy = st.sampled_from(
    [b"", b"\t", b"\n", b",", b'"', b"(", b"-", b"\xff", b"\0", b" ", b"#", b"9" * 30, b"e999", b"\r", b"inf"]
)


@pytest.mark.parametrize("name", READERS)
@settings(max_examples=120)
@given(
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 40), insertion_strategy), min_size=1, max_size=4),
    other_name=st.sampled_from([None] * 9 + list(READERS)),
)
def test_corrupt_or_wrong_files_raise_only_input_errors(path, name, edits, other_name):
    content = b"".join((TEST_DATA / (other_name or name)).read_bytes().splitlines(keepends=True)[:4])
    for fraction, deletion_length, insertion in edits:
        offset = int(fraction * len(content))
        content = content[:offset] + insertion + content[offset + deletion_length :]
    path.write_bytes(content)
    with contextlib.suppress(InputError):
        assert READERS[name](path) is not None


def test_a_missing_value_in_a_data_frame_is_an_empty_field():
    frame = pd.DataFrame({"a": ["x", "y"], "b": [None, "z"], "c": pd.Categorical([np.nan, "k"]), "d": [1.0, np.nan]})
    assert [line.fields for line in read_lines(frame)[1:]] == [("x", "", "", "1"), ("y", "z", "k", "")]
