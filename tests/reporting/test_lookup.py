"""Browser tests of the search for genes and genomic positions."""

from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pandas as pd

import chromlineage
from support import TEST_DATA, make_calls, make_groups, read_tsv


def submit_query(page, query):
    page.click(".look-up .choices input", click_count=3)
    page.keyboard.type(query + "\n")
    page.wait_for_function("(query) => document.querySelector('.search-results').dataset.query === query", arg=query)
    return page.locator(".search-results td:first-child").all_inner_texts()


def test_a_gene_shows_its_loci_with_their_levels_and_changes(open_report, full_run, run_directory):
    page = open_report(run_directory / "report.html")
    nearest_genes, changes = full_run["enrichment"].nearest_genes, full_run["branches"].changes
    gene = changes["gene"].value_counts().index[3]
    assert submit_query(page, gene.upper())[:10] == list(nearest_genes["id"][nearest_genes["gene"] == gene])[:10]
    page.keyboard.press("Tab")
    assert page.locator(":focus").inner_text() == "Find"

    download_paths = {}
    for button_label in ("Table", "SVG"):
        with page.expect_download() as download:
            page.locator(".search-results figure").get_by_role("button", name=button_label).click()
        download_paths[button_label] = download.value.path()
    cells = read_tsv(download_paths["Table"]).set_index(["Locus", "Cell type"])
    assert list(cells.index.unique("Cell type")) == [*full_run.tree.names, "Microglia"]
    assert set(nearest_genes["id"][nearest_genes["gene"] == gene]) <= set(cells.index.unique("Locus"))
    calls, signal = (
        matrix.to_frame().set_index("id")[list(matrix.cell_types)].stack().reindex(cells.index)
        for matrix in (full_run.calls, full_run["levels"].signal)
    )
    assert np.array_equal(cells["Open"], calls, equal_nan=True)
    assert cells["Level (log2)"].corr(signal, method="spearman") > 0.95
    expected = changes[changes["id"].isin(cells.index.unique("Locus"))].set_index(["id", "child"])["change"]
    assert cells["Change"].dropna().to_dict() == expected.to_dict()
    marker_classes = [
        marker.get("class") for marker in ElementTree.parse(download_paths["SVG"]).iterfind(".//{*}g/{*}path")
    ]
    assert sorted(marker_classes) == sorted(expected)


def test_variants_are_listed_with_their_group_and_link_to_their_gene(open_report, full_run, tmp_path):
    groups = full_run["locus-cluster"].groups
    loci = groups.loci.take(groups.members()["L2"][:3]).to_frame()
    loci.assign(end=loci["start"] + 1, id=list("abc"), weight=[0.1, 0.9, 0.5]).to_csv(
        variants := tmp_path / "trait.bed", sep="\t", header=False, index=False
    )
    enrichment_result = chromlineage.enrichment(
        full_run.calls, groups, regions=[variants], genes=TEST_DATA / "genes.gtf"
    )
    chromlineage.report(enrichment_result, full_run.calls, groups).save(tmp_path / "out")
    page = open_report(tmp_path / "out/report.html", "#explore&set=groups&group=L2")
    table = page.locator(".table", has_text="Variants in its loci")
    assert table.locator("td:first-child").all_inner_texts() == ["b", "c", "a"]
    table.get_by_role("link").first.click()
    page.get_by_text(f"The loci of {enrichment_result.variants['gene'].iloc[0]}").wait_for()


def test_search_accepts_gene_names_and_common_position_formats(open_report, tmp_path):
    calls = make_calls(np.eye(2)[np.arange(2000) % 2])
    calls = replace(calls, loci=replace(calls.loci, chromosomes=("chrUn_2",)))
    tss_records = [("chrUn_2", 1_500_100, "H2-1"), ("chrUn_2", 1_500_101, "Hidden"), ("chrUn_2", 1_500_102, "Next")]
    rows = [(chrom, start, start + 1, name, 0, "+") for chrom, start, name in [*tss_records, ("chr9", 5, "Far")]]
    pd.DataFrame(rows).to_csv(genes := tmp_path / "genes.bed", sep="\t", header=False, index=False)
    groups = replace(make_groups(np.arange(2000) % 2), loci=calls.loci)
    chromlineage.report(chromlineage.enrichment(calls, groups, genes=genes), calls, groups).save(tmp_path / "out")
    page = open_report(tmp_path / "out/report.html")
    assert "chrUn_2:1000000-1000500" in page.inner_text(".look-up .note")

    ranges = ":1,500,000-1,501,200| 1500000 1501200|-1500000-1501200|_1500000_1501200|:1500000..1501200|:1.5-1.5012Mb"
    for range_text in [*ranges.split("|"), ": 1500kb – 1501.2kb", ":1500000-1501200:+"]:
        assert submit_query(page, f"chrUn_2{range_text}") == ["chrUn_2:1500000-1500500", "chrUn_2:1501000-1501500"], (
            range_text
        )
    assert submit_query(page, "un_2:1500001") == ["chrUn_2:1500000-1500500"]
    assert page.inner_text(".search-results td:last-child") == "c0"

    expected_messages = {
        "chrUn_2:1500700": "No locus lies there",
        "chr7:5": "No locus is on a chromosome called chr7",
        "hidden": "Hidden is in the annotation, but no locus is nearer to it",
        "Far": "on a chromosome without loci",
        "Hiden": "The annotation has no gene called Hiden. Did you mean Hidden?",
    }
    for query, message in expected_messages.items():
        assert bool(submit_query(page, query)) == (query in ("chrUn_2:1500700", "hidden"))
        assert message in page.inner_text("[role=status]")
    assert submit_query(page, "h2-1")[0] == "chrUn_2:0-500"
