from collections import Counter

import numpy as np
import pandas as pd
import pytest
from bx.bbi.bigbed_file import BigBedFile

import chromlineage
from bigfiles import encode_bigbed
from chromlineage.core.errors import InputError
from chromlineage.core.names import get_natural_sort_key
from chromlineage.io.parsing import text
from support import make_groups, require_shared_data

BED9_EXTRA_COLUMNS = "\t0\t.\t0\t0\t255,0,0"


def quantify_states(paths, loci):
    paths = paths if isinstance(paths, list) else [paths]
    sheet = pd.DataFrame({"cell_type": "A", "states": list(map(str, paths))})
    matrix = chromlineage.quantify(sheet, pd.DataFrame(loci, columns=["chrom", "start", "end"])).states
    return [matrix.labels[code] if code >= 0 else None for code in matrix.values[:, 0]]


def write_bed(path, records, extra_columns=""):
    path.write_text("".join(f"chr1\t{start}\t{end}\t{label}{extra_columns}\n" for start, end, label in records))
    return path


def write_bigbed(path, records, extra_columns=""):
    rows = [("chr1", start, end, label + extra_columns) for start, end, label in records]
    path.write_bytes(encode_bigbed({"chr1": 100_000}, rows))
    with path.open("rb") as file:
        assert [(row.start, row.end) for row in BigBedFile(file).get(b"chr1", 0, 100_000)] == [row[1:3] for row in rows]
    return path


@pytest.mark.parametrize("write_track", [write_bed, write_bigbed])
@pytest.mark.parametrize("extra_columns", ["", BED9_EXTRA_COLUMNS])
@pytest.mark.parametrize("labels", [("0", "2", "10", "11"), ("15_Quies", "Active TSS", "Active enhancer", "TssBiv")])
def test_states_equal_a_per_base_vote(tmp_path, monkeypatch, write_track, extra_columns, labels):
    monkeypatch.setattr(text, "BLOCK_SIZE", 3_000)
    rng = np.random.default_rng(0)
    bins = [(start, start + 50, str(rng.choice(labels, p=[0.55, 0.15, 0.15, 0.15]))) for start in range(0, 40_000, 50)]
    records = [record for record in bins if rng.random() < 0.8]
    label_by_base = {base: label for start, end, label in records for base in range(start, end)}
    loci = [("chr1", start, start + int(rng.integers(1, 400))) for start in range(0, 41_000, 130)]

    def compute_expected_state(start, end):
        base_counts = Counter(label_by_base[base] for base in range(start, end) if base in label_by_base)

        def compute_sort_key(label):
            distance = min(
                abs(base - (start + end) // 2) for base in range(start, end) if label_by_base.get(base) == label
            )
            return label == labels[0], -base_counts[label], distance, get_natural_sort_key(label)

        return min(base_counts, key=compute_sort_key, default=None)

    assert quantify_states(write_track(tmp_path / "dataset.dat", records, extra_columns), loci) == [
        compute_expected_state(start, end) for _, start, end in loci
    ]


def test_replicate_states_are_combined_by_plurality_vote(tmp_path):
    votes = [("0", "5", "7"), ("0", "0", "7"), ("3", "0", "NA"), ("NA", "NA", "0"), ("NA", "NA", "NA")]
    paths = [
        write_bed(tmp_path / str(replicate), [(100 * i, 100 * i + 50, label) for i, label in enumerate(labels)])
        for replicate, labels in enumerate(zip(*votes, strict=True))
    ]
    assert quantify_states(paths, [("chr1", 100 * i, 100 * i + 50) for i in range(5)]) == ["5", "0", "3", "0", None]


def test_a_real_bigbed():
    path = require_shared_data("formats/bigfiles/test.bigBed")
    with path.open("rb") as file:
        record = BigBedFile(file).get(b"chr1", 0, 10**8)[0]
    start, name = record.start, record.fields[3]
    assert quantify_states(path, [("chr1", start, start + 1), ("chr1", 0, 10)]) == [name, None]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("chr1\t0\t100\n", "no fourth column"),
        ("chr1\t5000\t6000\tEnh\n", "assigns a state to no locus"),
        ("".join(f"chr1\t{i}\t{i + 1}\t0.{i}\n" for i in range(1500)), "limit of 1,000 states"),
    ],
    ids=["BED3", "no overlap", "signal"],
)
def test_files_without_states_are_rejected(tmp_path, content, message):
    (tmp_path / "states").write_text(content)
    with pytest.raises(InputError, match=message):
        quantify_states(tmp_path / "states", [("chr1", 0, 100)])


def test_signal_track_and_corrupt_bigbed_are_rejected(tmp_path):
    with pytest.raises(InputError, match="is a signal track, but chromatin states must be"):
        quantify_states(require_shared_data("formats/bigfiles/test.bw"), [("1", 0, 100)])
    path = write_bigbed(tmp_path / "states", [(start, start + 1, "Enh") for start in range(5000)])
    intact_content = path.read_bytes()
    for corrupt_content in (
        intact_content[: len(intact_content) // 2],
        intact_content[:2000] + bytes(200) + intact_content[2200:],
    ):
        path.write_bytes(corrupt_content)
        with pytest.raises(InputError, match="truncated or damaged"):
            quantify_states(path, [("chr1", 0, 5000)])


@pytest.mark.parametrize("quiescent_label", ["0", "15_Quies", "Quiescent/Low"])
def test_quiescent_state_is_drawn_light_grey(quiescent_label):
    groups = make_groups([0, 0])
    states = groups.loci.to_frame().assign(A=[quiescent_label, "1_TssA"], B=[quiescent_label, "7_Enh"])
    svg = chromlineage.report(groups=groups, states=states).group_figures("g0")["states"].to_svg()
    assert f'fill="#f2f2f2"><title>State {quiescent_label}' in svg
