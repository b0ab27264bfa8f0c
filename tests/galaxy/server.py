"""A temporary Galaxy on 127.0.0.1 with our wrappers. `python -m tests.galaxy.server` starts one for manual use."""

import json
import os
import secrets
import signal
import socket
import sqlite3
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import quoteattr

import chromlineage

from .history import History
from .install import install_galaxy
from .wrappers import WRAPPER_DIRECTORY

USER = "tester@example.org"
# A job with many outputs locks the database while it finishes, for minutes on a loaded machine.
TIMEOUT_SECONDS = 900
# Each of these would access the network.
DISABLED_FEATURES = (
    "biotools_use_api",
    "conda_auto_init",
    "conda_auto_install",
    "enable_mulled_containers",
    "enable_old_display_applications",
    "enable_tool_shed_check",
    "involucro_auto_init",
    "tool_training_recommendations",
)
# Without GALAXY_TEST_FILE_DIR, a missing test file is looked for on GitHub. Cached bytecode halves each start.
ENVIRONMENT = {
    **os.environ,
    "GALAXY_TEST_FILE_DIR": str(WRAPPER_DIRECTORY / "test-data"),
    "PYTHONDONTWRITEBYTECODE": "",
}


@dataclass(frozen=True)
class GalaxyClient:
    url: str
    key: str

    def call_api(self, path, body=None, method=None):
        """Send a request. `method` defaults to GET, or to POST if there is a `body`."""
        data = None if body is None else json.dumps(body).encode()
        headers = {"x-api-key": self.key, "Content-Type": "application/json"}
        request = urllib.request.Request(f"{self.url}/api/{path}", data, headers, method=method)
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
            request, timeout=TIMEOUT_SECONDS
        ) as response:
            return json.load(response)


@contextmanager
def serve_galaxy(directory, **overrides):
    """Start Galaxy with its data and logs in `directory`, and yield a client with the API key of a new user."""
    bin_directory = install_galaxy()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    admin = GalaxyClient(f"http://{address}", secrets.token_hex(16))
    config = _write_config(directory, bin_directory, admin, overrides)
    worker = ["--app", "galaxy.celery", "worker", "--pool", "threads", "--concurrency", "2"]
    queues = ["--queues", "celery,galaxy.internal,galaxy.external", "--without-gossip", "--without-mingle"]
    with ExitStack() as stack:
        web_process = stack.enter_context(
            _run_process([bin_directory / "galaxy-web", "-c", config, "-b", address], config)
        )
        stack.enter_context(_run_process([bin_directory / "celery", *worker, *queues], config))
        _wait_for_server(admin, web_process, directory / "galaxy-web.log")
        user = admin.call_api("users", {"username": "tester", "email": USER, "password": secrets.token_hex(8)})
        galaxy = GalaxyClient(admin.url, admin.call_api(f"users/{user['id']}/api_key", {}))
        # The worker initializes its database classes during its first upload. Two concurrent first uploads can hang.
        History(galaxy).upload_dataset("first", "text\n", "txt")
        yield galaxy


def _write_config(directory, bin_directory, admin, overrides):
    package = directory / "dependencies" / "chromlineage" / chromlineage.__version__
    package.mkdir(parents=True)
    (package / "env.sh").write_text(f'export PATH="{Path(sys.executable).parent}:$PATH"\n')
    upload_tool = next(bin_directory.parent.glob("lib/*/site-packages/galaxy/tools/bundled/data_source/upload.xml"))
    (directory / "tools.xml").write_text(f"<toolbox><tool file={quoteattr(str(upload_tool))}/></toolbox>")
    (directory / "sheds.xml").write_text("<tool_sheds/>")
    for name in ("galaxy", "broker"):
        with closing(sqlite3.connect(directory / f"{name}.sqlite")) as database:
            database.execute("PRAGMA journal_mode=WAL")  # so that polling does not block the jobs
    config = {
        "data_dir": directory,
        "managed_config_dir": directory,
        "database_connection": f"sqlite:///{directory}/galaxy.sqlite?isolation_level=IMMEDIATE&timeout={TIMEOUT_SECONDS}",
        "amqp_internal_connection": f"sqlalchemy+sqlite:///{directory}/broker.sqlite?isolation_level=IMMEDIATE&timeout={TIMEOUT_SECONDS}",
        "tool_config_file": f"{directory}/tools.xml,{WRAPPER_DIRECTORY}/tool_conf.xml",
        "tool_sheds_config_file": directory / "sheds.xml",
        "tool_data_table_config_path": WRAPPER_DIRECTORY / "tool_data_table_conf.xml.test",
        "bootstrap_admin_api_key": admin.key,
        "admin_users": USER,
        "id_secret": secrets.token_hex(16),
        "galaxy_infrastructure_url": admin.url,
        "dependency_resolvers": [{"type": "galaxy_packages"}],
        "enable_celery_tasks": True,
        "metadata_strategy": "directory_celery",
        "log_level": "INFO",
        **dict.fromkeys(("job_handler_monitor_sleep", "job_runner_monitor_sleep", "workflow_monitor_sleep"), 0.4),
        **dict.fromkeys(DISABLED_FEATURES, False),
        **overrides,
    }
    (directory / "galaxy.yml").write_text(json.dumps({"galaxy": config}, default=str))
    return directory / "galaxy.yml"


@contextmanager
def _run_process(command, config):
    environment = {**ENVIRONMENT, "GALAXY_CONFIG_FILE": str(config)}
    with config.with_name(f"{command[0].name}.log").open("w") as log:
        process = subprocess.Popen(
            command, cwd=config.parent, env=environment, stdout=log, stderr=log, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # the data are discarded, so no graceful shutdown is needed
        process.wait()


def _wait_for_server(galaxy, process, log):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            return galaxy.call_api("version")
        time.sleep(0.5)
    raise RuntimeError(f"Galaxy did not start:\n{log.read_text()[-3000:]}")


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory() as temporary_directory,
        serve_galaxy(Path(temporary_directory), single_user=USER) as server,
    ):
        print(f"Galaxy is at {server.url} (API key {server.key}). Ctrl-C stops it and deletes its data.", flush=True)
        signal.pause()
