"""Build the image of each tool, and the full image.

Needs only Python 3.14 and Podman or Docker, and Apptainer or Singularity for --sif.
"""

import argparse
import configparser
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tools"))  # the specs import no third-party library

from chromlineage import TOOLS, __version__  # noqa: E402
from chromlineage.core.spec.tool import import_tool_spec  # noqa: E402

PACKAGE = "chromlineage"
# In every image, as one layer.
CORE_LIBRARIES = frozenset({"click", "isal", "numpy", "pandas", "pyarrow", "threadpoolctl", "tqdm"})
# Large and widely needed: a second layer, which the images that have it share.
SHARED_LIBRARIES = frozenset({"scipy"})
LOCAL_REGISTRY = "localhost"
# Nextflow takes `localhost` for a user of its default registry, so local images also get the name that the modules'
# shell.nf asks for. No host in the domain `invalid` can exist, so nothing is ever pulled under it.
NEXTFLOW_LOCAL_REGISTRY = "chromlineage.invalid"


@dataclass(frozen=True)
class Image:
    name: str
    libraries: frozenset[str]

    def format_reference(self, registry: str) -> str:
        return f"{registry}/{self.name}:{__version__}"


def read_setup_cfg() -> configparser.ConfigParser:
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    return setup


def list_images() -> dict[str, Image]:
    """Return each tool's image by command name, and the full image under `all`."""
    required = frozenset(re.findall(r"^[\w-]+", read_setup_cfg()["options"]["install_requires"], re.MULTILINE))
    images_by_command = {}
    for spec in map(import_tool_spec, TOOLS):
        libraries = required if spec.libraries is None else CORE_LIBRARIES.union(spec.libraries)
        images_by_command[spec.get_command_name()] = Image(f"{PACKAGE}-{spec.get_command_name()}", libraries)
    return {**images_by_command, "all": Image(PACKAGE, required)}


def build_command(
    image: Image, engine: str, registry: str, base: str | None, extra_arguments: Sequence[str]
) -> list[str]:
    layers = {
        "CORE": CORE_LIBRARIES,
        "SHARED": image.libraries & SHARED_LIBRARIES,
        "TOOL": image.libraries - CORE_LIBRARIES - SHARED_LIBRARIES,
    }
    arguments = {name: " ".join(sorted(libraries)) for name, libraries in layers.items()}
    metadata = read_setup_cfg()["metadata"]
    # Not LABEL with an ARG: Podman's cache would give one image another's title.
    labels = {"title": image.name, "version": __version__, "description": metadata["description"]}
    labels |= {"licenses": metadata["license"], "authors": metadata["author"]}
    prefixes = [LOCAL_REGISTRY, NEXTFLOW_LOCAL_REGISTRY] if registry == LOCAL_REGISTRY else [registry]
    return [
        *(engine, "build", "--file", str(ROOT / "containers" / "Dockerfile")),
        *(f"--tag={image.format_reference(prefix)}" for prefix in prefixes),
        *(f"--build-arg={name}={value}" for name, value in arguments.items()),
        *([f"--build-arg=BASE={base}"] if base else []),
        *(f"--label=org.opencontainers.image.{name}={value}" for name, value in labels.items()),
        *([f"--secret=id=ca,src={bundle}"] if (bundle := os.environ.get("PIP_CERT")) else []),
        *extra_arguments,
        str(ROOT),
    ]


def convert_to_sif(
    image: Image, engine: str, registry: str, output_directory: Path, extra_arguments: Sequence[str]
) -> None:
    """Write a SIF file named like the image, so that `output_directory` can replace a registry."""
    output_directory.mkdir(parents=True, exist_ok=True)
    converter = find_program("apptainer", "singularity")
    with tempfile.TemporaryDirectory() as temporary_directory:
        archive = Path(temporary_directory) / "image.tar"
        run_command([engine, "save", "--output", str(archive), image.format_reference(registry)])
        sif = image.format_reference(str(output_directory.resolve()))
        run_command([converter, "build", "--force", *extra_arguments, sif, f"docker-archive:{archive}"])


def find_program(*names: str) -> str:
    return next(filter(shutil.which, names), None) or sys.exit(f"Error: needs {' or '.join(names)} on the PATH")


def run_command(command: Sequence[str]) -> None:
    if status := subprocess.run(command, check=False).returncode:
        sys.exit(f"Error: {command[0]} {command[1]} exited with status {status}")


def main() -> None:
    available_images = list_images()
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "tools", nargs="*", metavar="TOOL", help=f"any of {', '.join(available_images)}; by default every image"
    )
    parser.add_argument("--engine", choices=["podman", "docker"], help="by default the first that is installed")
    parser.add_argument("--registry", default=LOCAL_REGISTRY, help="prefix of the images' names (default: %(default)s)")
    parser.add_argument("--base", help="a Debian image with Python 3.14, in place of the official one")
    parser.add_argument("--sif", type=Path, metavar="DIR", help="also write each image as a SIF file into DIR")
    parser.add_argument("--push", action="store_true", help="push each image to the registry")
    parser.add_argument("--build-option", action="append", default=[], help="for the engine: --build-option=--no-cache")
    parser.add_argument("--sif-option", action="append", default=[], help="likewise, for `apptainer build`")
    options = parser.parse_args()
    if unknown_tools := [tool for tool in options.tools if tool not in available_images]:
        parser.error(f"no image for {', '.join(unknown_tools)}; choose from {', '.join(available_images)}")

    engine = find_program(*([options.engine] if options.engine else ["podman", "docker"]))
    registry = options.registry.rstrip("/")
    for image in (available_images[tool] for tool in options.tools or available_images):
        run_command(build_command(image, engine, registry, options.base, options.build_option))
        if options.sif:
            convert_to_sif(image, engine, registry, options.sif, options.sif_option)
        if options.push:
            run_command([engine, "push", image.format_reference(registry)])


if __name__ == "__main__":
    main()
