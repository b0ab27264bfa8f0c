"""An end-to-end test of the report in Firefox. It uses Marionette, since Playwright requires its patched build."""

import socket

import pytest

from support import read_tsv, require_program

_RECORD_ERRORS_SCRIPT = """window.pageErrors = [];
const recordError = (event) => pageErrors.push(`${event.message ?? event.reason}`);
addEventListener("error", recordError);
addEventListener("unhandledrejection", recordError);"""


@pytest.fixture
def firefox(tmp_path):
    executable, driver = require_program("firefox-esr"), pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    prefs = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
    prefs |= {"browser.download.alwaysOpenPanel": False, "network.dns.disabled": True}
    session = driver.Marionette(
        "127.0.0.1", port, bin=executable, headless=True, prefs=prefs, workspace=str(tmp_path), gecko_log=str(tmp_path)
    )
    try:
        session.start_session()
        session.set_window_rect(width=1400, height=1000)
        session.timeout.implicit = 60
        yield session
    finally:
        session.cleanup()


def test_search_navigation_downloads_and_history(firefox, full_run, run_directory, tmp_path):
    from marionette_driver import Wait
    from marionette_driver.keys import Keys

    def find_element(selector):
        return firefox.find_element("css selector", selector)

    def wait_for_download(name):
        Wait(firefox, 60).until(lambda _: (tmp_path / name).exists() and (tmp_path / name).stat().st_size)
        return tmp_path / name

    firefox.navigate((run_directory / "report.html").as_uri())
    find_element("body[data-ready]")
    firefox.execute_script(_RECORD_ERRORS_SCRIPT, sandbox=None)
    nearest_genes, changes = full_run["enrichment"].nearest_genes, full_run["branches"].changes

    find_element('#findings svg [data-group="gained:GMP"] text').click()
    find_element('.group[data-group="gained:GMP"]')
    assert firefox.get_active_element().tag_name == "select"
    find_element(".picker button:last-child").click()
    assert len(read_tsv(wait_for_download("gained_GMP.bed"), header=None)) == (changes["group"] == "gained:GMP").sum()

    gene = nearest_genes["gene"].iloc[100]
    find_element(".look-up input").send_keys(gene.lower(), Keys.ENTER, Keys.TAB)
    assert find_element(".search-results td").text == nearest_genes["id"][nearest_genes["gene"] == gene].iloc[0]
    assert firefox.get_active_element().text == "Find"
    find_element(".search-results .save button:nth-last-child(2)").click()
    assert wait_for_download(f"{gene}.png").read_bytes().count(b"pHYs") == 1

    find_element(".picker select").send_keys(Keys.DOWN)
    find_element('.group:not([data-group="gained:GMP"])')
    firefox.go_back()
    find_element('.group[data-group="gained:GMP"]')
    assert firefox.execute_script("return pageErrors", sandbox=None) == []
    firefox.refresh()
    find_element('.group[data-group="gained:GMP"]')
    assert find_element(".search-results h3").text.startswith(f"The loci of {gene}")
