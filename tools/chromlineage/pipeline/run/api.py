"""The `run` tool: every step that the inputs allow."""

from chromlineage.analyses.tool import tool
from chromlineage.io.hdf5_support import require_hdf5_libraries
from chromlineage.pipeline.run.result import RunResult
from chromlineage.pipeline.run.spec import RunSpec
from chromlineage.pipeline.runner import run_steps


@tool(RunSpec)
def run(options: RunSpec) -> RunResult:
    """Run every step that the inputs allow, from peaks, counts, single cells or calls to the report.

    `samples` may have any form that `master_list` takes. Every parameter is validated before any analysis starts.
    """
    if options.anndata:
        require_hdf5_libraries(("anndata", "h5py"), "study.h5ad")
    return run_steps(options)
