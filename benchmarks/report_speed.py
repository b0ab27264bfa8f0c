"""Time the report with index sets and rescue, and measure its size and latency for an atlas with 1,000 sets."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

import chromlineage
from chromlineage.core.matrix import Matrix
from chromlineage.simulation.atlas import simulate_atlas
from harness import CHROMLINEAGE, DATA_DIRECTORY, measure_command

SNAPSHOT_SECONDS = 57  # Snapshot 2023 on blood13, with figures, on two cores; it is in no package registry
MAX_MEGABYTES, MAX_CLICK_SECONDS = 15, 0.5
STATE_COUNT = 17
CHROMIUM_ARGUMENTS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
]


def compare_with_snapshot(directory: Path) -> bool:
    study_directory = DATA_DIRECTORY / "simulated" / "blood13"
    calls, signal, tree = (
        f"--{name.split('.')[0]}={study_directory / name}" for name in ("calls.tsv.gz", "signal.tsv.gz", "tree.csv")
    )
    index_usage, rescue_usage, report_usage = (
        measure_command([CHROMLINEAGE, *arguments], repeats=3, cwd=directory)
        for arguments in (
            ["snapshot-index", calls, tree, "-o", "index"],
            ["qda-rescue", calls, signal, "--groups=index/groups.tsv", "-o", "rescue"],
            ["report", "--results=index", "--results=rescue", calls, signal, tree, "-o", "report"],
        )
    )
    total_usage = index_usage + rescue_usage + report_usage
    print(
        f"| Index sets, rescue and report, as three commands | blood13 | {total_usage}; "
        f"the report {report_usage.seconds:.2f} s "
        f"| Snapshot 2023, measured apart: {SNAPSHOT_SECONDS} s | {SNAPSHOT_SECONDS / total_usage.seconds:.1f}× |"
    )
    return 10 * total_usage.seconds <= SNAPSHOT_SECONDS


def measure_atlas_report(directory: Path) -> bool:
    """Measure the largest page that an atlas can give: the maximum number of index sets, with signal and states."""
    atlas = simulate_atlas(78, 165_000)
    calls, signal, tree = atlas.calls, atlas.signal, atlas.lineage
    codes = np.random.default_rng(0).integers(STATE_COUNT, size=calls.values.shape, dtype=np.int16) * calls.values
    states = Matrix(calls.loci, calls.cell_types, codes, tuple(map(str, range(STATE_COUNT))))
    clusters = chromlineage.locus_cluster(calls)
    sizes = chromlineage.snapshot_index(calls, tree).sizes
    index_sets = chromlineage.snapshot_index(
        calls, tree, min_size=int(sizes["size"][sizes["sets"].cumsum() >= 1000].max())
    )
    results = [
        clusters,
        index_sets,
        chromlineage.tree_cocluster(calls, clusters.groups, tree),
        chromlineage.branches(calls, tree),
    ]
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    chromlineage.report(results, calls, None, tree, signal, states).save(directory)
    seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start
    megabytes = (directory / "report.html").stat().st_size / 1e6
    data_description = (
        f"{len(calls.loci):,} loci × 78 cell types, "
        f"{len(index_sets.groups.names):,} index sets, signal, {STATE_COUNT} states"
    )
    usage_description = f"{seconds:.2f} s ({cpu_seconds:.2f} s CPU); the page {megabytes:.1f} MB"
    print(f"| Report from results in memory | {data_description} | {usage_description} | | |")
    return megabytes < MAX_MEGABYTES


def measure_click_latency(page: Page, selector: str, observed_selector: str) -> float:
    """Return the seconds from a click on `selector` until the element `observed_selector` has been repainted."""
    script = """([selector, observedSelector]) => new Promise((resolve) => {
      const startTime = performance.now();
      const awaitPaint = () => requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - startTime)));
      document.querySelector(observedSelector).scrollIntoView();
      new MutationObserver(awaitPaint).observe(document.querySelector(observedSelector), { childList: true });
      document.querySelector(selector).click();
    })"""
    return float(page.evaluate(script, [selector, observed_selector])) / 1000


def measure_browser_latency(directory: Path) -> bool:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM_ARGUMENTS).new_page()
        start_time = time.perf_counter()
        page.goto((directory / "report.html").as_uri())
        page.wait_for_selector("body[data-ready]")
        load_seconds = time.perf_counter() - start_time
        grouping_seconds = measure_click_latency(page, ".explorer > .choices button:last-child", ".group")
        group_seconds = statistics.median(
            measure_click_latency(page, ".picker button + button", ".group") for _ in range(5)
        )
        k_seconds = statistics.median(
            measure_click_latency(page, f"[data-view]:nth-of-type({position})", ".switch") for position in range(1, 6)
        )
    times = (
        f"opens in {load_seconds:.2f} s; another grouping {grouping_seconds:.2f} s, "
        f"group {group_seconds:.2f} s, k {k_seconds:.2f} s"
    )
    print(f"| That page in headless Chromium | the same | {times} | | |")
    return max(group_seconds, k_seconds) < MAX_CLICK_SECONDS


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary_directory:
        targets_met = [
            job(Path(temporary_directory))
            for job in (compare_with_snapshot, measure_atlas_report, measure_browser_latency)
        ]
    sys.exit(not all(targets_met))
