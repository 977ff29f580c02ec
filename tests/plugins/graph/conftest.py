from textwrap import dedent

import pytest


@pytest.fixture
def project(make_sandbox):
    """`project(files)`, from indented sources whose first line is line 1."""

    def make(files, **options):
        return make_sandbox(
            {path: dedent(text).lstrip("\n") for path, text in files.items()}, **options
        )

    return make


@pytest.fixture
def callers():
    """`callers(sandbox, target)` gives the certainty of each caller, by its name."""

    def find(sandbox, target, **options):
        reply = sandbox.call("find_references", target=target, kind="call", **options)
        return {one["symbol"]: one["certainty"] for one in reply["results"]}

    return find
