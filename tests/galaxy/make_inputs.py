"""Regenerate the results in test-data/galaxy that some wrappers take as input: python -m tests.galaxy.make_inputs"""

import tempfile
import zipfile
from pathlib import Path

import chromlineage
from chromlineage.io.writing.output import save_file

TEST_DATA = Path(__file__).resolve().parents[2] / "test-data"


def save_zip(result):
    with (
        tempfile.TemporaryDirectory() as directory,
        zipfile.ZipFile(TEST_DATA / "galaxy" / f"{result.tool}.zip", "w") as file,
    ):
        result.save(directory)
        for path in sorted(Path(directory).iterdir()):
            # A bare ZipInfo has a fixed date, so equal results give equal files.
            file.writestr(zipfile.ZipInfo(path.name), path.read_bytes(), zipfile.ZIP_DEFLATED)


if __name__ == "__main__":
    calls, tree = TEST_DATA / "calls.tsv", TEST_DATA / "tree.csv"
    save_file(TEST_DATA / "galaxy" / "index_sets.tsv", chromlineage.snapshot_index(calls, tree).groups)
    scaled = chromlineage.levels(
        TEST_DATA / "condition_samples.tsv", counts=TEST_DATA / "counts.tsv", reference="wild_type"
    )
    save_file(TEST_DATA / "galaxy" / "levels.tsv", scaled.files()["levels.tsv"])
    clusters = chromlineage.locus_cluster(calls)
    save_zip(clusters)
    save_zip(chromlineage.tree_cocluster(calls, clusters.groups, tree))
