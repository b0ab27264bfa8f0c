"""Podman and Apptainer for the tests: configured in the cache directory, with no daemon and no image registry."""

import functools
import importlib.util
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from containers.native import capture_output
from support import ROOT, require_program

CACHE_DIRECTORY = Path(os.environ.get("CHROMLINEAGE_CACHE", Path.home() / ".cache" / "chromlineage"))
BASE_IMAGE = "localhost/chromlineage-test-base:3.14-bookworm"

# Settings for a machine that is itself a container: no systemd, and limits that cannot be raised.
_CONTAINERS_CONF = """\
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
[containers]
netns = "none"
default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]
"""
_BUILD_OPTIONS = ["--isolation=chroot", "--pull-never", "--network=host", "--quiet"]

_spec = importlib.util.spec_from_file_location("build_images", ROOT / "containers" / "build.py")
build = importlib.util.module_from_spec(_spec)
_spec.loader.exec_module(build)


@functools.cache
def configure_podman():
    """Return environment variables that give Podman a separate configuration and storage from the user's."""
    require_program("podman")
    home = CACHE_DIRECTORY / "podman"
    home.mkdir(parents=True, exist_ok=True)
    (home / "containers.conf").write_text(_CONTAINERS_CONF)
    directories = {"graphroot": home / "storage", "runroot": home / "run"}
    lines = "".join(f"{name} = {json.dumps(str(directory))}\n" for name, directory in directories.items())
    (home / "storage.conf").write_text(f'[storage]\ndriver = "overlay"\n{lines}')
    return {"CONTAINERS_CONF": str(home / "containers.conf"), "CONTAINERS_STORAGE_CONF": str(home / "storage.conf")}


def run_podman(*arguments, **options):
    return capture_output("podman", *arguments, env=os.environ | configure_podman(), **options)


def build_images(*arguments):
    """Run containers/build.py on a base made from Debian's packages."""
    if BASE_IMAGE not in run_podman("images", "--format", "{{.Repository}}:{{.Tag}}").split():
        _make_base()
    options = [f"--build-option={option}" for option in _BUILD_OPTIONS]
    script = [sys.executable, ROOT / "containers" / "build.py", "--engine", "podman", "--base", BASE_IMAGE, *options]
    capture_output(*script, *arguments, env=os.environ | configure_podman())


@functools.cache
def ensure_images():
    """Build all images from the current source, once, and return each tool's image reference."""
    build_images()
    run_podman("image", "prune", "--force", "--filter", "until=24h")
    return {tool: image.format_reference("localhost") for tool, image in build.list_images().items()}


def _make_base():
    """Debian's own Python is older than the package requires, so the interpreter comes from conda-forge."""
    archive = CACHE_DIRECTORY / "podman" / "base.tar"
    sources = sorted(Path("/etc/apt").glob("sources.list.d/debian.sources"))
    with tempfile.TemporaryDirectory() as temporary_directory:
        directory = Path(temporary_directory) / "python"
        create_conda_environment(directory, "python=3.14", "--relocate-prefix", "/opt/python")
        hooks = ['--customize-hook=mkdir "$1/opt/python"', f"--customize-hook=sync-in {directory} /opt/python"]
        packages = "--include=ca-certificates,procps"
        capture_output(
            require_program("mmdebstrap"), "--variant=minbase", packages, *hooks, "bookworm", archive, *sources
        )
    run_podman(
        "import",
        "--change",
        "ENV PATH=/opt/python/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin",
        archive,
        BASE_IMAGE,
    )
    archive.unlink()


def create_conda_environment(prefix, *arguments):
    channel = ["--override-channels", "--channel", "conda-forge"]
    capture_output(require_program("micromamba"), "create", "--yes", "--prefix", prefix, *channel, *arguments)


def ensure_apptainer():
    """Return the directory of `apptainer`, which is installed from conda-forge unless it is on the PATH."""
    if executable := shutil.which("apptainer"):
        return Path(executable).parent
    prefix = CACHE_DIRECTORY / "apptainer"
    if not (prefix / "bin" / "apptainer").exists():
        create_conda_environment(prefix, "apptainer")
    return prefix / "bin"
