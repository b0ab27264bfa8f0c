"""The command-line interface, built from the tool specs. It imports no numerical library, so that `--help` is fast."""
