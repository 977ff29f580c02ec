import pytest


@pytest.fixture
def callers(callers, make_sandbox):
    """Return `callers`, taking files in place of a sandbox."""
    return lambda files, target, kind="call": callers(make_sandbox(files), target, kind)
