"""Install Galaxy and planemo, each in a separate environment in the cache directory."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CACHE_DIRECTORY = Path(os.environ.get("CHROMLINEAGE_CACHE", Path.home() / ".cache" / "chromlineage"))
GALAXY_VERSION = "26.1.2"
PLANEMO_VERSION = "0.75.48"
# Galaxy pins one release of the certificate bundle; later releases are compatible.
OVERRIDES = "certifi>=2026.7.22\n"


def install_galaxy():
    return _ensure_environment(f"galaxy-{GALAXY_VERSION}", f"galaxy=={GALAXY_VERSION}", "watchdog")


def install_planemo():
    return _ensure_environment(f"planemo-{PLANEMO_VERSION}", f"planemo=={PLANEMO_VERSION}") / "planemo"


def _ensure_environment(name, *packages):
    """Return the `bin` directory of an environment with `packages`, which is created on first use."""
    directory = CACHE_DIRECTORY / f"{name}-{sys.implementation.cache_tag}"
    if not (directory / "complete").exists():
        uv = _ensure_uv()
        shutil.rmtree(directory, ignore_errors=True)  # remove an interrupted installation
        subprocess.run([uv, "venv", "--quiet", "--python", sys.executable, directory], check=True)
        (directory / "overrides.txt").write_text(OVERRIDES)
        install_command = [
            uv,
            "pip",
            "install",
            "--quiet",
            "--python",
            directory,
            "--override",
            directory / "overrides.txt",
        ]
        subprocess.run([*install_command, *packages], check=True)
        (directory / "complete").touch()
    return directory / "bin"


def _ensure_uv():
    directory = CACHE_DIRECTORY / "uv"
    if not (executable := shutil.which("uv") or shutil.which("uv", path=directory / "bin")):
        subprocess.run([sys.executable, "-m", "venv", directory], check=True)
        subprocess.run([directory / "bin" / "pip", "install", "--quiet", "uv"], check=True)
    return executable or directory / "bin" / "uv"
