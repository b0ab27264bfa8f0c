"""The types that the step table is written in. `runner.py` and the generator interpret them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

# A string is a reference, `NAMESPACE.NAME`; `steps.py` lists the namespaces.
type Source = str | FirstOf | If | EarlierResults
# A reference holds if it is available: present, and not false, zero or empty.
type Condition = str | AnyOf | Not | CountExceeds | HasOutput
type Inputs = Mapping[str, Source]


class FirstOf:
    """The first of `sources` that is available."""

    def __init__(self, *sources: Source) -> None:
        self.sources = sources


@dataclass(frozen=True)
class If:
    """`source` if `condition` holds, and otherwise None."""

    condition: Condition
    source: Source


class EarlierResults:
    """The results of all earlier steps that ran."""


class AnyOf:
    """Holds if at least one of `conditions` holds."""

    def __init__(self, *conditions: Condition) -> None:
        self.conditions = conditions

    def __str__(self) -> str:
        return " or ".join(map(str, self.conditions))


@dataclass(frozen=True)
class Not:
    """Holds if `condition` does not."""

    condition: Condition

    def __str__(self) -> str:
        return f"no {self.condition}"


@dataclass(frozen=True)
class CountExceeds:
    """Holds if `step` ran, and the entry `name` in the `counts` of its summary exceeds `threshold`."""

    step: str
    name: str
    threshold: int

    def __str__(self) -> str:
        return f"{self.name} > {self.threshold} in the counts of {self.step}"


@dataclass(frozen=True)
class HasOutput:
    """Holds if `step` ran, and has the optional output `file`."""

    step: str
    file: str

    def __str__(self) -> str:
        return f"{self.step}/{self.file}"


@dataclass(frozen=True)
class ParameterOverride:
    """A `value` of the parameter `name` that overrides the user's. `when` may refer only to options."""

    name: str
    value: bool | float | str
    when: Condition | None = None


@dataclass(frozen=True)
class Step:
    """One call of a tool. It runs if `when` holds and every input that the tool requires is available.

    `directory` names the step and its output directory, and `tool` is its command where that differs. `inputs` gives
    the source of each input of the tool. With `starts_writing`, `run` begins to write all earlier results in the
    background before this step.
    """

    directory: str
    _: KW_ONLY
    tool: str = ""
    inputs: Inputs
    when: Condition | None = None
    parameters: Sequence[ParameterOverride] = ()
    starts_writing: bool = False

    @property
    def identifier(self) -> str:
        """The step's name as a Python attribute and in Nextflow."""
        return self.directory.replace("-", "_")

    @property
    def tool_name(self) -> str:
        """The tool's name in `chromlineage.TOOLS`."""
        return (self.tool or self.directory).replace("-", "_")
