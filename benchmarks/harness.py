"""Whole-process timing, and the directories that all benchmarks use."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA_DIRECTORY = ROOT.parent / "shared" / "data"
CACHE_DIRECTORY = Path(os.environ.get("CHROMLINEAGE_CACHE", Path.home() / ".cache" / "chromlineage"))
CHROMLINEAGE = Path(sys.executable).with_name("chromlineage")


@dataclass(frozen=True)
class ResourceUsage:
    """Wall time, CPU time and peak resident memory. The field names are the keys of cached JSON files."""

    seconds: float
    cpu_seconds: float
    megabytes: float

    @property
    def min_seconds(self) -> float:
        """The lower of wall and CPU time: a cached measurement may have run under load, which inflates wall time."""
        return min(self.seconds, self.cpu_seconds)

    def __add__(self, other: ResourceUsage) -> ResourceUsage:
        """Return the usage of running both in sequence: times add, and memory is the maximum."""
        peak = max(self.megabytes, other.megabytes)
        return ResourceUsage(self.seconds + other.seconds, self.cpu_seconds + other.cpu_seconds, peak)

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu_seconds:.2f} s CPU), {self.megabytes:.0f} MB"


def measure_command(command: Sequence[object], *, repeats: int = 1, cwd: Path | None = None) -> ResourceUsage:
    """Run `command` `repeats` times, and return the resource usage of the run with the median wall time."""
    usages = sorted((_measure_single_run(command, cwd) for _ in range(repeats)), key=lambda usage: usage.seconds)
    return usages[len(usages) // 2]


def _measure_single_run(command: Sequence[object], cwd: Path | None) -> ResourceUsage:
    with tempfile.TemporaryFile() as log, tempfile.NamedTemporaryFile("r") as time_output:
        # GNU time forks from a small process; a direct child would inherit this process's peak memory.
        timed_command = ["/usr/bin/time", "-o", time_output.name, "-f", "%U %S %M", *map(str, command)]
        start_time = time.perf_counter()
        process = subprocess.run(timed_command, cwd=cwd, stdout=log, stderr=log, check=False)
        seconds = time.perf_counter() - start_time
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command} failed with exit code {process.returncode}:\n{log.read().decode()[-2000:]}")
        user_seconds, system_seconds, kilobytes = map(float, time_output.read().split())
    return ResourceUsage(seconds, user_seconds + system_seconds, kilobytes / 1024)
