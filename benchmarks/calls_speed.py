"""Time `master-list` and `binarize` against chromcocluster on the ImmGen peaks, and time `--help`."""

import sys
import tempfile
from pathlib import Path

from chromcocluster_peer import measure_peer_calls, unpack_peaks
from harness import CHROMLINEAGE, DATA_DIRECTORY, measure_command

MINIMAL_CLICK_PROGRAM = "import click; click.command()(lambda: None)()"


def main() -> None:
    sheet = DATA_DIRECTORY / "immgen" / "samples.tsv"
    peer_usage = measure_peer_calls("immgen", sheet)
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory)
        unpack_peaks(sheet, directory)
        peak_files = sorted((directory / "peaks").iterdir())
        usage = measure_command([CHROMLINEAGE, "master-list", *peak_files, "-o", "loci.bed"], repeats=5, cwd=directory)
        usage += measure_command(
            [CHROMLINEAGE, "binarize", *peak_files, "--loci", "loci.bed", "-o", "calls.tsv"], repeats=5, cwd=directory
        )
    print(
        f"| master-list and binarize, immgen | {usage} | {peer_usage} | {peer_usage.min_seconds / usage.seconds:.0f}× |"
    )
    click_usage = measure_command([sys.executable, "-c", MINIMAL_CLICK_PROGRAM, "--help"], repeats=21)
    help_usage = measure_command([CHROMLINEAGE, "--help"], repeats=21)
    print(
        f"| --help | {help_usage.seconds:.3f} s | bare click {click_usage.seconds:.3f} s "
        f"| {help_usage.seconds / click_usage.seconds:.2f} |"
    )


if __name__ == "__main__":
    main()
