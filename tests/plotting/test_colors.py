import pytest

from chromlineage.core.errors import InputError
from chromlineage.io.tracks.colors import read_colors
from support import require_shared_data

COLORS = {"0": "#ffffff", "12": "#0a141e", "Weak enhancer": "#ff0000"}


@pytest.mark.parametrize(
    "row_template",
    [
        "{state}\t{r},{g},{b}",
        "{state} {r},{g},{b}  ",
        '{state},"{r},{g},{b}"',
        "{state},{r},{g},{b},,",
        "{state};{r};{g};{b}",
        "{state}\t{r}\t{g}\t{b}",
        "{state}\t{r}, {g}, {b}\ta note",
        '"{state}",{hex}',
        "{state},{hex},a note",
        "{r},{g},{b}\t{state}",
        "{hex},{state}",
    ],
)
@pytest.mark.parametrize("preamble", ["", "\ufeffIDEAS states, version 2\n\n# from the lab\nstate\tcolour\n"])
def test_read_colors_accepts_common_file_formats(tmp_path, row_template, preamble):
    rows = [
        row_template.format(state=state, hex=color.upper(), **dict(zip("rgb", bytes.fromhex(color[1:]), strict=True)))
        for state, color in COLORS.items()
    ]
    (path := tmp_path / "colors.dat").write_bytes((preamble + "\r\n".join(rows) + "\r\n,,\r\n").encode())
    assert read_colors(path) == COLORS == read_colors(COLORS)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\t1,2,3\nb\t1,2,256\n", "line 2: RGB values must be from 0 to 255"),
        ("a\t1,2\nb\t1,2,3\n", "line 1: expected"),
        ("a\t#12345\nb\t1,2,3\n", "line 1: expected"),
        ('a\t1,2,3\nb\t#00" onload="x\n', "line 2: expected"),
        ("a\t1,2,3\na\t3,2,1\n", "two colours"),
        ("a\tred\n", "lists no colours"),
    ],
)
def test_invalid_color_list_raises_a_specific_error(tmp_path, text, message):
    (path := tmp_path / "colors.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_colors(path)


def test_read_colors_parses_the_snapshot_example():
    colors = read_colors(require_shared_data("snapshot_example/function_color_list.txt"))
    assert (len(colors), colors["2"]) == (37, "#19a019")
