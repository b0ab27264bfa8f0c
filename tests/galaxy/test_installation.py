"""A server set up by the steps of docs/galaxy.md, with one tool in its container and the rest in an environment."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from containers.engines import build_images, configure_podman
from support import ROOT

from .history import GALAXY_TEST_DATA, History
from .server import ENVIRONMENT, serve_galaxy

pytestmark = pytest.mark.galaxy
INSTALLATION_INSTRUCTIONS = (ROOT / "docs" / "galaxy.md").read_text().partition("## Installing on a server")[2]


def install_package(directory):
    """Run the documented commands on a copy of the project, since pip builds in the source tree."""
    clone = directory / "clone"
    shutil.copytree(ROOT, clone, symlinks=True, ignore=shutil.ignore_patterns(".*", "build"))
    commands = re.search(r"```sh\n(.*?)```", INSTALLATION_INSTRUCTIONS, re.DOTALL)[1].replace(
        "/srv/chromlineage", shlex.quote(str(clone))
    )
    subprocess.run(["bash", "-ec", commands], env=ENVIRONMENT | {"DEPS": str(directory / "deps")}, check=True)


def write_docker_shim(directory):
    """Write a `docker` that calls Podman, logs each call, and rejects any attempt to pull an image."""
    variables = shlex.join(f"{name}={value}" for name, value in configure_podman().items())
    program = directory / "docker"
    program.write_text(f'#!/bin/sh\necho "$@" >> "$0.log"\n[ "$1" != pull ] && exec env {variables} podman "$@"\n')
    program.chmod(0o755)
    return program


@pytest.fixture(scope="module")
def server_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("installed")


@pytest.fixture(scope="module")
def history(server_directory):
    build_images("master-list")
    docker = {"docker_cmd": write_docker_shim(server_directory), "docker_run_extra_arguments": "--pull=never"}
    environments = {"local": {"runner": "local"}, "docker": {"runner": "local", "docker_enabled": True, **docker}}
    jobs = {
        "runners": {"local": {"load": "galaxy.jobs.runners.local:LocalJobRunner"}},
        "execution": {"default": "local", "environments": environments},
        "tools": [{"id": "chromlineage_master_list", "environment": "docker"}],
    }
    overrides = {"tool_dependency_dir": server_directory / "deps", "container_resolvers": [{"type": "explicit"}]}
    with pytest.MonkeyPatch.context() as patch:
        # The jobs must not find the package that these tests use.
        patch.delitem(ENVIRONMENT, "PYTHONPATH", raising=False)
        search_path = [
            directory for directory in os.get_exec_path() if not shutil.which("chromlineage", path=directory)
        ]
        install_package(server_directory)
        patch.setitem(ENVIRONMENT, "PATH", os.pathsep.join(search_path))
        with serve_galaxy(server_directory, job_config=jobs, **overrides) as server:
            yield History(server)


def test_a_job_runs_in_its_container(history, server_directory):
    peaks = history.upload_list({"B": "chr1\t1000\t1400\n", "T": "chr1\t1000\t1400\nchr2\t5000\t5400\n"}, "bed")
    job = history.run_tool("master_list", {"peaks": peaks})
    assert job["state"] == "ok", job["stderr"]
    assert [line.split("\t")[0] for line in history.read_text(job["outputs"]["loci"]).splitlines()] == ["chr1", "chr2"]
    calls = (server_directory / "docker.log").read_text()
    assert re.search(r"^run .* localhost/chromlineage-master-list:", calls, re.MULTILINE)
    assert not re.search("^pull", calls, re.MULTILINE)


def test_a_job_runs_in_the_installed_environment(history):
    calls = history.upload_dataset("calls.tsv", (GALAXY_TEST_DATA / "calls.tsv").read_text(), "tabular")
    job = history.run_tool("snapshot_index", {"calls": calls, "lineage|source": "none"})
    assert job["state"] == "ok", job["stderr"]
    assert history.read_text(job["outputs"]["sets"]).startswith("group\tsize\t")
