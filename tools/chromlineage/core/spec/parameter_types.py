"""The parameter types. `validate_value` returns a value in canonical form, or raises `SettingError`."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

from chromlineage.core.errors import SettingError, require_choice


@dataclass(frozen=True)
class Number:
    """A finite real number. `minimum` and `maximum` are inclusive."""

    minimum: float | None = None
    maximum: float | None = None
    exclusive_minimum: float | None = None

    def validate_value(self, name: str, value: Any) -> float:
        if not isinstance(value, Real) or not math.isfinite(value):
            raise SettingError(f"{name} must be a number, not {value!r}")
        number = float(value)
        is_below_minimum = (self.minimum is not None and number < self.minimum) or (
            self.exclusive_minimum is not None and number <= self.exclusive_minimum
        )
        if is_below_minimum or (self.maximum is not None and number > self.maximum):
            raise SettingError(f"{name} must be {self.describe_bounds()}, not {value}")
        return number

    def describe_bounds(self) -> str:
        limits = {"above": self.exclusive_minimum, "at least": self.minimum, "at most": self.maximum}
        return " and ".join(f"{relation} {limit:,}" for relation, limit in limits.items() if limit is not None)


class Integer(Number):
    def validate_value(self, name: str, value: Any) -> int:
        if not super().validate_value(name, value).is_integer():
            raise SettingError(f"{name} must be an integer, not {value}")
        return int(value)


@dataclass(frozen=True)
class Choice:
    """One of the keys of `descriptions`, which maps each allowed value to its help text."""

    descriptions: Mapping[str, str]

    def validate_value(self, name: str, value: Any) -> str:
        require_choice(name, value, self.descriptions)
        return str(value)


@dataclass(frozen=True)
class Flag:
    """A boolean. It also has the flag `--no-NAME` if its default is True or if it is `negatable`."""

    negatable: bool = False

    def validate_value(self, name: str, value: Any) -> bool:
        if value not in (True, False):
            raise SettingError(f"{name} must be True or False, not {value!r}")
        return bool(value)


@dataclass(frozen=True)
class Text:
    """A string. `parse` raises `SettingError` for an invalid value; in the Python API it may accept other types."""

    metavar: str = "TEXT"
    parse: Callable[[Any], object] = str

    def validate_value(self, name: str, value: Any) -> Any:
        value = tuple(value) if isinstance(value, Iterator) else value
        self.parse(value)
        return value


class StringList:
    """A list of strings, comma-separated in every interface but Python."""

    def validate_value(self, name: str, value: Any) -> tuple[str, ...]:
        return (value,) if isinstance(value, str) else tuple(value)


ParameterType = Number | Choice | Flag | Text | StringList
