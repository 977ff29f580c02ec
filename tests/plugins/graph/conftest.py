from textwrap import dedent

import pytest


@pytest.fixture
def project(make_sandbox):
    """Return `project(files)`, which takes indented sources whose first line is line 1."""

    def make(files, **options):
        return make_sandbox(
            {path: dedent(text).lstrip("\n") for path, text in files.items()}, **options
        )

    return make
