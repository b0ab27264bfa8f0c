import gzip

import numpy as np
import pytest

from chromlineage import InputError, read_motifs
from support import require_shared_data

COUNTS = np.array([[8, 0, 1, 1], [0, 10, 0, 0], [2, 2, 6, 0], [0, 0, 5, 5], [1, 2, 3, 4]])
ROWS_BY_BASE = [" ".join(map(str, row)) for row in COUNTS.T]
ROWS_BY_POSITION = "\n".join("\t".join(map(str, row)) for row in COUNTS / 10)
TEXT_BY_FORMAT = {
    "jaspar": ">M1\tFox\n" + "\n".join(f"{base}  [ {row} ]" for base, row in zip("ACGT", ROWS_BY_BASE, strict=True)),
    "other order": ">M1 Fox\n" + "\n".join(f"{base} [{ROWS_BY_BASE['ACGT'.index(base)]}]" for base in "TGAC"),
    "bare pfm": ">M1 Fox\n" + "\n".join(ROWS_BY_BASE),
    "meme": f"MEME version 4\n\nMOTIF M1 Fox\nletter-probability matrix: alength= 4 w= 5\n{ROWS_BY_POSITION}\nURL x\n",
    "meme.txt": "MEME version 5\nMOTIF M1 Fox\twidth = 5 sites = 10\nlog-odds matrix: w= 5\n-1 2 3 4\n"
    f"letter-probability matrix: alength= 4 w= 5\n{ROWS_BY_POSITION}\n-----\nTime 1 secs.",
    "homer": f">ACGKT\tFox(Forkhead)/Liver/Homer\t6.1\t-100\t0\n{ROWS_BY_POSITION}\n",
}


def parse_motifs(tmp_path, text):
    (tmp_path / "motifs.dat").write_bytes(text if isinstance(text, bytes) else text.encode())
    return read_motifs(tmp_path / "motifs.dat")


@pytest.mark.parametrize("motif_format", TEXT_BY_FORMAT)
@pytest.mark.parametrize("encode", [str, lambda text: gzip.compress(("\ufeff" + text).replace("\n", "\r\n").encode())])
def test_every_format_gives_the_same_matrix(tmp_path, motif_format, encode):
    (motif,) = parse_motifs(tmp_path, encode(TEXT_BY_FORMAT[motif_format]))
    assert motif.name == "Fox"
    assert motif.id == ("Fox(Forkhead)/Liver/Homer" if motif_format == "homer" else "M1")
    assert np.array_equal(motif.probabilities, COUNTS / 10)


def test_a_homer_motif_of_four_positions_is_not_transposed(tmp_path):
    (motif,) = parse_motifs(tmp_path, TEXT_BY_FORMAT["homer"].rsplit("\n", 2)[0])
    assert np.array_equal(motif.probabilities, COUNTS[:4] / 10)


def test_duplicate_ids_are_disambiguated_in_any_order(tmp_path):
    records = [TEXT_BY_FORMAT["bare pfm"], TEXT_BY_FORMAT["bare pfm"].replace("Fox", "Sox")]
    for ordered in (records, records[::-1]):
        assert [(motif.id, motif.name) for motif in parse_motifs(tmp_path, "\n".join(ordered))] == [
            ("M1", "Fox"),
            ("M1~2", "Sox"),
        ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "contains no motifs"),
        (">chr1\nACGTACGT\n", "is a FASTA file, not a motif file"),
        (">M1\n1 2 x 4\n", "line 2: expected a row"),
        (TEXT_BY_FORMAT["jaspar"].rsplit("\n", 1)[0], "line 1: the motif 'M1' needs rows of equal length"),
        (TEXT_BY_FORMAT["jaspar"].replace("8", "-8"), "not log-odds"),
        (TEXT_BY_FORMAT["jaspar"].replace("10", "0"), "all values are zero"),
        (TEXT_BY_FORMAT["meme"].replace("w= 5", "w= 6"), "has 5 rows, but declares w= 6"),
        ("MOTIF M1\nletter-probability matrix: alength= 20\n" + "0.05 " * 20, "four numbers"),
        (">M1\n" + "1 1 1 1\n" * 101, "limit of 100"),
        (gzip.compress(TEXT_BY_FORMAT["meme"].encode())[:-12], "truncated"),
    ],
)
def test_invalid_motif_files_raise_a_specific_error(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        parse_motifs(tmp_path, text)


@pytest.mark.parametrize(
    ("name", "count", "example"),
    [
        ("JASPAR2024_CORE_vertebrates.jaspar", 879, "GATA1::TAL1"),
        ("cisBP_mouse.meme", 862, "Nobox+M1945_1.02+D"),
        ("homer_known_vertebrates.motifs", 364, "AP-1"),
        ("memechip_ebf1_combined.meme", 70, "MA0154.3-EBF1"),
    ],
)
def test_published_collections(name, count, example):
    motifs = read_motifs(require_shared_data(f"motifs/{name}"))
    assert len({motif.id for motif in motifs}) == count
    assert example in {motif.name for motif in motifs}
