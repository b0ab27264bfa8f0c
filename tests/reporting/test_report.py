import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

import chromlineage
from bigfiles import encode_bigwig
from chromlineage.analyses.sections.genes import NearestGenes
from chromlineage.core.errors import InputError, SettingError
from chromlineage.simulation.atlas import simulate_atlas
from support import TEST_DATA, make_calls, make_groups, read_tsv, require_program, run_command

COLORS = TEST_DATA / "state_colors.txt"
FIGURE_BY_STEP = {
    "master-list": "peaks",
    "binarize": "replicates",
    "locus-cluster": "locus_clusters_openness",
    "tree-cocluster": "two_state",
    "stability": "cluster_stability",
    "snapshot-index": "index_sets_map",
    "qda-rescue": "rescue_sizes",
    "enrichment": "groups_logos",
    "enrichment-branches": "branches_motifs",
    "branches": "branches",
    "summarize": "group_summary",
}


def extract_labels(figure):
    return re.findall(r">([^<]+)</text>", figure.to_svg())


def test_directories_in_any_order_reproduce_the_page_of_run(full_run, run_directory, tmp_path):
    assert chromlineage.report(run_directory, colors=COLORS).html == full_run["report"].html
    steps = sorted(path.parent for path in run_directory.glob("*/summary.json"))
    copies = [shutil.copytree(step, tmp_path / str(number)) for number, step in enumerate(reversed(steps))]
    inputs = ["--calls", run_directory / "calls.tsv", "--tree", TEST_DATA / "tree.csv", "--colors", COLORS]
    run_command("report", *(f"--results={copy}" for copy in copies), *inputs, "--threads=1", "-o", tmp_path / "out")
    assert (tmp_path / "out/report.html").read_text() == full_run["report"].html
    # A pipeline's output directory has no top-level summary.
    shutil.copy(run_directory / "calls.tsv", tmp_path)
    assert chromlineage.report(tmp_path, tree=TEST_DATA / "tree.csv", colors=COLORS).html == full_run["report"].html


@pytest.mark.parametrize(("step", "figure"), FIGURE_BY_STEP.items())
def test_each_tool_can_be_reported_alone_and_without_any_one_table(run_directory, tmp_path, step, figure):
    all_figures = chromlineage.report(run_directory / step).figures
    assert figure in all_figures
    directory = shutil.copytree(run_directory / step, tmp_path / "copy")
    for table in directory.glob("*.tsv"):
        moved_path = table.rename(tmp_path / table.name)
        assert len(chromlineage.report(directory).figures) <= len(all_figures) + 1
        moved_path.rename(table)


def test_figure_values_match_the_result_tables(full_run):
    figures, calls = full_run["report"].figures, full_run["levels"].calls
    (grid,) = figures["locus_clusters_openness"].grids
    for name, rows in full_run["locus-cluster"].groups.members().items():
        assert np.allclose(
            grid.values[grid.rows.index(name)], calls.select_cell_types(grid.columns).values[rows].mean(axis=0)
        )

    index, signal, _ = figures["rescued_sets_map"].grids
    rescued = full_run["qda-rescue"].groups.members()
    rescued = {name: rows for name, rows in rescued.items() if len(rows)}
    assert ["_".join(map(str, row)) for row in index.values] == list(rescued)
    assert index.columns == signal.columns == list(full_run["snapshot-index"].counts["index_order"])
    values = full_run["levels"].signal.select_cell_types(signal.columns).values
    assert np.allclose(signal.values, [values[rows].mean(axis=0) for rows in rescued.values()], rtol=1e-4)

    observed, approximated = figures["observed"].grids[0], figures["coclusters"].grids[0]
    clusters = full_run["tree-cocluster"].cell_clusters.set_index("cell_type")[f"k{full_run['tree-cocluster'].k}"]
    clusters = clusters[observed.columns].to_numpy()
    expected = [observed.values[:, clusters == cluster].mean(axis=1) for cluster in clusters]
    assert np.allclose(approximated.values, np.transpose(expected))

    labels = extract_labels(figures["branches"])
    for child, gains, losses in full_run["branches"].branches[["child", "gains", "losses"]].to_numpy():
        count_labels = labels[labels.index(child) + 1 :][:2]
        assert [text.split()[0] for text in count_labels] == [f"+{gains:,}", f"−{losses:,}"]
    assert any("GATA-like" in label for label in labels)


def test_a_cluster_keeps_its_colour_for_every_k(full_run):
    colors = set()
    for figure in full_run["report"].figures.values():
        colors |= set(re.findall(r'fill="(#\w+)" stroke="#444"[^>]*><title>[^<]*: cluster (\d+)<', figure.to_svg()))
    assert len(colors) == len(dict(colors)) == 6


def test_a_cell_type_unlike_every_cluster_is_not_shown_in_one():
    atlas = simulate_atlas(12, 3000, 5)
    columns = np.c_[atlas.calls.values, atlas.calls.values[:, 3], ~atlas.calls.values[:, 3]]
    calls = make_calls(columns, [*atlas.calls.cell_types, "copy", "outlier"])
    result = chromlineage.tree_cocluster(calls, make_groups(atlas.programmes.codes), atlas.lineage, k=4)
    cluster = result.cell_clusters.set_index("cell_type")["k4"][atlas.calls.cell_types[3]]
    report = chromlineage.report(result)
    assert f"Not in your tree file: copy (nearest to cluster {cluster}), outlier (unlike every" in report.findings[0]
    for _, members in result.cell_clusters.groupby("k4")["cell_type"]:
        assert all(name in report.findings[0] for name in members[:5])
    assert "–" in extract_labels(report.figures["coclusters"])


def test_states_have_the_users_colours(full_run):
    bars = full_run["report"].group_figures("L1")["states"].to_svg()
    assert 'fill="#d55e00"><title>State Promoter' in bars


def test_warnings_on_swapped_samples_and_an_inferred_tree_come_first():
    atlas = simulate_atlas(20, 4000, 10, seed=1)
    names = list(atlas.calls.cell_types)
    leaves = [
        names.index(name)
        for name, children in zip(atlas.lineage.names, atlas.lineage.children, strict=True)
        if not children
    ]
    correlations = np.corrcoef(atlas.calls.values[:, leaves].T)
    first_leaf, second_leaf = (leaves[index] for index in np.unravel_index(correlations.argmin(), correlations.shape))
    names[first_leaf], names[second_leaf] = names[second_leaf], names[first_leaf]
    swapped = chromlineage.report(chromlineage.branches(replace(atlas.calls, cell_types=tuple(names)), atlas.lineage))
    assert any(
        all(word in text for word in ("swapped", names[first_leaf], names[second_leaf]))
        for text in swapped.findings[:3]
    )
    assert swapped.html.index('class="warning"') < swapped.html.index("<figure")

    inferred = chromlineage.infer_tree(atlas.calls, root=atlas.lineage.names[0])
    report = chromlineage.report(inferred, atlas.calls, atlas.programmes)
    assert report.findings[0].startswith("The tree is inferred, not given.")
    assert {f"{100 * support:.0f}" for support in inferred.edges["support"]} <= set(
        extract_labels(report.figures["inferred_tree"])
    )
    assert "openness_tree" in report.group_figures("ubiquitous")


def test_every_figure_has_source_data(full_run, run_directory, tmp_path):
    report = full_run["report"]
    for name, figure in (report.figures | report.group_figures("L1")).items():
        assert len(figure.table) and figure.table.shape[1] > 1, name
    keys = ["Group", "Motif"]
    figure_data = report.figures["locus_clusters_motifs"].table.set_index(keys).dropna()
    motif_tests = full_run["enrichment"].motifs.set_index(["group", "motif_name"]).loc[figure_data.index]
    assert np.allclose(figure_data["q"], motif_tests["q"], rtol=1e-6, atol=0)

    rows, signal = full_run["locus-cluster"].groups.members()["L2"], full_run["levels"].signal
    violins = report.group_figures("L2")["violins"].table
    assert np.allclose(
        violins["Median"], np.median(signal.select_cell_types(violins["Cell type"]).values[rows], axis=0), rtol=1e-4
    )

    run_command("report", "--results", run_directory / "branches", "--figures=tsv", "-o", tmp_path)
    saved_table, branches = read_tsv(tmp_path / "figures/branches.tsv").set_index("Node"), full_run["branches"].branches
    assert saved_table["Gained"][branches["child"]].tolist() == branches["gains"].tolist()


def test_the_genes_of_a_group_are_those_with_an_excess_of_its_loci_nearby():
    # Dense has the most loci in the group, but no more than expected; the loci of Distant are far from its TSS.
    genes = ["Dense"] * 40 + ["Marker"] * 4 + ["Distant"] * 5 + ["Single"] + ["Other"] * 30
    distances = np.where(np.array(genes) == "Distant", 200_000, 1_000)
    codes, names = pd.factorize(np.array(genes))
    nearest_genes = NearestGenes(list(names), codes, distances, pd.DataFrame())
    assert nearest_genes.select_top_genes(np.r_[:8, 40:50], 4) == ["Marker", "Distant"]


def test_the_methods_paragraph_matches_the_input_type(full_run):
    from_counts = chromlineage.run(
        TEST_DATA / "count_samples.tsv", TEST_DATA / "tree.csv", counts=TEST_DATA / "counts.tsv", permutations=9, k=2
    )
    from_calls = chromlineage.run(calls=full_run.calls, tree=full_run.tree, permutations=9, k=2)
    phrases = ["Tracks were divided", "negative binomial", "differences between the calls"]
    for expected, run in zip(phrases, (full_run, from_counts, from_calls), strict=True):
        assert [phrase for phrase in phrases if phrase in run["report"].html] == [expected]
        assert ("Signal is scaled" in run["report"].html) == (run is not from_calls)
    html = chromlineage.report(full_run, signal=full_run["quantify"].signal).html
    assert "Signal is as given" in html and "Signal is scaled" not in html


def test_the_findings_name_members_genes_and_motifs(full_run):
    changes, groups, clusters = (
        next(text for text in full_run["report"].findings if phrase in text)
        for phrase in ("is gained", "open together", "clusters on the tree")
    )
    table = full_run["branches"].branches
    parent, child, gains = table.loc[(table["gains"] + table["losses"]).idxmax(), ["parent", "child", "gains"]]
    assert f"{parent} → {child}: {gains:,} gained near Gene" in changes
    assert re.search(r"Open in GMP lineage[^:]* · L\d: \d+ loci near [^(]+\(motifs: CEBP-like", groups)
    assert all(name in clusters for name in full_run.calls.cell_types)


def test_pages_of_the_pdf_are_a4_and_not_left_blank(full_run, tmp_path):
    chromlineage.report(full_run, pdf=True, figures="none").save(tmp_path)
    pages = PdfReader(tmp_path / "report.pdf").pages
    assert {(page.mediabox.width, page.mediabox.height) for page in pages} == {(595, 842)}
    subprocess.run([require_program("pdftoppm"), "-gray", "-r", "9", "report.pdf", "page"], cwd=tmp_path, check=True)
    for path in sorted(tmp_path.glob("page*.pgm"))[:-1]:
        _, size, _, pixels = path.read_bytes().split(b"\n", 3)
        is_nonblank_row = (np.frombuffer(pixels, np.uint8).reshape(-1, int(size.split()[0])) < 255).any(axis=1)
        assert is_nonblank_row.mean() > 0.4, path.name


def test_branch_changes_are_accepted_as_user_groups(full_run, run_directory):
    changes, calls = (
        read_tsv(run_directory / "branches/changes.tsv"),
        read_tsv(run_directory / "calls.tsv").set_index("id"),
    )
    assert changes["id"].duplicated().any()
    report = chromlineage.report(calls=full_run.calls, groups=run_directory / "branches/changes.tsv")
    figure_data = report.figures["groups_openness"].table.pivot(
        index="Group", columns="Cell type", values="Share of loci open"
    )
    expected = calls.loc[changes["id"], figure_data.columns].groupby(changes["group"].to_numpy()).mean()
    assert np.allclose(figure_data, expected.loc[figure_data.index])


def test_set_labels_match_between_figures_and_tables(full_run, run_directory):
    figure_data = full_run["report"].figures["rescued_sets_map"].table.drop_duplicates("Group")
    assert figure_data["Label"].str.fullmatch(r"Set \d+").all()
    for tool in ("snapshot-index", "qda-rescue"):
        labels = read_tsv(run_directory / tool / "sets.tsv").set_index("group")["label"]
        assert labels[figure_data["Group"]].tolist() == figure_data["Label"].tolist()


def test_files_in_every_format(run_directory, tmp_path):
    arguments = ["--results", run_directory / "locus-cluster", "--calls", run_directory / "calls.tsv", "-o", tmp_path]
    tracks = ["--samples", TEST_DATA / "samples.tsv", "--profiles=1", "--per-group=1"]
    run_command("report", *arguments, *tracks, "--figures=svg,pdf,png", "--pdf", "--title=My study")
    for stem in ("locus_clusters_openness", "locus_clusters/*_profiles", "locus_clusters/*_openness"):
        magic_bytes = [path.read_bytes()[:4] for path in sorted((tmp_path / "figures").glob(f"{stem}.*"))]
        assert magic_bytes == [b"%PDF", b"\x89PNG", b"<svg"]
    pdf = PdfReader(tmp_path / "report.pdf")
    text = " ".join(page.extract_text() for page in pdf.pages)
    assert len(pdf.pages) > 1
    assert all(phrase in text for phrase in ("My study", "Microglia", "Louvain", "Loci, strongest first"))
    run_command("report", *arguments, "--figures=none")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["report.html", "summary.json"]


@pytest.mark.parametrize("values", [[[1, 0], [1, 1], [0, 1]] * 17, [[1, 1]] * 5, [[1, 0, 1], [0, 0, 1]]])
def test_degenerate_studies(values):
    calls = make_calls(values)
    tree = chromlineage.Lineage.from_edges(("top", name) for name in calls.cell_types)
    results = chromlineage.run(calls=calls, tree=tree)
    for signal in (np.zeros(calls.values.shape), calls.values - 2.0):
        report = chromlineage.report(results, signal=replace(calls, values=signal), per_group=1)
        assert "sharing" in report.figures
        assert not re.search(
            r"\b(nan|inf|None)\b",
            " ".join([*report.findings, *(figure.to_svg() for figure in report.figures.values())]),
        )


def test_missing_signal_is_drawn_as_missing():
    calls = make_calls([[1, 0], [1, 1], [0, 1]])
    signal = replace(calls, values=np.array([[1, np.nan], [2, np.nan], [np.nan, np.nan]]))
    report = chromlineage.report(calls=calls, groups=make_groups([0, 0, 1]), signal=signal)
    assert np.array_equal(
        report.figures["groups_tracks"].grids[0].values, [[1.5, np.nan], [np.nan] * 2], equal_nan=True
    )
    assert "nan" not in report.group_figures("g1")["violins"].to_svg()


def test_profiles_show_the_track_within_chromosome_bounds(tmp_path):
    (tmp_path / "a.bw").write_bytes(encode_bigwig({"chr1": 9500}, [("chr1", 0, 9500, 7.0)]))
    (tmp_path / "samples.tsv").write_text("cell_type\tsignal\nA\ta.bw\n")
    report = chromlineage.report(groups=make_groups([0] * 10), samples=tmp_path / "samples.tsv", profiles=1)
    figure = report.figures["groups/g0_profiles"]
    heights = re.findall(r" ([0-9.]+)", re.search(r'd="([^"]+)" fill="none" stroke="#d55e00"', figure.to_svg())[1])
    assert len(set(heights)) == 1
    assert extract_labels(figure)[-4:-1] == ["Signal", "0", "7"]


def test_headerless_matrices_are_never_matched_by_position(tmp_path):
    calls, groups = make_calls([[1, 0], [1, 1]], ["A", "B"]), make_groups([0, 0])
    (signal := tmp_path / "signal.txt").write_text("chr1\t0\t500\tx\t2.5\t7.5\nchr1\t1000\t1500\ty\t3.5\t8.5\n")
    with pytest.raises(InputError, match="has none of the cell types"):
        chromlineage.report(calls=calls, groups=groups, signal=signal)
    report = chromlineage.report(calls=calls, groups=groups, signal=signal, cell_types=["B", "A"])
    assert report.figures["groups_tracks"].grids[0].values.tolist() == [[8, 3]]


def test_invalid_inputs_and_parameters_are_rejected(full_run, run_directory, tmp_path):
    assert "at least one of results" in run_command("report", "-o", tmp_path, expected_exit_code=2)
    assert "contains no summary.json" in run_command(
        "report", "--results", tmp_path, "-o", tmp_path, expected_exit_code=1
    )
    assert "must be one of" in run_command(
        "report", "--results", run_directory, "--figures=jpg", "-o", tmp_path, expected_exit_code=2
    )
    with pytest.raises(SettingError, match="sample sheet"):
        chromlineage.report(run_directory, profiles=1)
    with pytest.raises(SettingError, match="0 groupings"):
        full_run["report"].group_figures("absent")
    with pytest.raises(InputError, match="computed from other calls"):
        chromlineage.report(full_run["locus-cluster"], full_run.calls.take(slice(100)))
    with pytest.raises(InputError, match="computed from another tree"):
        chromlineage.report(full_run["tree-cocluster"], tree=chromlineage.Lineage.from_edges([("HSC", "CLP")]))
    malformed = shutil.copytree(run_directory / "branches", tmp_path / "malformed")
    (malformed / "branches.tsv").write_text("parent\tchild\nHSC\tCLP\n")
    with pytest.raises(InputError, match="malformed"):
        chromlineage.report(malformed)
