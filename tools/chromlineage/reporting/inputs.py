"""The blocks that display the report's direct inputs: user-supplied groups, and QC of the calls."""

import numpy as np
import pandas as pd

from chromlineage.analyses.sections import Plot, ReportStudy, Section, add_group_set, draw_bars
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import plot_histogram
from chromlineage.plotting.colors import BLUE


def add_user_groups(section: Section, study: ReportStudy, _: None) -> None:
    for group_set in (group_set for group_set in study.group_sets if group_set.source_result is None):
        add_group_set(section, study, group_set)


def add_call_statistics(section: Section, study: ReportStudy, _: None) -> None:
    if not (calls := study.calls):
        return
    open_counts = pd.Series(calls.values.sum(axis=0), calls.cell_types)[study.sort_cell_types(calls.cell_types)]
    caption = "The loci called open in each cell type."
    section.blocks.append(draw_bars("open_loci", "Open loci per cell type", caption, open_counts, "Open loci"))
    open_cell_type_counts, cell_type_count = calls.values.sum(axis=1), len(calls.cell_types)
    first_bin = min(int(open_cell_type_counts.min()), 1)
    counts = np.bincount(open_cell_type_counts, minlength=cell_type_count + 1)[first_bin:]
    axis = Axis.from_integer_range("Cell types in which a locus is open", first_bin, cell_type_count)
    figure = plot_histogram(axis, "Loci", np.arange(first_bin, cell_type_count + 2) - 0.5, counts, BLUE)
    caption = "Loci specific to a few cell types lie on the left, and those open everywhere on the right."
    section.blocks.append(Plot("sharing", "Loci by number of open cell types", caption, figure))
