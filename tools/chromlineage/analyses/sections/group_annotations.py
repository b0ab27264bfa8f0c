"""The annotations of each group of a grouping: top genes, enriched motifs and region sets, and stability."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from chromlineage.analyses.enrichment.result import EnrichmentResult
from chromlineage.analyses.sections.blocks import Link, Sentence
from chromlineage.analyses.sections.genes import NearestGenes
from chromlineage.analyses.sections.group_sets import GroupSet
from chromlineage.analyses.sections.motifs import select_nonredundant_motifs, select_significant
from chromlineage.analyses.stability.result import StabilityResult

_MAX_NAMES = 3  # per annotation type, in a sentence or a table cell


@dataclass(frozen=True, eq=False)
class GroupAnnotations:
    """The annotations of `group_set` by group name, from the results of `enrichment` and `stability` on it."""

    group_set: GroupSet
    nearest_genes: NearestGenes | None
    enrichment_results: list[EnrichmentResult]
    stability_results: list[StabilityResult]

    @cached_property
    def genes(self) -> dict[str, list[str]]:
        if self.nearest_genes is None:
            return {}
        return {
            name: self.nearest_genes.select_top_genes(rows, _MAX_NAMES + 1)
            for name, rows in self.group_set.grouping.rows.items()
        }

    @cached_property
    def motifs(self) -> dict[str, list[str]]:
        return {
            str(group): list(names[:_MAX_NAMES])
            for result in self.enrichment_results
            for group, names in select_nonredundant_motifs(result).groupby("group")["motif_name"]
        }

    @cached_property
    def regions(self) -> dict[str, list[str]]:
        """The enriched region sets with their fold enrichment, since a small one is significant in a large group."""
        tables = [
            select_significant(result.regions) for result in self.enrichment_results if result.regions is not None
        ]
        return {
            str(group): [
                f"{name} ×{ratio:.1f}" for name, ratio in group_rows[["regions", "ratio"]].to_numpy()[:_MAX_NAMES]
            ]
            for table in tables
            for group, group_rows in table.groupby("group")
        }

    @cached_property
    def is_stable(self) -> dict[str, bool]:
        tables = [result.locus_groups for result in self.stability_results]
        return {
            group: bool(stable_flag) for table in tables for group, stable_flag in table[["group", "stable"]].to_numpy()
        }

    def to_frame(self) -> pd.DataFrame:
        """Return a row per group, and a column per annotation type that is available for any group."""
        annotations = {"Leading genes": self.genes, "Leading motifs": self.motifs, "Enriched region sets": self.regions}
        names = list(self.group_set.names)
        cells = {
            title: [", ".join(names_by_group.get(name, ())) for name in names]
            for title, names_by_group in annotations.items()
            if names_by_group
        }
        return pd.DataFrame(cells, names)

    def describe_group(self, name: str) -> Sentence:
        """Return the end of a sentence about the group `name`, such as " near Gata1, Klf1 (motifs: GATA1)"."""
        fragments: list[str | Link] = []
        for gene in self.genes.get(name, [])[: _MAX_NAMES if self.motifs else None]:
            fragments += [", " if fragments else " near ", Link(gene, {"find": gene})]
        annotations = {"motifs": self.motifs, "enriched": self.regions}
        notes = [
            f"{label}: {', '.join(names_by_group[name])}"
            for label, names_by_group in annotations.items()
            if names_by_group.get(name)
        ]
        notes += ["not stable under resampling"] * (not self.is_stable.get(name, True))
        return [*fragments, f" ({'; '.join(notes)})" if notes else ""]
