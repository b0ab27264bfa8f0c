"""Coloured BED tracks for IGV and the UCSC browser."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from chromlineage.core.caching import cached_on_instance
from chromlineage.core.loci import Loci
from chromlineage.core.memberships import Groups
from chromlineage.io.writing.text import (
    TEXT_TYPE,
    escape_field,
    format_columns,
    iter_row_chunks,
    join_into_lines,
    join_with_tabs,
)


def make_track_writer(title: str, groups: Groups, colors: Mapping[str, Sequence[int]]) -> Callable[[Path], None]:
    """Return a writer of a BED9 track in genome order, with the groups that have an RGB color in `colors`."""

    def write_track(path: Path) -> None:
        rows_by_group = groups.members()
        members = [rows_by_group[name] for name in colors]
        rows = np.concatenate([np.empty(0, np.int64), *members])
        order = np.argsort(groups.loci.get_genome_ranks()[rows], kind="stable")
        group_codes = np.arange(len(members), dtype=np.int32).repeat(list(map(len, members)))
        names = [_sanitize_name(f"{name}:{groups.titles[name]}" if name in groups.titles else name) for name in colors]
        labels = pa.array([f"{escape_field(name)}\t0\t." for name in names], TEXT_TYPE)  # name, score and strand
        rgb_values = pa.array([",".join(map(str, color)) for color in colors.values()], TEXT_TYPE)
        regions, thick_spans = _format_positions(groups.loci)
        with path.open("wb") as file:
            file.write(
                f'track name="{_sanitize_name(title)}" description="{_sanitize_name(title)}" itemRgb="On"\n'.encode()
            )
            for chunk in iter_row_chunks(len(rows)):
                locus_indices, chunk_codes = rows[order[chunk]], group_codes[order[chunk]]
                file.write(
                    join_into_lines(
                        [
                            regions.take(locus_indices),
                            labels.take(chunk_codes),
                            thick_spans.take(locus_indices),
                            rgb_values.take(chunk_codes),
                        ]
                    )
                )

    return write_track


@cached_on_instance
def _format_positions(loci: Loci) -> tuple[pa.Array, pa.Array]:
    """Format each locus's BED3 columns, and its thickStart and thickEnd. Cached, since many tracks share a locus."""
    chrom, start, end = format_columns(loci.to_frame()[["chrom", "start", "end"]])
    return join_with_tabs(chrom, start, end), join_with_tabs(start, end)


def _sanitize_name(text: str) -> str:
    """Replace special characters, since genome browsers split fields at spaces and render names as HTML."""
    return re.sub(r"[^\w.:/+-]+", "_", text)[:255]
