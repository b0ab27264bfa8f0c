"""The `check` tool."""

from typing import Any

from chromlineage.analyses.check.result import CheckResult
from chromlineage.analyses.check.sample_qc import run_sample_qc
from chromlineage.analyses.check.spec import CheckSpec
from chromlineage.analyses.check.study import read_study
from chromlineage.analyses.tool import tool
from chromlineage.core.errors import format_name_list
from chromlineage.core.log import log
from chromlineage.core.names import sort_naturally
from chromlineage.io.study.samples import build_sample_sheet, list_sample_files


@tool(CheckSpec)
def check(options: CheckSpec) -> CheckResult:
    """Validate the inputs of `run` and run sample QC. Raise one `InputError` that lists every problem, one per line.

    Tracks and genomes are too large to read twice, so only the start of each file is validated.
    """
    study = read_study(options)
    input_files = list_sample_files(study.samples)
    sample_quality, failed_replicates = (
        (None, []) if options.skip_sample_files else run_sample_qc(study, keep_samples=options.keep_samples)
    )
    study.exclude_replicates(failed_replicates)
    counts: dict[str, Any] = {
        "samples": len(study.table.samples if study.table else study.samples),
        "cell_types": len(study.cell_types),
        "left_out": [{"cell_type": sample.cell_type, "replicate": sample.replicate} for sample in failed_replicates],
    }
    counts["complete_tracks"] = [track_type for track_type in ("signal", "states") if study.is_complete(track_type)]
    for track_type in ("signal", "states"):
        covered_cell_types = {sample.cell_type for sample in study.samples if getattr(sample, track_type)}
        if covered_cell_types and not study.is_complete(track_type):
            missing_cell_types = format_name_list(sort_naturally(set(study.cell_types) - covered_cell_types))
            log.warning(
                "There is no %s track for %s, so later steps use no %s for any cell type",
                track_type,
                missing_cell_types,
                track_type,
            )
    if lineage := study.inputs.tree:
        counts["on_tree"] = len(set(lineage.names) & set(study.cell_types))
        counts["unsampled_nodes"] = len(lineage) - counts["on_tree"]
    log.info("check: no problems in %d cell types", len(study.cell_types))
    sheet = build_sample_sheet(study.samples, absolute=not options.skip_sample_files)
    return CheckResult(samples=sheet, study=study, sample_quality=sample_quality, counts=counts, inputs=input_files)
