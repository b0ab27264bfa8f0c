import pytest

from .server import serve_galaxy


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with serve_galaxy(tmp_path_factory.mktemp("galaxy")) as galaxy:
        yield galaxy
