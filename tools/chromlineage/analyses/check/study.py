"""All inputs of a study, read together so that every problem is reported before any analysis starts."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from chromlineage.analyses.check.spec import CheckSpec, StudySources
from chromlineage.core.errors import InputError, MultipleInputErrors, SettingError, format_name_list
from chromlineage.core.expression import ExpressionTable
from chromlineage.core.genes import Genes
from chromlineage.core.lineage import Lineage
from chromlineage.core.loci import Intervals, Loci, Peaks
from chromlineage.core.matrix import Matrix
from chromlineage.core.motifs import Motif
from chromlineage.core.samples import Sample, group_by_cell_type
from chromlineage.core.spec.options import get_spec_inputs
from chromlineage.core.threads import parallel_map
from chromlineage.io.intervals.genes import read_gene_sets, read_genes
from chromlineage.io.intervals.loci import check_chromosomes, read_loci
from chromlineage.io.intervals.peaks import PeaksSource, read_peaks
from chromlineage.io.intervals.regions import list_blacklists, name_region_sets, read_region_set
from chromlineage.io.intervals.sizes import read_chromosome_sizes
from chromlineage.io.parsing.table import describe_source
from chromlineage.io.parsing.text import PathLike
from chromlineage.io.sequence.fasta import require_fasta
from chromlineage.io.sequence.motifs import read_motifs
from chromlineage.io.study.bulk_anndata import get_anndata_sheet
from chromlineage.io.study.peaks import (
    describe_peaks_source,
    get_chromosome_lengths,
    read_sample_peaks,
    select_samples_with_peaks,
    standardize_chromosome_names,
    validate_peak_bounds,
)
from chromlineage.io.study.sample_tables import SampleTable, read_counts, read_sample_table
from chromlineage.io.study.samples import collect_samples_and_errors, resolve_reference_condition
from chromlineage.io.tables.expression import read_expression
from chromlineage.io.tables.matrix import read_calls, read_states
from chromlineage.io.tracks.colors import read_colors
from chromlineage.io.tracks.formats import check_track, reject_shared_fragments
from chromlineage.io.trees.lineage import read_lineage


@dataclass
class ParsedInputs:
    """The parsed inputs other than the samples. An absent or invalid input is None or empty."""

    tree: Lineage | None = None
    loci: Loci | None = None
    calls: Matrix | None = None
    counts: SampleTable | None = None
    signal: SampleTable | None = None
    states: Matrix | None = None
    blacklist: list[Peaks] = field(default_factory=list)
    chrom_sizes: dict[str, int] | None = None
    motifs: tuple[Motif, ...] | None = None
    genome: PathLike | None = None
    sequences: PathLike | None = None
    regions: dict[str, Peaks] = field(default_factory=dict)
    genes: Genes | None = None
    gene_sets: dict[str, frozenset[str]] | None = None
    promoters: Peaks | None = None
    enhancers: Peaks | None = None
    colors: dict[str, str] | None = None
    expression: ExpressionTable | None = None


@dataclass
class Study:
    """`samples` are as in the sheet, `peak_samples` have their peaks in memory, and `inputs` has the other inputs."""

    samples: list[Sample] = field(default_factory=list)
    peak_samples: list[Sample] = field(default_factory=list)
    inputs: ParsedInputs = field(default_factory=ParsedInputs)
    problems: list[InputError] = field(default_factory=list)
    reference: str = ""

    @property
    def table(self) -> SampleTable | None:
        """The counts, or else the signal, of the samples."""
        return self.inputs.counts or self.inputs.signal

    @property
    def has_peaks(self) -> bool:
        """Whether the calls are to come from peaks."""
        return self.inputs.calls is None and any(sample.peaks is not None for sample in self.samples)

    @property
    def cell_types(self) -> tuple[str, ...]:
        if self.inputs.calls is not None:
            return self.inputs.calls.cell_types
        samples = self.samples or (self.table.samples if self.table else ())
        return tuple(group_by_cell_type(sample for sample in samples if sample.condition == self.reference))

    @property
    def loci(self) -> Loci | None:
        """The loci, or None if the consensus peak set has yet to be built from the peaks."""
        if self.inputs.calls is not None:
            return self.inputs.calls.loci
        table = self.inputs.counts or (None if self.has_peaks else self.inputs.signal)
        return self.inputs.loci or (table.matrix.loci if table else None)

    def is_complete(self, track_type: str) -> bool:
        """Return whether every cell type has `track_type` ("signal" or "states"). Later steps use it only then."""
        covered_cell_types = {
            sample.cell_type
            for sample in self.samples
            if getattr(sample, track_type) and sample.condition == self.reference
        }
        return getattr(self.inputs, track_type) is not None or covered_cell_types >= set(self.cell_types)

    def exclude_replicates(self, replicates: Iterable[Sample]) -> None:
        """Remove `replicates` from the sample sheet and from the count and signal tables."""
        excluded_keys = {(sample.cell_type, sample.replicate) for sample in replicates}

        def filter_samples(samples: Iterable[Sample]) -> list[Sample]:
            return [sample for sample in samples if (sample.cell_type, sample.replicate) not in excluded_keys]

        self.samples, self.peak_samples = filter_samples(self.samples), filter_samples(self.peak_samples)
        self.inputs.counts, self.inputs.signal = (
            table and table.select_samples(filter_samples(table.samples))
            for table in (self.inputs.counts, self.inputs.signal)
        )

    def try_call[Loaded](self, function: Callable[..., Loaded], *arguments: Any, **options: Any) -> Loaded | None:
        """Call `function`. If it raises an `InputError`, record that in `problems` and return None."""
        try:
            return function(*arguments, **options)
        except InputError as error:
            self.problems.append(error)
            return None

    def try_read[Loaded](
        self, read: Callable[..., Loaded], source: object, *arguments: Any, **options: Any
    ) -> Loaded | None:
        return None if source is None else self.try_call(read, source, *arguments, **options)


def read_study(options: CheckSpec) -> Study:
    """Read the samples and the other inputs of `run`, or raise one error that lists every problem."""
    _validate_input_combination(
        {option.name for option in get_spec_inputs(StudySources) if getattr(options, option.name) is not None}
    )
    study, skip_sample_files = Study(), options.skip_sample_files
    sheet = get_anndata_sheet(options.counts, options.signal) if options.samples is None else options.samples
    if sheet is not None:
        file_columns = () if skip_sample_files else ("peaks", "signal", "states")
        inspected = study.try_call(collect_samples_and_errors, sheet, file_columns, keep_raw_paths=skip_sample_files)
        study.samples, problems = inspected or ([], [])
        study.problems += problems
    if not study.problems:
        study.reference = resolve_reference_condition({sample.condition for sample in study.samples}, options.reference)
    regions = name_region_sets(() if options.regions is None else options.regions)
    _read_inputs(study, options, regions)

    has_table = options.counts is not None or options.signal is not None
    if options.calls is None and study.samples and (study.has_peaks or not (has_table or skip_sample_files)):
        study.try_call(select_samples_with_peaks, study.samples)
    if len(study.cell_types) == 1:
        study.problems.append(
            InputError(
                f"the study has only the cell type {format_name_list(study.cell_types)}, "
                "but needs two cell types or more"
            )
        )
    if not skip_sample_files:
        _read_sample_files(study, read_peak_files=options.calls is None)
        _validate_chromosomes(study, options, regions)
    if study.problems:
        raise MultipleInputErrors({str(problem): problem for problem in study.problems}.values())
    return study


def _read_inputs(study: Study, options: StudySources, regions: Mapping[str, PeaksSource]) -> None:
    inputs, try_read = study.inputs, study.try_read
    inputs.calls = try_read(read_calls, options.calls, options.cell_types)
    inputs.loci = try_read(read_loci, options.loci)
    _read_sample_tables(study, options)
    inputs.states = try_read(read_states, options.states, options.cell_types, like=inputs.calls)
    inputs.tree = try_read(read_lineage, options.tree, study.cell_types or None)
    inputs.chrom_sizes = try_read(read_chromosome_sizes, options.chrom_sizes)
    inputs.motifs = try_read(read_motifs, options.motifs)
    inputs.genome = try_read(require_fasta, options.genome)
    inputs.sequences = try_read(require_fasta, options.sequences)
    inputs.genes = try_read(read_genes, options.genes)
    if inputs.genes is not None and study.cell_types:
        expression_arguments = inputs.genes, study.cell_types, study.samples, study.reference
        inputs.expression = try_read(read_expression, options.expression, *expression_arguments)
    inputs.gene_sets = try_read(read_gene_sets, options.gene_sets)
    inputs.colors = try_read(read_colors, options.colors)
    inputs.blacklist = [
        region_set for source in list_blacklists(options.blacklist) if (region_set := try_read(read_region_set, source))
    ]
    inputs.promoters = try_read(read_peaks, options.promoters)
    inputs.enhancers = try_read(read_peaks, options.enhancers)
    inputs.regions = {
        name: region_set
        for name, source in regions.items()
        if (region_set := try_read(read_region_set, source)) is not None
    }


def _read_sample_tables(study: Study, options: StudySources) -> None:
    """Read the counts and the signal, with the study's samples as their columns and its loci as their rows."""
    inputs, sheet = study.inputs, study.samples
    if inputs.calls is not None and not any(sample.sample or sample.batch or sample.condition for sample in sheet):
        sheet = [Sample(name) for name in inputs.calls.cell_types]
    inputs.counts = study.try_read(read_counts, options.counts, sheet, options.cell_types)
    inputs.signal = study.try_read(read_sample_table, options.signal, "signal", sheet, options.cell_types)
    if (loci := study.loci) is not None:
        inputs.counts, inputs.signal = (
            study.try_call(table.select_loci, loci) if table else None for table in (inputs.counts, inputs.signal)
        )


def _validate_input_combination(input_names: set[str]) -> None:
    if not input_names & {"samples", "calls", "counts", "signal"}:
        raise SettingError("give a sample sheet (--samples), peak files, --counts or --calls")
    if len(input_names & {"genome", "sequences"}) > 1 or (
        "motifs" in input_names and not input_names & {"genome", "sequences"}
    ):
        raise SettingError("--motifs requires either --genome or --sequences, and those two cannot be combined")
    if "genes" not in input_names and input_names & {"gene_sets", "promoters", "enhancers"}:
        raise SettingError("--gene-sets, --promoters and --enhancers require --genes")
    if "genes" not in input_names and "expression" in input_names:
        raise SettingError("--expression requires --genes, for the TSS of each gene")
    for loci_input in sorted(input_names & {"calls", "loci", "counts"}):
        if unused_inputs := input_names & {"blacklist", "chrom_sizes", *["loci"] * (loci_input == "calls")}:
            raise SettingError(
                f"with --{loci_input}, no consensus peak set is built, "
                f"so {format_name_list(sorted(unused_inputs))} cannot be used"
            )


def _read_sample_files(study: Study, *, read_peak_files: bool) -> None:
    def is_present(file: object) -> bool:
        with suppress(OSError):
            return file.exists() if isinstance(file, Path) else file is not None
        return False

    def read_sample(sample: Sample) -> tuple[Peaks | None, list[InputError]]:
        collector = Study()
        for track_type in ("signal", "states"):
            if is_present(track := getattr(sample, track_type)):
                collector.try_call(check_track, track, track_type)
        peaks = collector.try_call(read_sample_peaks, sample) if read_peak_files and is_present(sample.peaks) else None
        return peaks, collector.problems

    study.try_call(reject_shared_fragments, study.samples)
    results = parallel_map(read_sample, study.samples, "Reading samples" if study.samples else None)
    for sample, (peaks, problems) in zip(study.samples, results, strict=True):
        study.problems += problems
        if peaks is not None:
            study.peak_samples.append(replace(sample, peaks=peaks))


def _validate_chromosomes(study: Study, options: StudySources, regions: Mapping[str, PeaksSource]) -> None:
    """Check that every file with coordinates has chromosomes in common with the loci, or else with the peaks."""
    peaks = [read_sample_peaks(sample) for sample in study.peak_samples]
    inputs = study.inputs
    if study.loci is not None:
        reference_chromosomes: Sequence[str] | None = study.loci.chromosomes
        for sample, peak_set in zip(study.peak_samples, peaks, strict=True):
            study.try_call(
                check_chromosomes,
                peak_set.chromosomes,
                reference_chromosomes,
                describe_peaks_source(sample),
                quiet=True,
            )
    else:
        reference_chromosomes = study.try_call(
            standardize_chromosome_names, study.peak_samples, [peak_set.chromosomes for peak_set in peaks]
        )
    if not reference_chromosomes:
        return
    interval_inputs: list[tuple[Intervals | None, str]] = [
        *zip(
            inputs.blacklist,
            (describe_source(blacklist, "blacklist") for blacklist in list_blacklists(options.blacklist)),
            strict=False,
        ),
        (inputs.promoters, describe_source(options.promoters, "promoters")),
        (inputs.enhancers, describe_source(options.enhancers, "enhancers")),
        *((region_set, describe_source(regions[name], name)) for name, region_set in inputs.regions.items()),
        (None if inputs.genes is None else inputs.genes.tss, describe_source(options.genes, "genes")),
    ]
    for intervals, source in interval_inputs:
        if intervals is not None:
            study.try_call(check_chromosomes, intervals.chromosomes, reference_chromosomes, source, quiet=True)
    if inputs.chrom_sizes is not None:
        source = describe_source(options.chrom_sizes, "chromosome sizes")
        lengths = study.try_call(get_chromosome_lengths, reference_chromosomes, inputs.chrom_sizes, source)
        if lengths is not None:
            for sample, peak_set in zip(study.peak_samples, peaks, strict=True):
                study.try_call(validate_peak_bounds, sample, peak_set, reference_chromosomes, lengths)
