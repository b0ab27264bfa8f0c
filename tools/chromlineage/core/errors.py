"""The exceptions for user errors. The command line prints each as one line, without a traceback."""

from collections.abc import Iterable


class InputError(ValueError):
    """Invalid input data (exit code 1). The message names the file, the line and the cause."""

    def __init__(self, message: str, source: object = None, line: int | None = None) -> None:
        location = "" if source is None else f"{source}: " if line is None else f"{source}, line {line}: "
        super().__init__(location + message)


class MultipleInputErrors(InputError):
    """Several input errors, one per line of the message."""

    def __init__(self, errors: Iterable[InputError]) -> None:
        self.errors = list(errors)
        super().__init__("\n".join(map(str, self.errors)))


class SettingError(ValueError):
    """A parameter that is out of range or conflicts with another (exit code 2)."""


def format_name_list(names: Iterable[object], max_count: int = 8) -> str:
    """Quote and join `names` for a message, truncating the list after `max_count` names."""
    quoted = [repr(str(name)) for name in names]
    return ", ".join(quoted[:max_count]) + (f" and {len(quoted) - max_count} more" if len(quoted) > max_count else "")


def require_choice(parameter_name: str, value: object, choices: Iterable[str]) -> None:
    """Raise `SettingError` unless `value` is one of `choices`."""
    if value not in (allowed := tuple(choices)):
        raise SettingError(f"{parameter_name} must be one of {format_name_list(allowed)}, not {value!r}")
