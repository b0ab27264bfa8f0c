"""Formatting of counts, lists, percentages and q-values for the report's text."""

from collections.abc import Iterable

from chromlineage.plotting.text import truncate_label

_PLURALS = {"locus": "loci", "branch": "branches", "failed loss": "failed losses", "new loss": "new losses"}


def format_count(count: int, noun: str) -> str:
    head_noun, separator, complement = noun.partition(" of ")
    return f"{count:,} {head_noun if count == 1 else _PLURALS.get(head_noun, head_noun + 's')}{separator}{complement}"


def join_names(names: Iterable[str], max_count: int = 6) -> str:
    """Return "A, B and C". Above `max_count` names, the last item is the number omitted, as in "4 more"."""
    labels = [truncate_label(name) for name in names]
    if len(labels) > max_count:
        labels = [*labels[: max_count - 1], f"{len(labels) - max_count + 1} more"]
    return f"{', '.join(labels[:-1])} and {labels[-1]}" if len(labels) > 1 else "".join(labels)


def format_sentence(text: str) -> str:
    """Append a full stop if needed, and capitalize the first word if it consists of lowercase letters."""
    first_word = text.partition(" ")[0]
    return (text[0].upper() + text[1:] if first_word.isalpha() and first_word.islower() else text) + "." * (
        text[-1] not in ".?!"
    )


def format_percent(fraction: float) -> str:
    """Format as a whole percentage. Only exactly 0 and 1 are displayed as 0% and 100%."""
    text = f"{fraction:.0%}"
    return "under 1%" if text == "0%" and fraction > 0 else "over 99%" if text == "100%" and fraction < 1 else text


def format_q_value(q: float) -> str:
    return "q < 1e−300" if q < 1e-300 else f"q = {q:.1g}".replace("e-0", "e-").replace("-", "−")
