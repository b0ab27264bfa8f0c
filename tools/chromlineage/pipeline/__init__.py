"""The step table, and the tools that run it."""
