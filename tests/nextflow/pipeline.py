"""Run real Nextflow."""

import os
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from containers.native import assert_same_files, read_directory
from support import ROOT, read_tsv

LAUNCHER = Path(__file__).with_name("runtime") / "nextflow"
# The defaults of newer Nextflow releases.
STRICT_ENVIRONMENT = {"NXF_SYNTAX_PARSER": "v2", "NXF_DISABLE_PARAMS_TYPE_DETECTION": "true"}
_TRACE_CONFIG = """
trace.enabled = true
trace.overwrite = true
trace.file = 'trace.tsv'
trace.fields = 'name,status,attempt,memory,container'
"""


@dataclass(frozen=True)
class PipelineRun:
    directory: Path
    output: str

    @property
    def results(self):
        return self.directory / "out"

    def read_jobs(self):
        """Read the trace, with each job's `name` reduced to its process, and the directory of its `step`."""
        trace = read_tsv(self.directory / "trace.tsv")
        return trace.assign(
            name=trace["name"].str.replace(r".*CHROMLINEAGE_| \(study\)", "", regex=True),
            step=trace["name"].str.split(":").str[1].str.lower().str.replace("_", "-"),
        )

    def assert_equals(self, native):
        """Compare with every file of `chromlineage run` except its top-level summary, which describes that command."""
        pipeline_only = ("pipeline_info/", "motif_hits.tsv")
        actual = {
            name: content
            for name, content in read_directory(self.results).items()
            if not name.startswith(pipeline_only)
        }
        expected = {name: content for name, content in read_directory(native).items() if name != "summary.json"}
        assert_same_files(actual, expected)


def run_nextflow(directory, *arguments, environment=None, expect_failure=False):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    variables = {**os.environ, "PATH": path, "LC_ALL": "C.UTF-8", **(environment or {})}
    command = [LAUNCHER, *map(str, arguments)]
    process = subprocess.run(
        command, cwd=directory, env=variables, capture_output=True, text=True, timeout=1200, check=False
    )
    # The strict parser of 25.04 warns of every setting under a selector.
    output = re.sub(r"WARN: Unrecognized config option 'process\..*\n", "", process.stdout + process.stderr)
    assert bool(process.returncode) == expect_failure, output[-5000:]
    return PipelineRun(directory, output)


def run_pipeline(directory, *arguments, source=ROOT, config="", **options):
    (directory / "test.config").write_text(_TRACE_CONFIG + config)
    return run_nextflow(directory, "run", source, "-c", "test.config", "--outdir", "out", *arguments, **options)
