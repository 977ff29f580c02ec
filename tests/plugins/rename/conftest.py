from textwrap import dedent

import pytest


def bytes_of(sandbox):
    files = (path for path in sandbox.root.rglob("*") if ".kundun" not in path.parts)
    return {
        path.relative_to(sandbox.root).as_posix(): path.read_bytes()
        for path in files
        if path.is_file()
    }


@pytest.fixture
def saved():
    """Return `saved(sandbox)`: the bytes of each of its files."""
    return bytes_of


@pytest.fixture
def project(make_sandbox):
    """Return `project(files)`, which takes indented sources whose first line is line 1."""

    def make(files):
        return make_sandbox({path: dedent(text).lstrip("\n") for path, text in files.items()})

    return make
