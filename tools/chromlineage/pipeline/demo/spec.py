"""The parameters and outputs of `demo`."""

from chromlineage.core.spec.options import declare_parameter, define_parameters
from chromlineage.core.spec.outputs import Output
from chromlineage.core.spec.parameter_types import Integer
from chromlineage.core.spec.tool import SeedParameters, ToolSpec


@define_parameters
class DemoSpec(SeedParameters, ToolSpec):
    """Simulate a small blood lineage and run every step on it.

    The simulated files, an example of every input type, are written to the subdirectory inputs.
    """

    size: int = declare_parameter(Integer(500, 100_000), "Approximate number of loci", default=8_000)

    outputs = (Output("report.html", "Report as a web page"),)
    libraries = None
