"""BED and FASTA files of each group and its background, for other programs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from chromlineage.core.arrays import IntArray
from chromlineage.core.loci import Loci
from chromlineage.core.motifs import LocusSequences
from chromlineage.io.sequence.fasta import format_fasta_records
from chromlineage.io.writing.writers import Content, render_rows, write_content


@dataclass(frozen=True, eq=False, repr=False)
class GroupExport:
    """`groups` and `backgrounds` map group names to indices into `loci`. `index` has each group's file stem."""

    loci: Loci
    groups: Mapping[str, IntArray]
    backgrounds: Mapping[str, IntArray]
    index: pd.DataFrame
    sequences: LocusSequences | None

    def files(self) -> dict[str, Content]:
        files: dict[str, Content] = {
            "index.tsv": self.index,
            "all_loci.bed": partial(self._write_bed, self.loci.get_genome_order()),
        }
        for name, stem in zip(self.index["group"], self.index["file"], strict=True):
            for directory, rows in (("groups", self.groups[name]), ("backgrounds", self.backgrounds[name])):
                files[f"{directory}/{stem}.bed"] = partial(self._write_bed, rows)
                if self.sequences is not None:
                    files[f"{directory}/{stem}.fa"] = partial(self._write_fasta, rows, self.sequences.nucleotides)
        return files

    def _write_bed(self, rows: IntArray, path: Path) -> None:
        """Write BED6, since HOMER requires a strand column."""
        with path.open("wb") as file:
            file.writelines(render_rows(self.loci.take(rows).to_frame().assign(score=0, strand="+")))

    def _write_fasta(self, rows: IntArray, sequences: list[bytes], path: Path) -> None:
        regions = self.loci.take(rows).format_regions().tolist()
        write_content(format_fasta_records(regions, [sequences[row] for row in rows]), path)
