"""The entry point, and the top-level exception handler."""

import atexit
import gc
import logging
import os
import signal
import sys
from typing import Any

import click

import chromlineage
from chromlineage.cli.command import build_tool_command
from chromlineage.core.errors import InputError, SettingError
from chromlineage.core.spec.tool import import_tool_spec

_BLAS_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_GC_THRESHOLD = 50_000  # about the number of objects that importing one large library allocates


class ToolCommandGroup(click.Group):
    """Builds each tool's command lazily, and converts user errors to one-line messages."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [tool.replace("_", "-") for tool in chromlineage.TOOLS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return build_tool_command(import_tool_spec(cmd_name.replace("-", "_")))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except SettingError as error:
            raise click.UsageError(str(error)) from None
        except InputError as error:
            raise click.ClickException(str(error).replace("\n", "\nError: ")) from None
        except MemoryError:
            raise click.ClickException("out of memory; allocate more memory to the job") from None


class LogFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return ("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage()


@click.group(cls=ToolCommandGroup, context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(chromlineage.__version__, prog_name="chromlineage", message="%(prog)s %(version)s")
@click.option("-q", "--quiet", is_flag=True, help="Show only warnings and errors.")
def cli(quiet: bool) -> None:
    """Find which regulatory elements open and close together along a cell lineage.

    Start with `chromlineage demo -o demo`, or `chromlineage run --samples samples.tsv --tree tree.csv -o out`.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(LogFormatter())
    log = logging.getLogger("chromlineage")
    log.handlers = [handler]
    log.setLevel(logging.WARNING if quiet else logging.INFO)


def main() -> None:
    # Set before NumPy loads, so that BLAS starts no threads of its own.
    os.environ.update(dict.fromkeys(_BLAS_VARIABLES, "1"))
    # SIGTERM from a scheduler's time limit then unwinds the stack like an exception, and staged files are removed.
    signal.signal(signal.SIGTERM, lambda signal_number, _: sys.exit(128 + signal_number))
    # Nearly all objects belong to libraries, so garbage collection during import and at exit only costs time.
    gc.set_threshold(_GC_THRESHOLD)
    atexit.register(gc.freeze)
    cli(prog_name="chromlineage")
