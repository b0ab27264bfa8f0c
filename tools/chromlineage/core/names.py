"""Sorting, matching and sanitizing of the names of cell types, groups and chromosomes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable


def get_natural_sort_key(name: str) -> tuple[list[str | int], str]:
    """Return a locale-independent key that sorts `chr2` before `chr10`."""
    parts = re.split(r"([0-9]{1,18})", name.casefold())
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], name


def sort_naturally(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(names, key=get_natural_sort_key))


def normalize_name(name: str) -> str:
    """Return `name` in NFKC form, case-folded and with only its alphanumeric characters."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def normalize_chromosome_name(name: str) -> str:
    """Return a key that is equal for `chr1` and `1`, and for `chrM` and `MT`."""
    unprefixed = name.casefold().removeprefix("chr")
    return "m" if unprefixed == "mt" else unprefixed


def match_chromosomes(names: Iterable[str], reference: Iterable[str]) -> dict[str, str]:
    """Map each of `names` to its equivalent in `reference`. Names with no match, or more than one, are omitted."""
    reference_names = set(reference)
    names_by_key = defaultdict(list)
    for name in reference_names:
        names_by_key[normalize_chromosome_name(name)].append(name)
    candidates_by_name = {
        name: [name] if name in reference_names else names_by_key[normalize_chromosome_name(name)] for name in names
    }
    return {name: candidates[0] for name, candidates in candidates_by_name.items() if len(candidates) == 1}


def make_file_stems(names: Iterable[str]) -> dict[str, str]:
    """Map each name to a short file stem of safe characters, unique even on a case-insensitive file system."""
    stems: dict[str, str] = {}
    used_stems: set[str] = set()
    for name in sort_naturally(set(names)):
        base = re.sub(r"[^A-Za-z0-9._+-]+", "_", name).strip("._-")[:100] or "group"
        stem, suffix_number = base, 1
        while stem.casefold() in used_stems:
            suffix_number += 1
            stem = f"{base}~{suffix_number}"
        used_stems.add(stem.casefold())
        stems[name] = stem
    return stems
