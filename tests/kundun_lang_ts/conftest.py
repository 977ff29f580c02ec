import pytest


@pytest.fixture
def callers(make_sandbox):
    """`callers(files, target)`: the certainty of each definition that refers to the target."""

    def find(files, target, kind="call"):
        found = make_sandbox(files).call("find_references", target=target, kind=kind)["results"]
        return {one["symbol"]: one["certainty"] for one in found}

    return find
