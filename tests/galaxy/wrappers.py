"""The paths of the wrappers and workflows."""

from pathlib import Path

WRAPPER_DIRECTORY = Path(__file__).resolve().parents[2] / "galaxy_wrappers"
WRAPPERS = {
    path.stem.removeprefix("chromlineage_"): path for path in sorted(WRAPPER_DIRECTORY.glob("chromlineage_*.xml"))
}
WORKFLOWS = {path.stem: path for path in sorted(WRAPPER_DIRECTORY.glob("workflows/*/*.ga"))}
