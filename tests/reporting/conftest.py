import zipfile
from pathlib import Path

import pytest

import chromlineage
from support import TEST_DATA, require_program

_CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def full_run():
    files = {
        "samples": "samples.tsv",
        "tree": "tree.csv",
        "motifs": "motifs.jaspar",
        "genome": "genome.fa.gz",
        "regions": "EBF_ChIP.narrowPeak",
        "genes": "genes.gtf",
        "gene_sets": "gene_sets.gmt",
        "colors": "state_colors.txt",
    }
    return chromlineage.run(**{role: TEST_DATA / name for role, name in files.items()}, resamples=2, k="2-6")


@pytest.fixture(scope="session")
def run_directory(full_run, tmp_path_factory):
    directory = tmp_path_factory.mktemp("run")
    full_run.save(directory)
    return directory


@pytest.fixture(scope="session")
def demo():
    return chromlineage.demo(size=1000)


@pytest.fixture(scope="session")
def demo_directory(demo, tmp_path_factory):
    directory = tmp_path_factory.mktemp("demo")
    demo.save(directory)
    return directory


@pytest.fixture(scope="session")
def directories_by_commit(tmp_path_factory):
    """The directories that older releases saved, by commit, without their inputs, BED files, figures and report.

    cb34641 ran `demo --size 500`. 434a801 ran `run` with every annotation on every second row of test-data's
    counts, with its two-condition sample sheet.
    """
    directories = {commit: tmp_path_factory.mktemp(commit) for commit in ("cb34641", "434a801")}
    for commit, directory in directories.items():
        with zipfile.ZipFile(Path(__file__).with_name(f"saved_by_{commit}.zip")) as archive:
            archive.extractall(directory)
    return directories


@pytest.fixture(scope="package")
def browser():
    executable = require_program("chromium")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=_CHROMIUM_FLAGS)


@pytest.fixture
def open_report(browser):
    """A function that opens a report. The test fails if the page logs an error or requests an external resource."""
    context = browser.new_context(viewport={"width": 1400, "height": 1000}, offline=True)
    context.set_default_timeout(60_000)
    page, errors = context.new_page(), []

    def open_page(path, fragment=""):
        allowed_prefixes = (path.as_uri(), "data:", "blob:")
        page.on("console", lambda message: message.type in ("error", "warning") and errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("dialog", lambda dialog: (errors.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(allowed_prefixes) or errors.append(request.url))
        page.goto(path.as_uri() + fragment)
        page.wait_for_selector("body[data-ready]")
        return page

    yield open_page
    context.close()
    assert not errors
