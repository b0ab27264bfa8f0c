"""What every part of the generator starts from."""

import json
from pathlib import Path

import jinja2

import chromlineage

ROOT = Path(__file__).resolve().parent.parent
NOTICE = "Written by `python -m generator` from the tools' declarations."

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(ROOT / "generator" / "templates"),
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    keep_trailing_newline=True,
)
_TEMPLATES.filters["tojson"] = json.dumps
_TEMPLATES.globals |= {"notice": NOTICE, "version": chromlineage.__version__}


def rendered(name: str, **values: object) -> str:
    return _TEMPLATES.get_template(f"{name}.jinja").render(**values)
