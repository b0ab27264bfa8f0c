"""The per-group figures. Each is drawn once, as a template with one variant per group."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from chromlineage.analyses.quantify.coverage import SortedLoci, compute_mean_coverage, count_fragments
from chromlineage.analyses.sections import GroupSet, Plot, ReportStudy, build_signal_ramp
from chromlineage.analyses.summarize.distributions import (
    SignalScale,
    estimate_signal_distributions,
    has_complete_flanks,
    make_flanking_bins,
    sort_and_downsample_rows,
)
from chromlineage.analyses.summarize.group_summary import find_modal_states
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.errors import SettingError
from chromlineage.core.loci import Intervals
from chromlineage.core.samples import Sample, group_by_cell_type
from chromlineage.core.threads import parallel_map
from chromlineage.core.tracks import FRAGMENT_FORMATS
from chromlineage.io.intervals.loci import require_coordinates
from chromlineage.io.tracks.formats import detect_signal_format, open_signal
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.colors import OPEN_FRACTION_RAMP
from chromlineage.plotting.distributions import plot_open_fractions, plot_state_fractions, plot_violins
from chromlineage.plotting.profiles import plot_signal_profiles
from chromlineage.plotting.text import format_number
from chromlineage.plotting.trees import plot_value_tree

_FLANK_BP, _BIN_COUNT, _MAX_PROFILE_LOCI, _MAX_PROFILE_ROWS = 2_000, 40, 1_000, 100
_VIOLIN_GRID_POINTS = 1_200_000  # the target total of density grid points over all violins of a grouping


def draw_group_plots(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    plots, titles = [], group_set.headings
    if not (open_fractions := group_set.open_fractions).empty:
        caption = "The share of the group's loci that are open in each cell type." + study.get_calls_note(group_set)
        if tree := study.build_tree(open_fractions.columns):
            plots.append(
                Plot(
                    "openness_tree",
                    "Openness",
                    caption,
                    plot_value_tree(tree, titles, open_fractions.to_numpy(), OPEN_FRACTION_RAMP),
                )
            )
        else:
            cell_types = study.sort_cell_types(open_fractions.columns)
            plots.append(
                Plot(
                    "openness",
                    "Openness",
                    caption,
                    plot_open_fractions(titles, cell_types, open_fractions[cell_types].to_numpy()),
                )
            )
    return [*plots, *_draw_signal_plots(study, group_set), *_draw_state_plots(study, group_set)]


def _draw_signal_plots(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    if study.signal is None:
        return []
    plots, scale, cell_types = [], study.signal_scale, study.signal.cell_types
    means, ramp = group_set.mean_signal.to_numpy(), group_set.build_mean_signal_ramp(scale)
    if tree := study.build_tree(cell_types):
        figure = plot_value_tree(tree, group_set.headings, means, ramp)
        plots.append(Plot("signal_tree", "Mean signal", f"The mean over the group's loci.{study.signal_note}", figure))
    grid_size = int(np.clip(_VIOLIN_GRID_POINTS // means.size, 16, 64))
    densities, quartiles = estimate_signal_distributions(group_set.grouping, study.signal.values, scale, grid_size)
    sorted_cell_types = study.sort_cell_types(cell_types)
    columns = [cell_types.index(name) for name in sorted_cell_types]
    distributions = densities[:, columns], quartiles[:, columns], means[:, columns]
    figure = plot_violins(
        group_set.headings, sorted_cell_types, _build_signal_axis(scale), *distributions, ramp, scale.invert_transform
    )
    caption = (
        "The signal of the group's loci in each cell type. The dot is the median, and the bar spans the quartiles."
    )
    return [*plots, Plot("violins", "Signal", caption + study.signal_note, figure)]


def _build_signal_axis(scale: SignalScale) -> Axis:
    if scale.log_offset is None:
        return Axis.from_linear_range("Signal", scale.low, scale.high, tight=True)
    powers = range(int(np.log10(scale.high / scale.log_offset)) + 1)
    ticks = [
        0,
        *(
            factor * scale.log_offset * 10**power
            for power in powers
            for factor in ((1, 3) if len(powers) < 4 else (1,))
        ),
    ]
    labelled_ticks = [
        (float(scale.transform_values(tick)), format_number(tick)) for tick in ticks if tick <= scale.high
    ]
    return Axis("Signal (log scale)", 0, float(scale.transform_values(scale.high)), labelled_ticks)


def _draw_state_plots(study: ReportStudy, group_set: GroupSet) -> list[Plot]:
    if study.states is None or (counts := group_set.state_counts) is None:
        return []
    plots, cell_types = [], study.states.cell_types
    if tree := study.build_tree(cell_types):
        figure = plot_value_tree(
            tree, group_set.headings, *study.state_palette.remove_unused_categories(find_modal_states(counts))
        )
        caption = "The most frequent chromatin state of the group's loci in each cell type."
        plots.append(Plot("state_tree", "Most frequent state", caption, figure))
    sorted_cell_types = study.sort_cell_types(cell_types)
    figure = plot_state_fractions(
        group_set.headings,
        sorted_cell_types,
        counts[:, list(map(cell_types.index, sorted_cell_types))],
        study.state_palette,
    )
    return [*plots, Plot("states", "States", "The share of the group's loci in each chromatin state.", figure)]


def select_group_variants(plots: Sequence[Plot], group_index: int) -> list[Plot]:
    return [replace(plot, figure=plot.figure.select_variant(group_index)) for plot in plots]


def draw_profile_plots(
    study: ReportStudy, samples: Sequence[Sample], group_count: int
) -> dict[tuple[GroupSet, int], Plot]:
    """Draw the signal around the loci of each grouping's `group_count` largest groups, reading each track once."""
    if not group_count or not (rows_by_group := _select_profile_loci(study, group_count)) or study.loci is None:
        return {}
    if not (track_samples := [sample for sample in samples if sample.signal]):
        raise SettingError(f"profiles={group_count} requires a sample sheet with signal tracks, but samples lists none")
    bins = make_flanking_bins(study.loci.take(np.concatenate(list(rows_by_group.values()))), _FLANK_BP, _BIN_COUNT)
    sorted_bins = SortedLoci(bins)
    tracks = parallel_map(
        lambda sample: _read_binned_signal(Path(sample.signal or ""), bins, sorted_bins),
        track_samples,
        "Reading tracks",
    )
    replicates = group_by_cell_type(track_samples)
    cell_types = study.sort_cell_types(replicates)
    values = np.array([np.mean([tracks[index] for index in replicates[name]], axis=0) for name in cell_types])
    values_by_group = np.split(values, np.cumsum([len(rows) for rows in rows_by_group.values()])[:-1], axis=1)
    return {
        key: _draw_profile(*key, cell_types, group_values)
        for key, group_values in zip(rows_by_group, values_by_group, strict=True)
    }


def _select_profile_loci(study: ReportStudy, group_count: int) -> dict[tuple[GroupSet, int], IntArray]:
    rows_by_group = {}
    for group_set in study.displayed_group_sets:
        loci = group_set.grouping.loci
        require_coordinates(loci, "profiles")
        has_flanks = has_complete_flanks(loci, _FLANK_BP)
        for group_index in group_set.select_largest_groups(group_count):
            rows = group_set.grouping.rows[group_set.names[group_index]]
            if len(rows := rows[has_flanks[rows]]):
                rows = rows[loci.take(rows).get_genome_order()]
                rows_by_group[group_set, group_index] = rows[
                    np.linspace(0, len(rows) - 1, min(len(rows), _MAX_PROFILE_LOCI)).astype(int)
                ]
    return rows_by_group


def _read_binned_signal(path: Path, bins: Intervals, sorted_bins: SortedLoci) -> FloatArray:
    track_format = detect_signal_format(path)
    intervals = open_signal(path, track_format, bins)
    values = (
        count_fragments(sorted_bins, intervals)
        if track_format in FRAGMENT_FORMATS
        else compute_mean_coverage(sorted_bins, intervals, path)
    )
    return values.reshape(-1, _BIN_COUNT).astype(np.float32)


def _draw_profile(group_set: GroupSet, group_index: int, cell_types: list[str], values: FloatArray) -> Plot:
    rows = sort_and_downsample_rows(values, _MAX_PROFILE_ROWS)
    ramp = build_signal_ramp(np.quantile(rows, [0, 0.995]), None)
    ramp = replace(ramp, title="Signal", is_clipped=bool(rows.max() > ramp.high))
    figure = plot_signal_profiles(
        group_set.headings[group_index], cell_types, _FLANK_BP, values.mean(axis=1), rows, ramp
    )
    caption = "The tracks around the group's loci, not scaled for depth: their mean above, and the loci below."
    if values.shape[1] < group_set.sizes[group_index]:
        caption += f" {values.shape[1]:,} of its loci, spread evenly over the genome, are shown."
    return Plot("profiles", "Signal around the loci", caption, figure)
