"""Outputs are written atomically, and only files that chromlineage wrote are replaced."""

import errno
import gzip
import json
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from chromlineage import InputError
from chromlineage.io.writing.output import save_directory, save_file


def save_files(directory, files, tool="a", inputs=()):
    save_directory(directory, files, {"format_version": 1, "tool": tool, "files": sorted(files)}, inputs)


def read_directory(directory):
    return {str(path.relative_to(directory)): path.read_text() for path in directory.rglob("*") if path.is_file()}


def raise_disk_full(path):
    path.write_text("half")
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def test_a_second_run_removes_stale_files_and_preserves_user_files(tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("notes.txt", "mine/notes.txt"):
        (tmp_path / name).write_text("keep")
    save_files(tmp_path, {"x.tsv": "1", "beds/old.bed": "1", "mine/old.bed": "1"})
    save_files(tmp_path, {"x.tsv": "2"})
    assert read_directory(tmp_path).keys() == {"notes.txt", "mine/notes.txt", "x.tsv", "summary.json"}
    assert (tmp_path / "x.tsv").read_text() == "2"
    assert not (tmp_path / "beds").exists()


def test_inputs_and_results_of_other_tools_are_preserved(tmp_path):
    save_files(tmp_path, {"groups.tsv": "1"})
    with pytest.raises(InputError, match="from a; choose another"):
        save_files(tmp_path, {"groups.tsv": "2"}, tool="b")
    with pytest.raises(InputError, match="is an input"):
        save_files(tmp_path, {"groups.tsv": "2"}, inputs=[tmp_path / "groups.tsv"])
    save_files(tmp_path, {"fit.tsv": "3"}, tool="b")
    assert read_directory(tmp_path).keys() == {"groups.tsv", "fit.tsv", "summary.json", "summary.a.json"}
    save_files(tmp_path, {"other.tsv": "4"})
    assert read_directory(tmp_path).keys() == {"other.tsv", "fit.tsv", "summary.json", "summary.b.json"}


def test_a_summary_cannot_point_outside_its_directory(tmp_path):
    (tmp_path / "external").write_text("keep")
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "summary.json").write_text(
        json.dumps({"format_version": 1, "tool": "a", "files": ["../external"]})
    )
    save_files(tmp_path / "out", {"x": "1"})
    assert (tmp_path / "external").read_text() == "keep"


def test_a_full_disk_preserves_existing_results(tmp_path):
    save_files(tmp_path, {"x": "1", "y": "1"})
    before = read_directory(tmp_path)
    with pytest.raises(InputError, match="No space left"):
        save_files(tmp_path, {"x": "2", "y": raise_disk_full})
    with pytest.raises(InputError, match="No space left"):
        save_file(tmp_path / "x", raise_disk_full)
    with pytest.raises(InputError, match="No space left"):
        save_files(tmp_path / "new" / "deeper", {"y": raise_disk_full})
    assert read_directory(tmp_path) == before
    assert not (tmp_path / "new").exists()


KILLED_RUN_SCRIPT = """
import os, pathlib, signal, sys
from chromlineage.io.writing.output import save_directory
remaining_renames, replace = int(sys.argv[2]), pathlib.Path.replace
def replace_or_kill(source, target):
    global remaining_renames
    if (remaining_renames := remaining_renames - 1) < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(source, target)
pathlib.Path.replace = replace_or_kill
summary = {"format_version": 1, "tool": "a", "files": ["x", "z"]}
save_directory(pathlib.Path(sys.argv[1]), {"x": "new", "z": "new"}, summary)
"""


@pytest.mark.parametrize("rename_count", [0, 2, 3])
def test_a_kill_leaves_complete_files_and_the_next_run_cleans_up(tmp_path, rename_count):
    save_files(tmp_path, {"x": "old", "y": "old"})
    assert (
        subprocess.run([sys.executable, "-c", KILLED_RUN_SCRIPT, tmp_path, str(rename_count)]).returncode
        == -signal.SIGKILL
    )
    data = {name: text for name, text in read_directory(tmp_path).items() if name in "xyz"}
    assert set(data.values()) <= {"old", "new"}
    assert data == {"x": "old", "y": "old"} or not (tmp_path / "summary.json").exists()
    save_files(tmp_path, {"x": "last"})
    assert read_directory(tmp_path).keys() == {"x", "summary.json"}


def test_a_user_file_is_never_replaced(tmp_path):
    (tmp_path / "samples.tsv").write_text("mine")
    (tmp_path / "link.tsv").symlink_to(tmp_path / "elsewhere")
    for name in ("samples.tsv", "link.tsv"):
        with pytest.raises(InputError, match=f"contains '{name}', which a did not write"):
            save_files(tmp_path, {"x": "1", name: "ours"})
    assert read_directory(tmp_path) == {"samples.tsv": "mine"}


def test_a_step_and_the_whole_run_can_each_overwrite_the_step_directory(tmp_path):
    save_files(tmp_path / "step", {"x": "1"}, tool="step")
    summary = (tmp_path / "step" / "summary.json").read_text()
    save_files(tmp_path, {"step/x": "2", "step/summary.json": summary})
    save_files(tmp_path / "step", {"x": "3", "y": "3"}, tool="step")
    save_files(tmp_path, {"step/x": "4", "step/summary.json": summary})
    assert read_directory(tmp_path).keys() == {"step/x", "step/summary.json", "summary.json"}


def test_concurrent_runs_into_one_directory_are_serialized(tmp_path):
    def save_run(run_index):
        save_files(tmp_path, {f"{name}.tsv": str(run_index) for name in (*range(30), f"only_{run_index}")})

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(save_run, range(12)))
    files = read_directory(tmp_path)
    assert set(json.loads(files.pop("summary.json"))["files"]) == files.keys()
    assert len(set(files.values())) == 1


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_the_standard_output_is_appended_to(tmp_path, name):
    (tmp_path / "log").write_text("before\n")
    (tmp_path / "a.bed").write_text("chr1\t5\t90\n")
    with (tmp_path / "log").open("a") as log:
        arguments = [sys.executable, "-m", "chromlineage", "master-list", "a.bed", "-o", name]
        subprocess.run(arguments, stdout=log, cwd=tmp_path, check=True)
    assert (tmp_path / "log").read_text() == "before\nchr1\t5\t90\tchr1:5-90\n"
    assert read_directory(tmp_path).keys() == {"log", "a.bed"}


@pytest.mark.parametrize("content", ["text\n", lambda path: path.write_text("text\n")])
def test_a_gz_suffix_compresses_and_a_full_device_is_an_error(tmp_path, content):
    save_file(tmp_path / "x.bed.gz", content)
    assert gzip.decompress((tmp_path / "x.bed.gz").read_bytes()) == b"text\n"
    with pytest.raises(InputError, match="/dev/full: cannot be written: No space left"):
        save_file(Path("/dev/full"), content)
