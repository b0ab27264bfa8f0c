"""Writes every file that follows from the tools' specs and the table of steps. Run it as `python -m generator`."""
