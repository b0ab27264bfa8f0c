"""The result of `demo`."""

from dataclasses import dataclass

from chromlineage.io.writing.writers import Content
from chromlineage.pipeline.run.result import RunResult


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class DemoResult(RunResult):
    """The result of `run` on the simulated study, with each step as an attribute.

    Attributes
    ----------
    study
        The content of each simulated input file, by name.
    """

    study: dict[str, bytes]

    def files(self) -> dict[str, Content]:
        return {**super().files(), **{f"inputs/{name}": content for name, content in self.study.items()}}
