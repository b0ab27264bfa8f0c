"""The results and inputs of a report, joined by locus and by name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count

import numpy as np

from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.qda_rescue.result import QdaRescueResult
from chromlineage.analyses.result import Result
from chromlineage.analyses.sections.genes import NearestGenes
from chromlineage.analyses.sections.group_annotations import GroupAnnotations
from chromlineage.analyses.sections.group_sets import GroupSet, format_group_labels, is_change_grouping
from chromlineage.analyses.sections.tool_report import get_group_sizes
from chromlineage.analyses.stability.result import StabilityResult
from chromlineage.analyses.summarize.distributions import SignalScale
from chromlineage.core.errors import format_name_list
from chromlineage.core.lineage import Lineage, sort_in_tree_order
from chromlineage.core.loci import Loci
from chromlineage.core.log import log
from chromlineage.core.matrix import Matrix
from chromlineage.core.names import sort_naturally
from chromlineage.core.tracks import flag_quiescent_states
from chromlineage.plotting.colors import CATEGORY_COLOR_COUNT, Palette, get_category_color
from chromlineage.plotting.trees import DisplayTree

_QUIESCENT_COLOR = "#f2f2f2"


@dataclass(frozen=True, eq=False)
class ReportStudy:
    """The data from which a report is built.

    `unmatched_results` were computed from groups that are not among `group_sets`. `is_signal_normalized` is true if
    `signal` is the depth-normalized signal of `levels`.
    """

    results: Sequence[Result]
    loci: Loci | None = None
    calls: Matrix | None = None
    signal: Matrix | None = None
    states: Matrix | None = None
    lineage: Lineage | None = None
    colors: Mapping[str, str] = field(default_factory=dict)
    group_sets: Sequence[GroupSet] = ()
    is_signal_normalized: bool = False
    unmatched_results: Sequence[Result] = ()

    def get_results[ToolResult](self, result_type: type[ToolResult]) -> list[ToolResult]:
        return [result for result in self.results if isinstance(result, result_type)]

    def sort_cell_types(self, cell_types: Iterable[str]) -> list[str]:
        """Sort parents before children, followed by the cell types that are not in the tree, by name."""
        return sort_in_tree_order(self.lineage, cell_types)

    def build_tree(self, cell_types: Iterable[str]) -> DisplayTree | None:
        return None if self.lineage is None else DisplayTree(self.lineage, tuple(cell_types))

    @cached_property
    def signal_scale(self) -> SignalScale:
        return SignalScale.from_signal(np.empty(0) if self.signal is None else self.signal.values)

    def get_calls_note(self, group_set: GroupSet) -> str:
        return " The calls are those made comparable between cell types." * (group_set.calls is not self.calls)

    @property
    def signal_note(self) -> str:
        return (
            " Signal is scaled to one depth."
            if self.is_signal_normalized
            else " Signal is as given, not scaled for depth."
        )

    @cached_property
    def state_palette(self) -> Palette:
        return self.build_state_palette(self.states.labels if self.states else ())

    def build_state_palette(self, labels: Sequence[str]) -> Palette:
        """Build a palette from the user's `colors`, with fallback colours for the `labels` that have none."""
        colors = {**{state.casefold(): color for state, color in self.colors.items()}, **self.colors}
        user_colors = [colors.get(label) or colors.get(label.casefold()) for label in labels]
        if self.colors and (
            missing_states := [label for label, color in zip(labels, user_colors, strict=True) if not color]
        ):
            log.warning(
                "The colour list has no entry for the state %s; a default colour is used",
                format_name_list(missing_states),
            )
        fallback_colors = (
            color
            for color in map(get_category_color, count())
            if color not in user_colors or len(labels) > CATEGORY_COLOR_COUNT
        )
        fills = [
            color or (_QUIESCENT_COLOR if is_quiescent else next(fallback_colors))
            for color, is_quiescent in zip(user_colors, flag_quiescent_states(labels), strict=True)
        ]
        return Palette("State", labels, fills)

    @cached_property
    def nearest_genes(self) -> NearestGenes | None:
        for result in (*self.results, *self.unmatched_results):
            if isinstance(result, EnrichmentResult) and self.loci is not None and result.nearest_genes is not None:
                return NearestGenes.from_tables(result.nearest_genes, result.gene_starts, self.loci)
        return None

    def find_input_group_set(self, result: Result) -> GroupSet | None:
        """Return the grouping from which `result` was computed, or None if it is not in the report."""
        return next((group_set for group_set in self.group_sets if group_set.is_input_of(result)), None)

    def get_downstream_results[ToolResult: Result](
        self, group_set: GroupSet, result_type: type[ToolResult]
    ) -> list[ToolResult]:
        return [result for result in self.get_results(result_type) if self.find_input_group_set(result) is group_set]

    def get_output_group_sets(self, result: Result) -> list[GroupSet]:
        """Return the groupings that `result` produced."""
        return [group_set for group_set in self.group_sets if group_set.source_result is result]

    @cached_property
    def group_annotations(self) -> dict[GroupSet, GroupAnnotations]:
        return {
            group_set: GroupAnnotations(
                group_set,
                self.nearest_genes,
                self.get_downstream_results(group_set, EnrichmentResult),
                self.get_downstream_results(group_set, StabilityResult),
            )
            for group_set in self.group_sets
        }

    @cached_property
    def displayed_group_sets(self) -> list[GroupSet]:
        """All groupings, except index sets that `qda-rescue` superseded and that have no enrichment result."""
        rescue_results = [result for result in self.get_results(QdaRescueResult) if self.get_output_group_sets(result)]

        def is_superseded(group_set: GroupSet) -> bool:
            was_rescued = group_set.key.startswith("index_sets") and any(map(group_set.is_input_of, rescue_results))
            return was_rescued and not self.get_downstream_results(group_set, EnrichmentResult)

        return [group_set for group_set in self.group_sets if not is_superseded(group_set)]

    def get_display_names(self, result: Result) -> dict[str, str]:
        """Map each group name in the tables of `result` to its display name, in display order."""
        sizes = get_group_sizes(result)
        if group_set := self.find_input_group_set(result):
            return {name: display_name for name, display_name in group_set.display_names.items() if name in sizes}
        names = sort_group_names(self.lineage, sizes)
        return dict(zip(names, format_group_labels(names), strict=True))


def sort_group_names(lineage: Lineage | None, groups: Iterable[str]) -> tuple[str, ...]:
    """Sort by name, except that groups of branch changes are sorted by change type and then in tree order."""
    names = sort_naturally(groups)
    if not is_change_grouping(names):
        return names
    name_parts = {name: name.split(":", 1) for name in names}
    node_ranks = {
        node: rank for rank, node in enumerate(sort_in_tree_order(lineage, (node for _, node in name_parts.values())))
    }
    return tuple(sorted(names, key=lambda name: (name_parts[name][0], node_ranks[name_parts[name][1]])))
