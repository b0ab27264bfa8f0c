"""The installed command, as the reference for the outputs of images and pipelines."""

import subprocess
import sys

from support import TEST_DATA

# The inputs of the pipeline's test profile.
STUDY = {
    "samples": TEST_DATA / "samples.tsv",
    "tree": TEST_DATA / "tree.csv",
    "blacklist": TEST_DATA / "blacklist.bed",
    "chrom_sizes": TEST_DATA / "chrom.sizes",
    "colors": TEST_DATA / "state_colors.txt",
    "motifs": TEST_DATA / "motifs.jaspar",
    "genome": TEST_DATA / "genome.fa.gz",
    "regions": TEST_DATA / "EBF_ChIP.narrowPeak",
    "genes": TEST_DATA / "genes.gtf",
    "gene_sets": TEST_DATA / "gene_sets.gmt",
    "expression": TEST_DATA / "expression.tsv",
}
# These depend on the renderer's version, which an image locks and an installation does not.
_RENDERED_SUFFIXES = {".pdf", ".png"}


def capture_output(*arguments, **options):
    process = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False, **options)
    assert process.returncode == 0, f"{arguments}\n{process.stdout[-3000:]}\n{process.stderr[-3000:]}"
    return process.stdout


def format_flags(options):
    """Convert options with Python or Nextflow names to command-line arguments. A list repeats its flag."""
    arguments = []
    for name, value in options.items():
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        if isinstance(value, bool):
            arguments.append(flag if value else flag.replace("--", "--no-"))
        else:
            arguments += [
                argument for item in (value if isinstance(value, list) else [value]) for argument in (flag, str(item))
            ]
    return arguments


def run_natively(*arguments, cwd=None):
    return capture_output(sys.executable, "-m", "chromlineage", *arguments, cwd=cwd)


def read_directory(directory):
    files = {path.relative_to(directory).as_posix(): path for path in directory.rglob("*") if path.is_file()}
    return {
        name: path.stat().st_size > 0 if path.suffix in _RENDERED_SUFFIXES else path.read_bytes()
        for name, path in files.items()
    }


def assert_same_files(actual, expected):
    assert expected
    different = sorted(name for name in {*actual, *expected} if actual.get(name) != expected.get(name))
    assert not different, f"missing, surplus or different: {different}"
