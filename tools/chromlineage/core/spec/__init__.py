"""The components of tool specs. They import no numerical library, so that `--help` is fast."""
