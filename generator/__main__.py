"""Write the files that follow from the tools' specs and the table of steps."""

import argparse
import sys
from pathlib import Path

from generator.package import render_package_files
from generator.project import ROOT


def update_files(files: dict[Path, str], *, check_only: bool) -> None:
    stale = {path: text for path, text in files.items() if not path.exists() or path.read_text("utf-8") != text}
    if check_only and stale:
        sys.exit("Run `python -m generator`. Out of date:\n" + "\n".join(map(str, stale)))
    for path, text in stale.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, "utf-8")
        print(path.relative_to(ROOT))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m generator", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    options = parser.parse_args()
    update_files(render_package_files(), check_only=options.check)
    # Imported only now, since it loads the spec of `run`, which derives from a class that was just written.
    from generator.files import render_interface_files

    update_files(render_interface_files(), check_only=options.check)


main()
