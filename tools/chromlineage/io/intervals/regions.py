"""Named region sets, such as ChIP-seq peaks or variants."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from chromlineage.core.errors import SettingError, format_name_list
from chromlineage.core.loci import Loci, Peaks
from chromlineage.core.names import sort_naturally
from chromlineage.io.intervals.loci import check_chromosomes, require_coordinates
from chromlineage.io.intervals.peaks import PeaksSource, detect_peak_layout, parse_peaks
from chromlineage.io.intervals.variants import convert_to_variants, read_variant_table
from chromlineage.io.parsing.fields import clean_name
from chromlineage.io.parsing.file_types import report_wrong_file_type
from chromlineage.io.parsing.table import describe_source, open_table

RegionsSource = PeaksSource | Sequence[PeaksSource] | Mapping[str, PeaksSource]
BlacklistSource = PeaksSource | Sequence[PeaksSource]
_FILE_EXTENSION = re.compile(
    r"(?<=.)(\.(bed|vcf|narrowPeak|broadPeak|gappedPeak|txt|tsv|csv|xls|dat))?(\.b?gz)?$", re.IGNORECASE
)


def name_region_sets(regions: RegionsSource) -> dict[str, PeaksSource]:
    """Return the region sets by name, in natural order.

    The name is the mapping's key or the `NAME` of `NAME=FILE`. Otherwise it is the file name without its extension,
    prefixed by as many parent directories as make it unique.
    """
    if isinstance(regions, Mapping):
        return {name: regions[name] for name in sort_naturally(regions)}
    sources = regions if isinstance(regions, Sequence) and not isinstance(regions, str) else [regions]
    named_sources: list[tuple[str, PeaksSource]] = []
    paths = []
    for number, source in enumerate(sources, 1):
        if not isinstance(source, str | os.PathLike):
            named_sources.append((f"regions_{number}", source))
        elif (name_and_path := re.fullmatch(r"([^=/]+)=(.+)", os.fspath(source))) and not Path(source).exists():
            named_sources.append((clean_name(name_and_path[1]), Path(name_and_path[2])))
        else:
            paths.append(Path(source))
    named_sources += [(_derive_unique_name(path, paths), path) for path in paths]
    if duplicate_names := [name for name, count in Counter(name for name, _ in named_sources).items() if count > 1]:
        raise SettingError(
            f"more than one region set is named {format_name_list(duplicate_names)}; name them as NAME=FILE"
        )
    return name_region_sets(dict(named_sources))


def list_blacklists(sources: BlacklistSource | None) -> list[PeaksSource]:
    if isinstance(sources, Sequence) and not isinstance(sources, str):
        return list(sources)
    return [] if sources is None else [sources]


@report_wrong_file_type("a file of regions or variants", "intervals", "groups", "matrix", "variants")
def read_region_set(source: PeaksSource) -> Peaks:
    """Read peaks or other regions. Return `Variants` if the file contains variants."""
    if isinstance(source, Peaks):
        return source
    table = open_table(source)
    if variants := read_variant_table(table):
        return variants
    layout = detect_peak_layout(table)
    regions = parse_peaks(layout)
    return convert_to_variants(layout, regions) or regions


def read_regions(source: PeaksSource, loci: Loci) -> Peaks:
    """Read a region set, which must have at least one chromosome in common with `loci`."""
    require_coordinates(loci, "Overlap with regions")
    regions = read_region_set(source)
    check_chromosomes(regions.chromosomes, loci.chromosomes, describe_source(source, "regions"))
    return regions


def _derive_unique_name(path: Path, paths: list[Path]) -> str:
    def join_last_components(file_path: Path, depth: int) -> str:
        return "/".join([*file_path.absolute().parts[1:-1], _FILE_EXTENSION.sub("", file_path.name, count=1)][-depth:])

    depths = range(1, len(path.absolute().parts))
    unique_depths = (
        depth
        for depth in depths
        if sum(join_last_components(other_path, depth) == join_last_components(path, depth) for other_path in paths)
        == 1
    )
    return join_last_components(path, depth) if (depth := next(unique_depths, 0)) else path.name
