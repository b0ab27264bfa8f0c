"""The `report` tool: load the results of other tools, build the sections and figures, and render HTML and PDF."""
