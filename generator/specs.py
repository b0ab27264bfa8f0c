"""The spec of every tool. That of `run` derives from a file that `package.py` writes."""

import chromlineage
from chromlineage.core.spec.tool import import_tool_spec

SPECS = {tool: import_tool_spec(tool) for tool in chromlineage.TOOLS}
