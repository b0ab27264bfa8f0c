import pytest


@pytest.fixture(scope="module")
def example_file(tmp_path_factory):
    """A function that writes an example file, expanding a space to a tab, ` / ` to a newline and `~` to a space."""
    path = tmp_path_factory.mktemp("formats") / "input.dat"

    def write_file(example):
        if isinstance(example, str):
            example = (example.replace(" / ", "\n").replace(" ", "\t").replace("~", " ") + "\n").encode()
        path.write_bytes(example)
        return path

    return write_file
