"""Warnings are recorded in their tool's summary, and displayed at the top of the page and of the PDF."""

import json
import logging
import shutil

import pytest
from pypdf import PdfReader

import chromlineage
from support import TEST_DATA, read_tsv


@pytest.fixture(scope="module")
def sample_sheet(tmp_path_factory):
    """Ery has no signal track, and the track of HSC has no signal at any locus."""
    directory = tmp_path_factory.mktemp("study") / "my data"
    shutil.copytree(TEST_DATA, directory)
    (directory / "flat.bedGraph").write_text("chr1\t0\t1\t1\n")
    table = (
        read_tsv(directory / "samples.tsv").drop(columns="states").drop_duplicates("cell_type").set_index("cell_type")
    )
    table.loc[["Ery", "HSC"], "signal"] = ["", "flat.bedGraph"]
    table.to_csv(directory / "samples.tsv", sep="\t")
    return directory / "samples.tsv"


def test_every_warning_of_a_run_is_at_the_top_of_the_page_and_the_pdf(sample_sheet, tmp_path, caplog):
    caplog.set_level(logging.WARNING, "chromlineage")
    chromlineage.run(
        sample_sheet, sample_sheet.with_name("tree.csv"), permutations=9, k=2, pdf=True, figures="none"
    ).save(tmp_path)
    recorded = json.loads((tmp_path / "summary.json").read_text())["warnings"]
    logged = {record.getMessage().replace(f"{sample_sheet.parent}/", "") for record in caplog.records}
    # Two warnings are logged for the missing track, and only one is recorded.
    assert set(recorded) == {text for text in logged if "signal.tsv omits" not in text}

    page = (tmp_path / "report.html").read_text()
    page_header = page[: page.index('class="story"')].replace("&#x27;", "'")
    first_page = " ".join(PdfReader(tmp_path / "report.pdf").pages[0].extract_text().split())
    for phrase in ("no signal track for 'Ery'", "flat.bedGraph has no signal", "'Microglia' is not in"):
        assert page_header.count(phrase) == first_page.count(phrase) == 1
    assert "my data" not in page
    assert chromlineage.report(tmp_path).html == page


def test_a_summary_is_the_same_from_parts_from_threads_and_with_logging_off(sample_sheet, tmp_path, caplog):
    loci = chromlineage.read_calls(TEST_DATA / "calls.tsv").loci
    expected = chromlineage.quantify(sample_sheet, loci, threads=1).summary()
    assert "flat.bedGraph has no signal at any locus" in expected["warnings"]
    with caplog.at_level(logging.ERROR, "chromlineage"):
        chromlineage.quantify(sample_sheet, loci, raw=True, threads=3).save(tmp_path)
        assert chromlineage.quantify(loci=loci, parts=[tmp_path]).summary()["warnings"] == expected["warnings"]
