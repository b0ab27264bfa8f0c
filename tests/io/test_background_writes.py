"""Background writes during `run` produce the same files, with the same atomicity, as writes at the end."""

import errno
import os
import threading

import pytest

import chromlineage
from chromlineage import InputError
from chromlineage.core.threads import set_thread_count
from chromlineage.io.writing.background import enable_background_writes, submit_background_writes
from chromlineage.io.writing.output import save_directory
from support import TEST_DATA, run_command

TIMEOUT_SECONDS = 60


def save_files(directory, files):
    save_directory(directory, files, {"format_version": 1, "tool": "a", "files": sorted(files)})


def read_directory(directory):
    return {str(path.relative_to(directory)): path.is_file() and path.read_bytes() for path in directory.rglob("*")}


def test_the_command_writes_what_python_saves(tmp_path):
    sheet, tree = TEST_DATA / "samples.tsv", TEST_DATA / "tree.csv"
    run_command("run", "--samples", sheet, "--tree", tree, "--threads", 3, "-o", tmp_path / "background")
    chromlineage.run(sheet, tree, threads=1).save(tmp_path / "saved")
    assert read_directory(tmp_path / "background") == read_directory(tmp_path / "saved")


def test_each_file_is_written_once_whether_or_not_its_background_write_started(tmp_path):
    write_started, queued_write_done, written_lengths = threading.Event(), threading.Event(), []

    def write_blocking(path):
        write_started.set()
        assert queued_write_done.wait(TIMEOUT_SECONDS)
        written_lengths.append(path.write_text("slow"))

    def write_queued(path):
        written_lengths.append(path.write_text("waiting"))
        queued_write_done.set()

    with enable_background_writes(tmp_path), set_thread_count(2):
        files = submit_background_writes({"x": write_blocking, "sub/y": write_queued})
        assert write_started.wait(TIMEOUT_SECONDS)
        save_files(tmp_path, files)
    assert written_lengths == [len("waiting"), len("slow")]
    assert {**read_directory(tmp_path), "summary.json": 0} == {
        "x": b"slow",
        "sub": False,
        "sub/y": b"waiting",
        "summary.json": 0,
    }


def test_a_later_failure_or_a_full_disk_preserves_existing_results(tmp_path):
    failed = threading.Event()

    def raise_disk_full(path):
        path.write_text("half")
        failed.set()
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    save_files(tmp_path, {"x": "old"})
    before = read_directory(tmp_path)
    with pytest.raises(InputError, match="No space left"), enable_background_writes(tmp_path), set_thread_count(2):
        files = submit_background_writes({"x": b"new", "y": raise_disk_full})
        assert failed.wait(TIMEOUT_SECONDS)
        save_files(tmp_path, files)
    with (
        pytest.raises(InputError, match="a later step"),
        enable_background_writes(tmp_path / "new" / "deeper"),
        set_thread_count(2),
    ):
        assert submit_background_writes({"x": b"new"})
        raise InputError("a later step fails")
    assert read_directory(tmp_path) == before


def test_background_writes_require_a_directory_and_two_threads(tmp_path):
    with enable_background_writes(tmp_path / "out"), set_thread_count(1):
        assert submit_background_writes({"x": b"new"}) == {}
        assert not (tmp_path / "out").exists()
    with set_thread_count(2):
        assert submit_background_writes({"x": b"new"}) == {}
