"""The quality control section, to which several tools add blocks."""

import pandas as pd

from chromlineage.analyses.sections.blocks import Plot, Section
from chromlineage.analyses.sections.study import ReportStudy
from chromlineage.plotting.axes import Axis
from chromlineage.plotting.charts import plot_bars
from chromlineage.plotting.colors import BLUE, Palette

QUALITY_SECTION = Section("quality", "Quality control", is_detail=True)


def sort_by_cell_type(study: ReportStudy, table: pd.DataFrame) -> pd.DataFrame:
    return table.set_index("cell_type").loc[study.sort_cell_types(table["cell_type"])].reset_index()


def draw_bars(name: str, title: str, caption: str, values: pd.Series, unit: str, maximum: float = 0) -> Plot:
    """Draw a bar for each label in the index of `values`. If `maximum` is 0, the values are counts."""
    axis = Axis.from_linear_range(unit, 0, maximum or values.max(), integer_ticks=not maximum)
    figure = plot_bars(list(values.index), axis, values.to_numpy(float)[:, None], Palette("", [unit], [BLUE]))
    return Plot(name, title, caption, figure)
