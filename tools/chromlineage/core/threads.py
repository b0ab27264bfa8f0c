"""Thread pools and progress reporting."""

import logging
import math
import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from chromlineage.core.errors import SettingError
from chromlineage.core.log import log
from chromlineage.core.provenance import Provenance, current_provenance

_SCHEDULER_VARIABLES = ("GALAXY_SLOTS", "SLURM_CPUS_PER_TASK", "NSLOTS", "PBS_NP", "NCPUS", "LSB_DJOB_NUMPROC")
_MAX_STREAM_THREADS = 8  # a single producer thread supplies them, and each holds one item in memory
# A new thread starts with the default, so nested parallel calls get only the thread count that is passed to the worker.
_thread_count: ContextVar[int | None] = ContextVar("threads", default=None)


def count_available_cores() -> int:
    """Return the minimum of the core counts from CPU affinity, the cgroup quota and the job scheduler."""
    core_limits = [os.process_cpu_count() or 1]
    core_limits += [int(value) for name in _SCHEDULER_VARIABLES if (value := os.environ.get(name, "")).isdigit()]
    with suppress(OSError, ValueError):
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        core_limits.append(math.ceil(int(quota) / int(period)))
    return max(1, min(core_limits))


def get_thread_count() -> int:
    """Return the number of threads that the current step may use."""
    return _thread_count.get() or 1


@contextmanager
def set_thread_count(threads: int | None) -> Iterator[None]:
    """Set the thread count of `parallel_map` in this context. BLAS gets one thread, so that sums are deterministic."""
    from threadpoolctl import threadpool_limits

    if threads is not None and threads < 1:
        raise SettingError(f"threads must be at least 1, not {threads}")
    token = _thread_count.set(threads or _thread_count.get() or count_available_cores())
    try:
        with threadpool_limits(1):
            yield
    finally:
        _thread_count.reset(token)


def _initialize_worker(threads: int, provenance: Provenance | None) -> None:
    _thread_count.set(threads)
    current_provenance.set(provenance)


def parallel_map[Item, Mapped](
    function: Callable[[Item], Mapped], items: Iterable[Item], label: str | None = None
) -> list[Mapped]:
    """Apply `function` to `items` on the step's threads, preserving their order. With `label`, report progress."""
    tasks = list(items)
    if get_thread_count() == 1 or len(tasks) < 2:
        return list(report_progress(map(function, tasks), label, len(tasks)))
    worker_context = (get_thread_count() // len(tasks), current_provenance.get())
    pool = ThreadPoolExecutor(get_thread_count(), initializer=_initialize_worker, initargs=worker_context)
    try:
        return list(report_progress(pool.map(function, tasks), label, len(tasks)))
    finally:
        pool.shutdown(cancel_futures=True)


def iter_parallel_map[Item, Mapped](function: Callable[[Item], Mapped], items: Iterable[Item]) -> Iterator[Mapped]:
    """Lazily apply `function` to a stream that does not fit in memory, in order and with bounded read-ahead."""
    if (threads := min(get_thread_count(), _MAX_STREAM_THREADS)) == 1:
        yield from map(function, items)
        return
    pending: deque[Future[Mapped]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def report_progress[Item](items: Iterable[Item], label: str | None, total: int | None = None) -> Iterable[Item]:
    """Wrap `items` in a progress bar if stderr is a terminal, and otherwise log one line."""
    if label is None or not log.isEnabledFor(logging.INFO):
        return items
    if not sys.stderr.isatty():
        log.info("%s%s", label, f" ({total:,})" if total else "")
        return items
    from tqdm import tqdm

    return tqdm(items, desc=label, total=total, leave=False)
