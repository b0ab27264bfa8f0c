"""The images and the conda recipe match the package. These tests need no container engine."""

import re

import pytest
from packaging.requirements import Requirement

import chromlineage
from containers.engines import build
from support import ROOT

REQUIREMENTS = [
    Requirement(line) for line in build.read_setup_cfg()["options"]["install_requires"].strip().splitlines()
]
CONDA_NAMES = {"isal": "python-isal"}


@pytest.mark.parametrize("tool", chromlineage.TOOLS)
def test_every_image_has_only_required_libraries(tool):
    assert build.list_images()[tool.replace("_", "-")].libraries <= {requirement.name for requirement in REQUIREMENTS}


def test_the_lock_satisfies_the_package():
    locked = dict(re.findall(r"^(\S+)==(\S+)", (ROOT / "containers" / "requirements.lock").read_text(), re.MULTILINE))
    assert [
        str(requirement)
        for requirement in REQUIREMENTS
        if locked.get(requirement.name, "0") not in requirement.specifier
    ] == []


def test_the_conda_recipe_has_the_packages_version_and_requirements():
    recipe = (ROOT / "containers" / "conda" / "meta.yaml").read_text()
    assert f'set version = "{chromlineage.__version__}"' in recipe
    listed = re.findall(r"- (.+)", recipe.split("  run:\n")[1].split("\n\n")[0])
    python = f"python {build.read_setup_cfg()['options']['python_requires']}"
    expected = [
        python,
        *(
            f"{CONDA_NAMES.get(requirement.name, requirement.name)} {requirement.specifier}"
            for requirement in REQUIREMENTS
        ),
    ]
    assert set(map(Requirement, listed)) == set(map(Requirement, expected))
