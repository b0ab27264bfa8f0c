"""The check for the HDF5 libraries, which the installation omits on a Python version without an h5py wheel."""

import platform
from importlib.util import find_spec

from chromlineage.core.errors import InputError


def require_hdf5_libraries(libraries: tuple[str, ...], source: object) -> None:
    """Raise an `InputError` about `source` that names the missing `libraries` and how to install them."""
    if missing := [library for library in libraries if find_spec(library) is None]:
        raise InputError(
            f"HDF5 files need {' and '.join(missing)}, missing from this Python {platform.python_version()} "
            f"environment; install chromlineage under Python 3.14, or run `pip install {' '.join(missing)}` "
            "(on Python 3.15 that needs a C compiler and the HDF5 headers)",
            source,
        )
