"""The result of `report`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from chromlineage.analyses.result import Result
from chromlineage.analyses.sections import GroupSet
from chromlineage.core.errors import SettingError, format_name_list
from chromlineage.io.writing.writers import Content
from chromlineage.plotting.figure import Figure
from chromlineage.reporting.document import ReportDocument
from chromlineage.reporting.group_plots import select_group_variants
from chromlineage.reporting.pdf import render_report_pdf
from chromlineage.reporting.spec import TABLE_FORMAT


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class ReportResult(Result):
    """The HTML report and its figures.

    Attributes
    ----------
    html
        The self-contained HTML page, which works offline.
    figures
        The figures by name. Each displays in a notebook; `.save("a.pdf")` writes it, and `.table` holds its data.
    findings
        The paragraphs at the top of the page, the warnings first.
    """

    html: str
    figures: Mapping[str, Figure]
    findings: Sequence[str]
    _document: ReportDocument
    _group_sets: Sequence[GroupSet]
    _formats: Sequence[str]
    _has_pdf: bool

    def group_figures(self, group: str, grouping: str | None = None) -> dict[str, Figure]:
        """Return the figures of one group: its lineage trees, violin plots and state bar charts.

        Parameters
        ----------
        group
            The group's name, such as `L3`, or its label, such as `Set 12`.
        grouping
            The grouping's key, such as `locus_clusters`. Required if several groupings contain `group`.

        Returns
        -------
        dict of str to Figure
            The figures by name, such as `openness_tree` and `violins`.

        Raises
        ------
        SettingError
            If `group` and `grouping` do not identify exactly one group.
        """
        matches = [
            (group_set.key, names.index(group))
            for group_set in self._group_sets
            for names in dict.fromkeys([group_set.names, tuple(group_set.labels)])
            if group in names and grouping in (None, group_set.key)
        ]
        if len(matches) != 1:
            keys = format_name_list(group_set.key for group_set in self._group_sets)
            raise SettingError(
                f"group={group!r} with grouping={grouping!r} matches {len(matches)} groupings, but must match one; "
                f"the groupings are {keys}"
            )
        ((key, index),) = matches
        return {plot.name: plot.figure for plot in select_group_variants(self._document.group_plots[key], index)}

    def files(self) -> dict[str, Content]:
        files: dict[str, Content] = {"report.html": self.html}
        if self._has_pdf:
            files["report.pdf"] = self._write_pdf
        for name, figure in self.figures.items():
            for file_format in self._formats:
                files[f"figures/{name}.{file_format}"] = (
                    figure.table if file_format == TABLE_FORMAT else partial(figure.save, file_format=file_format)
                )
        return files

    def _write_pdf(self, path: Path) -> None:
        path.write_bytes(render_report_pdf(self._document))
