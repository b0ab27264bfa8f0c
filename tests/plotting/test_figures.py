import io
import os
import re
import struct
import subprocess
import sys
from itertools import combinations, pairwise
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from chromlineage.core.lineage import Lineage
from chromlineage.io.trees.lineage import read_lineage
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.canvas import PAGE_WIDTH, Canvas
from chromlineage.plotting.colors import (
    BLUES,
    MISSING_COLOR,
    OPEN_FRACTION_RAMP,
    REDS,
    Palette,
    get_category_color,
    parse_hex_color,
)
from chromlineage.plotting.distributions import plot_state_fractions
from chromlineage.plotting.heatmap import draw_heatmap_cells
from chromlineage.plotting.tree_layout import compute_tree_layout
from chromlineage.plotting.trees import DisplayTree, plot_cluster_tree, plot_value_tree
from support import require_shared_data

SVG_NAMESPACE = "{http://www.w3.org/2000/svg}"
SMALL_TREE = DisplayTree(
    Lineage.from_edges([("stem", "γδ T"), ("stem", "B"), ("B", "plasma")]), ("γδ T", "stem", "plasma", "stray")
)


def parse_path_vertices(path):
    points = [tuple(map(float, re.match(r"M(\S+) ([^VH]+)", path).groups()))]
    for path_command, value in re.findall(r"([VH])([^VH]+)", path):
        points.append((points[-1][0], float(value)) if path_command == "V" else (float(value), points[-1][1]))
    return np.array(points)


@given(st.integers(2, 60), st.integers(0, 10**6), st.sampled_from([100, 300, 5000]))
def test_no_edge_or_node_overlaps_another_node(node_count, seed, max_width):
    rng = np.random.default_rng(seed)
    tree = Lineage.from_edges(
        (f"n{rng.integers(max(0, node - 1 - seed % 20), node)}", f"n{node}") for node in range(1, node_count)
    )
    label_widths, radius = rng.uniform(3, 90, node_count), 5
    layout = compute_tree_layout(tree, label_widths, radius, 14, max_width)
    box_min, box_max = np.c_[layout.x - radius, layout.y - 6], np.c_[layout.x + radius + label_widths, layout.y + 6]
    assert np.array_equal(
        ((box_min[:, None] < box_max) & (box_min < box_max[:, None])).all(axis=2), np.eye(node_count, dtype=bool)
    )
    for node in range(1, node_count):
        points, parent = parse_path_vertices(layout.edges[node]), tree.parents[node]
        assert np.allclose(points[[0, -1]], np.c_[layout.x, layout.y][[parent, node]], atol=0.06)
        for segment in pairwise(points):
            is_intersected = ((np.min(segment, axis=0) < box_max) & (box_min < np.max(segment, axis=0))).all(axis=1)
            assert set(np.flatnonzero(is_intersected)) <= {node, parent}


def test_the_immgen_tree_fits_a_journal_page():
    lineage = read_lineage(require_shared_data("immgen/tree.csv"))
    figure = plot_cluster_tree(
        DisplayTree(lineage, lineage.names), dict.fromkeys(lineage.names, "1"), {"1": get_category_color(0)}
    )
    assert figure.width <= PAGE_WIDTH + 10
    assert figure.height <= 450


@pytest.mark.parametrize("get_parent", [lambda node: node - 1, lambda node: 0], ids=["chain", "star"])
def test_chain_and_star_trees_of_1000_nodes_are_drawn(get_parent):
    lineage = Lineage.from_edges((f"n{get_parent(node)}", f"n{node}") for node in range(1, 1000))
    figure = plot_value_tree(DisplayTree(lineage, lineage.names), ["group"], np.zeros((1, 1000)), OPEN_FRACTION_RAMP)
    assert figure.to_svg().count("<circle") == 1000
    assert figure.width < 4 * PAGE_WIDTH


@given(st.integers(1, 9), st.integers(1, 9), st.integers(0, 10**6))
def test_heatmap_cells_round_trip_through_svg(row_count, column_count, seed):
    codes, colors, canvas = (
        np.random.default_rng(seed).integers(4, size=(row_count, column_count)),
        list(REDS),
        Canvas(),
    )
    draw_heatmap_cells(canvas, codes, colors, 0, 0, 50, 50)
    root = ElementTree.fromstring(canvas.to_figure().to_svg())
    decoded = np.full(codes.shape, colors.index(root.findall(f"{SVG_NAMESPACE}rect")[1].get("fill")))
    for path in root.iter(f"{SVG_NAMESPACE}path"):
        for x, y, length in (map(int, run) for run in re.findall(r"M(\d+) (\d+)h(\d+)", path.get("d"))):
            decoded[y, x : x + length] = colors.index(path.get("fill"))
    assert np.array_equal(decoded, codes)


def test_tree_variant_colors_each_node_by_its_value():
    figure = plot_value_tree(
        SMALL_TREE, ["one", "two"], np.array([[0, 0, 0, 0], [1, 0, np.nan, 1]]), OPEN_FRACTION_RAMP
    )
    root = ElementTree.fromstring(figure.select_variant(1).to_svg())
    circles = {circle[0].text: circle for circle in root.iter(f"{SVG_NAMESPACE}circle") if len(circle)}
    fills = {name: circle.get("fill") for name, circle in circles.items()}
    assert fills == {"γδ T": BLUES[-1], "stem": BLUES[0], "plasma": MISSING_COLOR, "stray": BLUES[-1], "B": "#ffffff"}
    assert [name for name, circle in circles.items() if circle.get("stroke-dasharray")] == ["B"]
    assert "two" in [text.text for text in root.iter(f"{SVG_NAMESPACE}text")]


def test_state_bar_heights_are_proportional_to_fractions():
    fractions = np.random.default_rng(0).dirichlet(np.ones(3), size=(2, 4))
    figure = plot_state_fractions(["a", "b"], list("wxyz"), fractions, Palette("State", list("123"), BLUES[1:4]))
    paths = [
        path
        for path in ElementTree.fromstring(figure.select_variant(1).to_svg()).iter(f"{SVG_NAMESPACE}path")
        if len(path)
    ]
    heights = np.array(
        [
            [float(bottom) - float(top) for top, bottom in re.findall(r" (\S+?)h\S+?V(\S+?)h", path.get("d"))]
            for path in paths
        ]
    )
    assert np.allclose(heights.T / heights.sum(axis=0)[:, None], fractions[1], atol=0.001)


@given(st.floats(-1e6, 1e6), st.floats(1e-3, 1e7))
def test_axis_contains_the_data_range_and_tick_labels_match_values(low, span):
    axis = Axis.from_linear_range("", low, low + span)
    assert axis.low - 1e-6 * span <= low and low + span <= axis.high + 1e-6 * span
    assert 2 <= len(axis.ticks) <= 9
    for value, label in axis.ticks:
        assert float(label.replace(",", "").replace("−", "-")) == pytest.approx(value, abs=span / 5)


def simulate_color_vision(color, vision):
    """Return `color` in CIELAB under dichromacy, by the matrices of Machado, Oliveira and Fernandes (2009)."""
    matrix = {
        "normal": np.eye(3),
        "protan": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
        "deutan": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
        "tritan": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
    }[vision]
    linear = np.clip(matrix @ (np.array(parse_hex_color(color)) / 255) ** 2.2, 0, 1)
    x, y, z = np.cbrt([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]] @ linear)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("vision", ["normal", "protan", "deutan", "tritan"])
def test_colors_are_distinguishable_under_dichromacy(vision):
    lab_colors = [simulate_color_vision(get_category_color(index), vision) for index in range(12)]
    assert min(np.linalg.norm(first - second) for first, second in combinations(lab_colors, 2)) > 10
    for ramp in (BLUES, REDS):
        assert (np.diff([simulate_color_vision(color, vision)[0] for color in ramp]) < -5).all()


def test_pdf_preserves_dimensions_and_text():
    figure = plot_value_tree(SMALL_TREE, ["Ściana Ж"], np.zeros((1, 4)), OPEN_FRACTION_RAMP)
    (page,) = PdfReader(io.BytesIO(figure.to_pdf())).pages
    assert (page.mediabox.width, page.mediabox.height) == (figure.width, figure.height)
    assert all(name in page.extract_text() for name in ("γδ T", "plasma", "Ściana Ж"))
    assert struct.unpack(">I", figure.to_png()[16:20])[0] == pytest.approx(figure.width * 300 / 72, abs=1)


def test_pdf_text_renders_without_home_directory_or_system_fonts(tmp_path):
    (config := tmp_path / "fonts.conf").write_text("<fontconfig/>")
    script = (
        "import sys; from chromlineage.plotting.canvas import Canvas; canvas = Canvas(); "
        "canvas.draw_text(0, 0, 'plasma', bold=True); sys.stdout.buffer.write(canvas.to_figure().to_pdf())"
    )
    environment = {**os.environ, "HOME": str(tmp_path / "absent"), "FONTCONFIG_FILE": str(config)}
    process = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=True)
    assert PdfReader(io.BytesIO(process.stdout)).pages[0].extract_text() == "plasma"
    assert not process.stderr
