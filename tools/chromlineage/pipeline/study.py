"""The namespace `study` of the step table. `nextflow/subworkflows/inputs/main.nf` builds the same names."""

from types import SimpleNamespace

from chromlineage.analyses.check.result import CheckResult


def build_study_namespace(check_result: CheckResult) -> SimpleNamespace:
    """Return each input as `check` has read it, with the names below added or replaced."""
    study = check_result.study
    return SimpleNamespace(
        vars(study.inputs),
        # None if the loci are yet to be derived from the peaks.
        loci=study.loci,
        # The table of signal by cell type, and by sample.
        signal=check_result.signal,
        sample_signal=study.inputs.signal,
        # All samples except the replicates that failed QC.
        samples=study.samples,
        has_tracks=any(sample.signal or sample.states for sample in study.samples),
        reference_samples=[sample for sample in study.samples if sample.condition == study.reference],
        # Empty if the calls are given, and after the step `levels`.
        peak_samples=study.peak_samples,
        # The samples with such a track. Empty unless every cell type has one.
        signal_samples=[sample for sample in study.samples if sample.signal] if study.is_complete("signal") else [],
        state_samples=[sample for sample in study.samples if sample.states] if study.is_complete("states") else [],
        # A table in memory includes its sample metadata. Nextflow and Galaxy pass a sample sheet with the file.
        table_samples=None,
    )
