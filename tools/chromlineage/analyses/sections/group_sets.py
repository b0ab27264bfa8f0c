"""A grouping of the loci, with the labels and per-group statistics that the report displays."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from chromlineage.analyses.locus_cluster.result import LocusClusterResult
from chromlineage.analyses.qda_rescue.rescued_loci import ADDED_SUFFIX, ORIGINAL_SUFFIX
from chromlineage.analyses.result import Result
from chromlineage.analyses.sections.blocks import Link
from chromlineage.analyses.sections.tool_report import get_group_sizes
from chromlineage.analyses.summarize.distributions import SignalScale
from chromlineage.analyses.summarize.group_names import binarize_open_fractions, name_groups
from chromlineage.analyses.summarize.group_summary import compute_mean_signal, count_states
from chromlineage.core.arrays import FloatArray, IntArray
from chromlineage.core.digests import compute_groups_digest
from chromlineage.core.grouping import INDEX_PATTERN, format_index_set_labels
from chromlineage.core.lineage import Lineage
from chromlineage.core.matrix import Matrix
from chromlineage.core.memberships import Memberships
from chromlineage.plotting.colors import REDS, ColorRamp

_CHANGE_LABELS = {
    **{"gained": "Gained in", "lost": "Lost in", "differs": "More open towards"},
    **{"up": "More open in", "down": "Less open in"},
    **{"gain_fails": "Not gained in", "loss_fails": "Not lost in"},
    **{"gain_appears": "Newly gained in", "loss_appears": "Newly lost in"},
}


def is_change_grouping(names: tuple[str, ...]) -> bool:
    return all(":" in name and name.partition(":")[0] in _CHANGE_LABELS for name in names)


def format_group_labels(names: tuple[str, ...]) -> list[str]:
    """Return a label per group name: `gained:B` becomes `Gained in B`, and long indices become numbered sets."""
    if is_change_grouping(names):
        return [f"{_CHANGE_LABELS[change]} {node}" for change, _, node in (name.partition(":") for name in names)]
    return format_index_set_labels(names)


@dataclass(frozen=True, eq=False)
class GroupSet:
    """A grouping with the matrices and the lineage from which its figures are drawn.

    `key` prefixes its file names, and `noun` is the term for one of its groups. `source_result` is None for
    user-supplied groups. Each group has a name in the files (`L3`), a short label (the name, or `Set 12`) and a title
    (`B lineage`).
    """

    key: str
    noun: str
    title: str
    grouping: Memberships
    source_result: Result | None
    calls: Matrix | None
    signal: Matrix | None
    states: Matrix | None
    lineage: Lineage | None
    label_overrides: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def names(self) -> tuple[str, ...]:
        return self.grouping.names

    @cached_property
    def labels(self) -> list[str]:
        return [
            self.label_overrides.get(name, default_label)
            for name, default_label in zip(self.names, format_group_labels(self.names), strict=True)
        ]

    @cached_property
    def titles(self) -> Mapping[str, str]:
        if self.grouping.titles or is_change_grouping(self.names) or self.has_rescued_loci or self.open_fractions.empty:
            return self.grouping.titles
        titles = name_groups(self.open_fractions.fillna(0).to_numpy(), list(self.open_fractions.columns), self.lineage)
        return dict(zip(self.names, titles, strict=True))

    @cached_property
    def display_names(self) -> dict[str, str]:
        """The text for each group in figures and findings, by group name."""
        return {
            name: f"{self.titles[name]} · {label}" if name in self.titles else label
            for name, label in zip(self.names, self.labels, strict=True)
        }

    def make_link(self, name: str, text: str = "") -> Link:
        return Link(text or self.display_names[name], {"set": self.key, "group": name})

    @cached_property
    def sizes(self) -> IntArray:
        return self.grouping.sizes()

    @cached_property
    def headings(self) -> list[str]:
        return [
            f"{display_name} ({size:,} {'locus' if size == 1 else 'loci'})"
            for display_name, size in zip(self.display_names.values(), self.sizes, strict=True)
        ]

    @property
    def has_rescued_loci(self) -> bool:
        return self.key.startswith("rescued_loci")

    @property
    def has_indices(self) -> bool:
        return all(map(INDEX_PATTERN.fullmatch, self.names)) and len(set(map(len, self.names))) == 1

    @cached_property
    def open_fractions(self) -> pd.DataFrame:
        """The fraction of open loci, groups × cell types, from `calls` or else from the profiles of `source_result`.

        Empty if neither is available.
        """
        if self.calls is not None:
            return pd.DataFrame(self.grouping.compute_means(self.calls.values), self.names, self.calls.cell_types)
        if not isinstance(self.source_result, LocusClusterResult) or (profiles := self.source_result.profiles).empty:
            return pd.DataFrame()
        return profiles.pivot(index="group", columns="cell_type", values="open_share").reindex(list(self.names))

    @cached_property
    def open_mask(self) -> pd.DataFrame | None:
        """Whether each group is open in each cell type (groups × cell types), by the same rule as `titles`."""
        fractions = self.open_fractions
        return (
            None
            if fractions.empty
            else pd.DataFrame(binarize_open_fractions(fractions.to_numpy()), fractions.index, fractions.columns)
        )

    @cached_property
    def mean_signal(self) -> pd.DataFrame:
        if self.signal is None:
            return pd.DataFrame()
        return pd.DataFrame(compute_mean_signal(self.grouping, self.signal.values), self.names, self.signal.cell_types)

    @cached_property
    def state_counts(self) -> IntArray | None:
        return None if self.states is None else count_states(self.grouping, self.states)

    def build_mean_signal_ramp(self, scale: SignalScale) -> ColorRamp:
        return build_signal_ramp(self.mean_signal.to_numpy(), scale.log_offset)

    @cached_property
    def ranked_indices(self) -> list[int]:
        """All group indices, by descending size × variance of the open fraction across cell types, then by size."""
        variances = self.open_fractions.to_numpy().var(axis=1) if not self.open_fractions.empty else 0
        return np.lexsort((-self.sizes, -self.sizes * variances)).tolist()

    def select_largest_groups(self, group_count: int) -> list[int]:
        """Return the indices of the `group_count` largest groups, in ascending order.

        Rescued loci are selected in pairs of groups: the loci added to a set, and that set's original loci.
        """
        order: list[int] = np.argsort(-self.sizes, kind="stable").tolist()
        if not self.has_rescued_loci:
            return sorted(order[:group_count])
        set_names = [
            self.names[index].removesuffix(ADDED_SUFFIX) for index in order if self.names[index].endswith(ADDED_SUFFIX)
        ][: -(-group_count // 2)]
        paired_names = {name + suffix for name in set_names for suffix in (ADDED_SUFFIX, ORIGINAL_SUFFIX)}
        return [index for index, name in enumerate(self.names) if name in paired_names]

    @cached_property
    def digest(self) -> str:
        return compute_groups_digest(self.grouping)

    def is_input_of(self, result: Result) -> bool:
        """Return whether `result` was computed from these groups: by digest, or without one by names and sizes."""
        if "groups" in result.made_from:
            return result.made_from["groups"] == self.digest
        sizes = get_group_sizes(result)
        return bool(sizes) and sizes.items() <= dict(zip(self.names, self.sizes.tolist(), strict=True)).items()


def build_signal_ramp(values: FloatArray, log_offset: float | None) -> ColorRamp:
    """Build a colour ramp from min(0, minimum) to the maximum of `values`, both rounded to two significant digits."""
    finite_values = values[np.isfinite(values)]
    low, high = (float(f"{limit:.2g}") for limit in (finite_values.min(initial=0), finite_values.max(initial=0) or 1))
    return ColorRamp("Mean signal" + (" (log scale)" if log_offset else ""), REDS, low, high, log_offset=log_offset)
