"""Write the files of finished steps on a background thread while later, mostly single-threaded, steps run."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cached_property, partial
from itertools import count
from pathlib import Path

from chromlineage.core.threads import get_thread_count
from chromlineage.io.writing.output import convert_write_errors, create_staging_directory
from chromlineage.io.writing.writers import Content, write_content


class _BackgroundWriter:
    def __init__(self, directory: Path, exit_stack: ExitStack) -> None:
        self._directory, self._exit_stack, self._file_numbers = directory, exit_stack, count()

    @cached_property
    def _staging_resources(self) -> tuple[Path, ThreadPoolExecutor]:
        with convert_write_errors(self._directory):
            staging_directory = self._exit_stack.enter_context(create_staging_directory(self._directory))
        executor = ThreadPoolExecutor(1)
        self._exit_stack.callback(executor.shutdown, cancel_futures=True)
        return staging_directory, executor

    def submit_write(self, content: Content) -> Content:
        staging_directory, executor = self._staging_resources
        staged_path = staging_directory / str(next(self._file_numbers))
        return partial(_finalize_write, content, staged_path, executor.submit(write_content, content, staged_path))


_current_writer: ContextVar[_BackgroundWriter | None] = ContextVar("background_writer", default=None)


@contextmanager
def enable_background_writes(directory: Path) -> Iterator[None]:
    """Stage background writes in `directory`. The caller must save the result there once, inside this context."""
    with ExitStack() as exit_stack:
        exit_stack.callback(_current_writer.reset, _current_writer.set(_BackgroundWriter(directory, exit_stack)))
        yield


def submit_background_writes(files: Mapping[str, Content]) -> dict[str, Content]:
    """Start writing `files` in the background, and return the contents to save in their place.

    Return {} outside `enable_background_writes`, or with only one thread.
    """
    if (writer := _current_writer.get()) is None or get_thread_count() == 1:
        return {}
    return {name: writer.submit_write(content) for name, content in files.items()}


def _finalize_write(content: Content, staged_path: Path, future: Future[None], path: Path) -> None:
    if future.cancel():  # the write had not started
        write_content(content, path)
    else:
        future.result()
        staged_path.replace(path)
