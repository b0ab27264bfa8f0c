"""Write results atomically, and remove only files that the same tool wrote before."""

import fcntl
import json
import os
import re
import shutil
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from chromlineage.core.errors import InputError, format_name_list
from chromlineage.core.threads import parallel_map
from chromlineage.io.writing.writers import Content, stream_content, write_content

FORMAT_VERSION = 1
SUMMARY_FILE = "summary.json"
# Replaces the summary while files are swapped, so that a killed process leaves no directory that looks complete.
_JOURNAL_FILE = "summary.unfinished.json"
_STAGING_PREFIX = ".chromlineage-partial-"
_UNSUPPORTED_SUFFIXES = (".bz2", ".xz", ".zst", ".zip", ".xlsx")


def serialize_summary(summary: Mapping[str, Any]) -> str:
    return json.dumps(summary, indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def save_file(path: Path, content: Content, inputs: Collection[Path] = ()) -> None:
    """Write one file, gzipped if its suffix is .gz or .bgz. `-`, a pipe or a device is written without staging."""
    descriptor = _parse_file_descriptor(path)
    if descriptor is None and os.path.isdir(path):  # noqa: PTH112 (pathlib raises on a name that is too long)
        raise InputError("is a directory, but this output is a single file", path)
    if path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
        raise InputError(
            f"the suffix {path.suffix!r} is not supported; this output is text: use .tsv, .bed or .gz", path
        )
    with convert_write_errors(path):
        if descriptor is not None or (path.exists() and not path.is_file()):
            # Reopening /dev/stdout would truncate a file that the shell has opened for appending.
            with open(path if descriptor is None else descriptor, "wb", closefd=descriptor is None) as stream:
                stream_content(content, stream, path.suffix)
            return
        _reject_input_overwrite([path], inputs)
        target = path.resolve()
        with create_staging_directory(target.parent) as staging:
            with (staging / target.name).open("wb") as stream:
                stream_content(content, stream, path.suffix)
            with suppress(FileNotFoundError):
                shutil.copymode(target, staging / target.name)
            (staging / target.name).replace(target)


def save_directory(
    directory: Path, files: Mapping[str, Content], summary: Mapping[str, Any], inputs: Collection[Path] = ()
) -> None:
    """Write `files` and `summary.json`, and delete the stale files of a previous run of the same tool."""
    with convert_write_errors(directory), create_staging_directory(directory) as staging, _lock_directory(directory):
        _replace_results(directory, staging, files, summary, inputs)


def _replace_results(
    directory: Path, staging: Path, files: Mapping[str, Content], summary: Mapping[str, Any], inputs: Collection[Path]
) -> None:
    tool = summary["tool"]
    existing_summaries = {
        path: parsed for path in sorted(directory.glob("summary*.json")) if (parsed := read_summary(path))
    }
    for path, existing in existing_summaries.items():
        if existing["tool"] != tool and (conflicts := sorted(_list_summary_files(directory, existing) & set(files))):
            cause = f"contains {format_name_list(conflicts)} from {existing['tool']}"
            raise InputError(f"{cause}; choose another output directory", path.parent)
    tool_summaries = {
        path: tool_summary for path, tool_summary in existing_summaries.items() if tool_summary["tool"] == tool
    }
    managed_files = set().union(
        *(_list_summary_files(directory, tool_summary) for tool_summary in tool_summaries.values()),
        _list_standalone_step_files(directory, files),
    )
    if (directory / SUMMARY_FILE).exists() and directory / SUMMARY_FILE not in existing_summaries:
        raise InputError(
            "is not a chromlineage summary, and would be replaced; choose another output directory",
            directory / SUMMARY_FILE,
        )
    _reject_input_overwrite([directory / name for name in files], inputs)
    if directory_conflicts := [name for name in files if (directory / name).is_dir()]:
        raise InputError(
            f"has a subdirectory with the name of the output file {format_name_list(directory_conflicts)}", directory
        )
    if unmanaged_files := sorted(name for name in set(files) - managed_files if os.path.lexists(directory / name)):
        cause = f"contains {format_name_list(unmanaged_files)}, which {tool} did not write and would replace"
        raise InputError(f"{cause}; move it, or choose another output directory", directory)
    input_paths = {path.resolve() for path in inputs}
    stale = [directory / name for name in managed_files - set(files) if (directory / name).resolve() not in input_paths]

    journal = {**summary, "files": sorted(managed_files | set(files))}
    staged = {**files, SUMMARY_FILE: serialize_summary(summary), _JOURNAL_FILE: serialize_summary(journal)}
    # Subdirectories hold the many small files. Writing those last balances the load across threads.
    parallel_map(
        lambda name: _write_with_parents(staged[name], staging / name), sorted(staged, key=lambda name: name.count("/"))
    )
    for name in files:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
    (staging / _JOURNAL_FILE).replace(directory / _JOURNAL_FILE)
    if (previous := existing_summaries.get(directory / SUMMARY_FILE)) and previous["tool"] != tool:
        (directory / SUMMARY_FILE).replace(directory / f"summary.{Path(previous['tool']).name}.json")
    for path in [*(set(tool_summaries) - {directory / _JOURNAL_FILE}), *stale]:
        _remove_and_prune(path, directory)
    for name in [*files, SUMMARY_FILE]:
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (staging / name).replace(directory / name)
    (directory / _JOURNAL_FILE).unlink()


def read_summary(path: Path) -> dict[str, Any] | None:
    """Return the parsed chromlineage summary at `path`, or None for any other file."""
    with suppress(OSError, ValueError):
        summary = json.loads(path.read_text(encoding="utf-8"))
        if isinstance(summary, dict) and {"format_version", "tool", "files"} <= set(summary):
            return summary
    return None


def _list_summary_files(directory: Path, summary: Mapping[str, Any]) -> set[str]:
    """Return the files that `summary` and its nested summaries list, excluding paths outside `directory`."""
    names = set(summary["files"])
    for nested in [Path(name) for name in names if name.endswith(f"/{SUMMARY_FILE}")]:
        names.update(
            (nested.parent / name).as_posix() for name in (read_summary(directory / nested) or {}).get("files", ())
        )
    root = directory.resolve()
    return {name for name in names if (directory / name).parent.resolve().is_relative_to(root)}


def _list_standalone_step_files(directory: Path, files: Mapping[str, Content]) -> set[str]:
    """Return the files of steps that previously ran standalone into their subdirectories of this result."""
    step_summaries = {
        name: text for name, text in files.items() if name.endswith(f"/{SUMMARY_FILE}") and isinstance(text, str)
    }
    matching_summaries = [
        name
        for name in step_summaries
        if (read_summary(directory / name) or {}).get("tool") == json.loads(step_summaries[name])["tool"]
    ]
    return _list_summary_files(directory, {"files": matching_summaries})


def _parse_file_descriptor(path: Path) -> int | None:
    """Return the file descriptor that `path` denotes, such as 1 for `-` and `/dev/stdout`, or None."""
    match = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", str(path))
    return int(match[1]) if match else {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}.get(str(path))


@contextmanager
def convert_write_errors(path: Path) -> Iterator[None]:
    """Convert an `OSError` to an `InputError` that names `path`. A broken pipe, as `head` causes, propagates."""
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror or error}", path) from error


@contextmanager
def _lock_directory(directory: Path) -> Iterator[None]:
    """Serialize runs that save into `directory`. The lock ends with the process, so a kill leaves no stale lock."""
    descriptor = os.open(directory, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network file systems have no locks
            fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _reject_input_overwrite(outputs: list[Path], inputs: Collection[Path]) -> None:
    input_paths = {path.resolve() for path in inputs}
    for path in outputs:
        if path.exists() and path.resolve() in input_paths:
            raise InputError("is an input, and the output would replace it; choose another output", path)


def _write_with_parents(content: Content, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_content(content, path)


def _remove_and_prune(path: Path, directory: Path) -> None:
    """Delete `path`, and its parents below `directory` that become empty."""
    with suppress(OSError):
        path.unlink()
        for parent in path.relative_to(directory).parents[:-1]:
            (directory / parent).rmdir()


@contextmanager
def create_staging_directory(directory: Path) -> Iterator[Path]:
    """Yield a hidden temporary directory in `directory`. On exit, remove it and any created parent that is empty."""
    created_directories = [path for path in (directory, *directory.parents) if not path.exists()]
    try:
        directory.mkdir(parents=True, exist_ok=True)
        _remove_stale_staging(directory)
        with tempfile.TemporaryDirectory(
            prefix=f"{_STAGING_PREFIX}{_get_host_name()}-{os.getpid()}-", dir=directory
        ) as staging:
            yield Path(staging)
    finally:
        for path in created_directories:
            with suppress(OSError):
                path.rmdir()


def _remove_stale_staging(directory: Path) -> None:
    """Delete the staging directories of processes on this host that no longer exist."""
    for path in directory.glob(f"{_STAGING_PREFIX}{_get_host_name()}-*"):
        try:
            os.kill(int(path.name.split("-")[3]), 0)  # signal 0 only tests whether the process exists
        except ProcessLookupError:
            shutil.rmtree(path, ignore_errors=True)
        except PermissionError, ValueError:
            continue


def _get_host_name() -> str:
    return "".join(filter(str.isalnum, os.uname().nodename))
