"""Browser tests of the HTML report."""

import io
import re
import struct
import zlib
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest

import chromlineage
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.simulation.atlas import simulate_atlas
from support import make_calls, make_groups, read_tsv

# The bounding box of each label, as the browser renders it, must lie inside the figure and overlap no other label.
FIND_LABEL_ERRORS_SCRIPT = """(figures) => figures.flatMap(([name, markup]) => {
  document.body.innerHTML = markup;
  const frame = document.querySelector("svg").getBoundingClientRect();
  const boxes = [...document.querySelectorAll("text")].map((text) => {
    const { left, right, top, bottom, width, height } = text.getBoundingClientRect();
    const [insetX, insetY] = text.hasAttribute("transform") ? [0.1 * width, 0.1] : [0.1, 0.1 * height];
    const insetBox = { left: left + insetX, right: right - insetX, top: top + insetY, bottom: bottom - insetY };
    return { text: text.textContent, ...insetBox };
  });
  const isInside = (a) => a.left > frame.left && a.right < frame.right && a.top > frame.top && a.bottom < frame.bottom;
  const hasOverlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const listOverlaps = (a, index) =>
    boxes.slice(0, index).filter((b) => hasOverlap(a, b)).map((b) => `${a.text} overlaps ${b.text}`);
  const [clipped, overlaps] = [boxes.filter((box) => !isInside(box)), boxes.flatMap(listOverlaps)];
  return [...clipped.map((box) => `${box.text} is clipped`), ...overlaps].map((error) => `${name}: ${error}`);
})"""


def read_column(page, table_selector, column_number):
    return page.locator(f"{table_selector} tbody td:nth-child({column_number})").all_inner_texts()


def test_selecting_a_group_shows_its_figures_motifs_and_genes(open_report, full_run, run_directory):
    page = open_report(run_directory / "report.html")
    motifs = full_run["enrichment"].motifs
    group, motif = motifs.sort_values("p").drop_duplicates("group").iloc[1][["group", "motif_name"]]
    page.select_option(".picker select", group)
    panel = page.locator(f'.group[data-group="{group}"]')
    panel.wait_for()
    assert panel.locator("tbody td").first.inner_text() == motif
    assert panel.locator(".logo svg").count() >= 1

    # The page renders the same SVG from the template as the Python API.
    expected = full_run["report"].group_figures(group)
    assert panel.locator("figure").count() == len(expected) == 5
    for name, figure in expected.items():
        with page.expect_download() as download:
            panel.locator(f'figure[data-name="{group}_{name}"]').get_by_text("SVG", exact=True).click()
        svg_elements = [
            [(element.tag, element.text, element.attrib) for element in ElementTree.fromstring(text).iter()][1:]
            for text in (download.value.path().read_text(), figure.to_svg())
        ]
        assert svg_elements[0] == svg_elements[1]

    groups, nearest_genes = read_tsv(run_directory / "locus-cluster/groups.tsv"), full_run["enrichment"].nearest_genes
    is_member = (groups["group"] == group).to_numpy()
    genes, counts = (read_column(page, ".group .table:last-child", number) for number in (1, 2))
    assert list(map(int, counts)) == nearest_genes["gene"][is_member].value_counts()[genes].tolist()
    # The page ranks the genes in the same order as the findings.
    assert ", ".join(genes[:4]) in page.locator(".explorer tr", has=page.get_by_text(group, exact=True)).inner_text()
    with page.expect_download() as download:
        page.get_by_text("Save its loci as BED").click()
    assert (
        read_tsv(download.value.path(), header=None).to_numpy().tolist()
        == groups[is_member].iloc[:, :3].to_numpy().tolist()
    )


def test_switching_k_sorting_and_filtering(open_report, full_run, run_directory):
    page = open_report(run_directory / "report.html")
    page.locator("#cell-clusters .choices").get_by_text("3", exact=True).click()
    page.get_by_text("The lineage in 3 clusters").wait_for()
    tooltips = set(page.locator("#cell-clusters figure").first.locator("circle title").all_text_contents())
    clusters = full_run["tree-cocluster"].cell_clusters
    assert {f"{name}: cluster {k3}" for name, k3 in zip(clusters["cell_type"], clusters["k3"], strict=True)} <= tooltips

    gains = sorted(full_run["branches"].branches["gains"])
    for expected in (gains, gains[::-1]):
        page.locator("#branches th", has_text="Gained").click()
        assert [int(cell.replace(",", "")) for cell in read_column(page, "#branches", 3)] == expected
    page.click("#branches input")
    page.keyboard.type("mono")
    assert read_column(page, "#branches", 2) == ["Mono"]


def test_heatmap_cells_have_tooltips_and_link_to_their_group(open_report, full_run, run_directory):
    page = open_report(run_directory / "report.html")
    frame = page.locator('[data-name="locus_clusters_openness"] svg > rect[stroke]').first
    box, groups = frame.bounding_box(), full_run["locus-cluster"].groups
    position = {"x": 3, "y": box["height"] * 2.5 / len(groups.names)}
    frame.hover(position=position, force=True)
    open_fraction = groups.compute_means(full_run["levels"].calls.select_cell_types(["HSC"]).values)[2, 0]
    assert (
        page.locator(".tooltip:visible").inner_text().startswith(f"L3 · HSC\nShare of loci open: {open_fraction:.3g}")
    )
    frame.click(position=position, force=True)
    page.wait_for_selector('.group[data-group="L3"]')
    with page.expect_download() as download:
        page.locator('[data-name="branches"]').get_by_text("PNG", exact=True).click()
    png = download.value.path().read_bytes()
    chunk = png[png.index(b"pHYs") :][:17]
    assert struct.unpack(">IIBI", chunk[4:]) == (round(300 / 0.0254), round(300 / 0.0254), 1, zlib.crc32(chunk[:13]))


def test_downloaded_figure_data_equal_the_python_table(open_report, full_run, run_directory):
    page, report = (
        open_report(run_directory / "report.html", "#explore&set=locus_clusters&group=L2"),
        full_run["report"],
    )
    figures = {name: report.figures[name] for name in ("branches", "locus_clusters_motifs", "locus_clusters_tracks")}
    for name, figure in (
        figures | {f"L2_{name}": group_figure for name, group_figure in report.group_figures("L2").items()}
    ).items():
        with page.expect_download() as download:
            page.locator(f'[data-name="{name}"]').get_by_role("button", name="Table").click()
        expected = read_tsv(io.StringIO(figure.table.to_csv(sep="\t", index=False, na_rep="NA")))
        pd.testing.assert_frame_equal(read_tsv(download.value.path()), expected, check_dtype=False, atol=0)


def test_a_count_on_a_branch_opens_its_loci(open_report, full_run, run_directory):
    page, changes = open_report(run_directory / "report.html"), full_run["branches"].changes
    for group, selector in (("gained:GMP", '[data-name="branches"] svg'), ("lost:Neut", "#branches table")):
        group_changes = changes[changes["group"] == group]
        page.locator(selector).get_by_text(re.compile(rf"^[+−]?{len(group_changes):,}\b")).click()
        panel = page.locator(f'.group[data-group="{group}"]')
        panel.get_by_text("Nearest genes").wait_for()
        motifs = full_run["enrichment-branches"].motifs.query("group == @group and q < 0.05")
        assert panel.locator("tbody td").first.inner_text() == motifs["motif_name"].iloc[0]
        top_loci = panel.locator(".table", has_text="The largest changes").locator("td:first-child").all_inner_texts()
        effect_sizes = group_changes.set_index("id")["log2_fold_change"].abs()
        assert effect_sizes[top_loci].tolist() == effect_sizes.nlargest(10).tolist()
        with page.expect_download() as download:
            page.get_by_text("Save its loci as BED").click()
        assert (
            read_tsv(download.value.path(), header=None).to_numpy().tolist()
            == group_changes.iloc[:, :3].to_numpy().tolist()
        )


def test_keyboard_selection_is_restored_by_back_and_reload(open_report, run_directory):
    page = open_report(run_directory / "report.html")

    def is_group_displayed(group):
        page.wait_for_selector(f'.group[data-group="{group}"]')
        return page.input_value(".picker select") == group

    while not (page.evaluate("document.activeElement.getAttribute('href')") or "").startswith("#explore&set=locus"):
        page.keyboard.press("Tab")
    group = page.get_attribute(":focus", "href").split("group=")[1]
    page.keyboard.press("Enter")
    assert is_group_displayed(group)
    page.wait_for_selector(".picker select:focus")
    page.keyboard.press("ArrowDown")
    next_group = page.input_value(".picker select")
    assert next_group != group and is_group_displayed(next_group)
    page.locator("nav").get_by_text("Details and methods").click()
    page.wait_for_selector("section > details[open] > summary:focus")
    page.reload()
    assert is_group_displayed(next_group)
    page.go_back()
    page.go_back()
    assert is_group_displayed(group)


def test_filtering_by_a_cell_type_finds_the_groups_open_there(open_report, tmp_path):
    names = ["B", "B.PC.BM", "K562", "T cell", *(f"cell type number {index}" for index in range(8))]
    patterns = np.array([[name != "B.PC.BM" for name in names], [1, 1] + [0] * 10, [0, 0] + [1, 0, 1] * 3 + [1]], bool)
    calls, groups = make_calls(np.repeat(patterns, 5, axis=0), names), make_groups(np.repeat(range(3), 5))
    chromlineage.report(calls=calls, groups=groups).save(tmp_path)
    page = open_report(tmp_path / "report.html")
    assert "all but B.PC.BM" in read_column(page, ".explorer", 3)
    expected = {"B.PC.BM": "g1", "k562": "g0 g2", "K56": "g0 g2", "B": "g0 g1", "T cell": "g0", "g2": "g2"}
    for query, expected_groups in expected.items():
        page.click(".explorer input", click_count=3)
        page.keyboard.type(query)
        assert read_column(page, ".explorer", 1) == expected_groups.split()


def test_an_unstable_group_is_flagged_in_the_explorer(open_report, full_run, tmp_path):
    stability_result = full_run["stability"]
    stability_table = stability_result.locus_groups.assign(stable=stability_result.locus_groups["group"] != "L2")
    chromlineage.report([full_run["locus-cluster"], replace(stability_result, locus_groups=stability_table)]).save(
        tmp_path
    )
    page = open_report(tmp_path / "report.html")
    for group in ("L1", "L2"):
        page.locator(".explorer table").get_by_text(group, exact=True).click()
        panel = page.locator(f'.group[data-group="{group}"]')
        panel.wait_for()
        is_flagged = [
            "not stable" in locator.inner_text() for locator in (panel, page.locator(".picker option:checked"))
        ]
        assert is_flagged == [group == "L2"] * 2


def test_nothing_overflows_a_mobile_viewport(open_report, run_directory):
    page = open_report(run_directory / "report.html")
    assert page.locator('[data-name="branches"]').bounding_box()["y"] < 400
    page.set_viewport_size({"width": 375, "height": 700})
    overflow_count_script = """[...document.querySelectorAll("html, .drawing")]
      .filter((element) => element.scrollWidth > element.clientWidth + 1).length"""
    assert page.evaluate(overflow_count_script) == 0
    page.locator('[data-name="locus_clusters_tracks"]').get_by_text("Enlarge").click()
    assert page.evaluate(overflow_count_script) == 1


def test_markup_in_names_is_escaped(open_report, tmp_path):
    atlas = simulate_atlas(6, 600, 3)
    names = ["<img src=x onerror=alert(1)>", "</script><b>bold</b>", "\"'&amp; $& {n0}", "NA", "001", "=γδ/T"]
    new_names = dict(zip(atlas.lineage.names, names, strict=True))
    tree = Lineage.from_edges((new_names[parent], new_names[child]) for parent, child in atlas.lineage.edges())
    calls = replace(atlas.calls, cell_types=tuple(new_names[name] for name in atlas.calls.cell_types))
    states = Matrix(calls.loci, calls.cell_types, calls.values.astype(np.int16), tuple(names[:2]))
    groups = replace(atlas.programmes, names=tuple(names[: len(atlas.programmes.names)]))
    results = [chromlineage.tree_cocluster(calls, groups, tree), chromlineage.branches(calls, tree, permutations=9)]
    chromlineage.report(results, calls, groups, tree, states=states, title=names[1], per_group=9).save(tmp_path)

    page = open_report(tmp_path / "report.html")
    page.select_option(".picker select", names[0])
    page.locator("#cell-clusters .choices button").first.click()
    page.get_by_text("The lineage in 2 clusters").wait_for()
    assert page.title() == page.inner_text("h1") == names[1]
    assert page.locator("img, b").count() == 0
    for selector in ("#findings svg text", "#cell-clusters svg text", ".group svg text", "#tree-fit td"):
        assert set(names) <= set(page.locator(selector).all_text_contents())
    for path in tmp_path.rglob("*.svg"):
        assert not {"img", "b", "script"} & {element.tag.split("}")[1] for element in ElementTree.parse(path).iter()}


def find_label_errors(browser, report, group):
    figures = {name: figure for name, figure in report.figures.items() if "other_k" not in name}
    page = browser.new_page()
    errors = page.evaluate(
        FIND_LABEL_ERRORS_SCRIPT,
        [(name, figure.to_svg()) for name, figure in (figures | report.group_figures(group)).items()],
    )
    page.close()
    return errors


def test_labels_of_a_full_run_are_not_clipped_or_overlapping(browser, full_run):
    assert find_label_errors(browser, full_run["report"], "L1") == []


@pytest.mark.parametrize("node_count", [4, 20, 78, 200])
def test_labels_are_not_clipped_or_overlapping_at_any_tree_size(browser, node_count):
    atlas, rng = simulate_atlas(node_count, 1500, 6, seed=node_count), np.random.default_rng(node_count)
    stems = [
        "B",
        "WWW.MMM",
        "ILC3.NKp46-CCR6-.SI",
        "γδ T cell",
        "Lin− Sca-1+ c-Kit+ progenitor of the adult bone marrow",
    ]
    new_names = {
        name: f"{rng.choice(stems, p=[0.4, 0.2, 0.2, 0.15, 0.05])} {index}"
        for index, name in enumerate(atlas.lineage.names)
    }
    edges = [(new_names[parent], new_names[child]) for parent, child in atlas.lineage.edges()]
    tree = Lineage.from_edges([*edges[:-1], (edges[0][0], "unsampled")])
    cell_types = tuple(new_names[name] for name in atlas.calls.cell_types)
    calls, signal = (replace(matrix, cell_types=cell_types) for matrix in (atlas.calls, atlas.signal))
    states = Matrix(calls.loci, cell_types, rng.integers(20, size=calls.values.shape), tuple(map(str, range(20))))
    results = [
        chromlineage.tree_cocluster(calls, atlas.programmes, tree, k=[2, 3, min(node_count - 1, 12)], effort=0),
        chromlineage.snapshot_index(calls, tree, min_size=1 if node_count == 20 else 4),
        chromlineage.branches(calls, tree, permutations=9),
        chromlineage.infer_tree(calls, root=cell_types[0]),
    ]
    report = chromlineage.report(results, calls, atlas.programmes, tree, signal, states)
    assert find_label_errors(browser, report, "ubiquitous") == []
