"""The samples of a study."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from chromlineage.core.loci import Peaks


@dataclass(frozen=True, eq=False)
class Sample:
    """One replicate of one cell type. `peaks` is a file, or peaks that are already in memory.

    `sample` names its column in a table of counts or signal, and `batch` is a donor or protocol to adjust for.
    """

    cell_type: str
    replicate: str = ""
    peaks: Path | Peaks | None = None
    signal: Path | None = None
    states: Path | None = None
    sample: str = ""
    batch: str = ""
    condition: str = ""

    @property
    def name(self) -> str:
        return f"{self.cell_type} (replicate {self.replicate})" if self.replicate else self.cell_type

    @property
    def column(self) -> str:
        """The name of its column in a loci × samples table."""
        return self.sample or format_replicate_column(self.cell_type, self.replicate)

    def strip_files(self) -> Sample:
        """Return a copy without `peaks`, `signal` and `states`, and with `sample` set to its column name."""
        return replace(self, peaks=None, signal=None, states=None, sample=self.column)


def format_replicate_column(cell_type: str, replicate: str) -> str:
    if not replicate:
        return cell_type
    return f"{cell_type}_{'' if replicate.casefold().startswith('rep') else 'rep'}{replicate}"


def group_by_cell_type(samples: Iterable[Sample]) -> dict[str, list[int]]:
    """Return the indices in `samples` of each cell type's replicates."""
    indices = defaultdict(list)
    for index, sample in enumerate(samples):
        indices[sample.cell_type].append(index)
    return dict(indices)
