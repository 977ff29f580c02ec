import ctypes
import os
import shutil
import sys

import pytest
from hypothesis import HealthCheck, settings

from kundun.testing import Sandbox

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=40,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")

IS_WINE = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
NOT_UNDER_WINE = {
    "/semantic/": "importing numpy crashes Wine 8",
    "test_an_installed_pack_reports": "needs to build and install a package",
    "test_entry_points_are_those": "needs the `kundun` script, which is not installed there",
    "test_an_installation_inside": "needs the `kundun` script, which is not installed there",
}
if IS_WINE:
    vars(sys.modules["_winapi"]).pop(
        "CopyFile2", None
    )  # Wine 8 lacks it, and `shutil` does without


@pytest.fixture
def callers():
    """`callers(sandbox, target)`: the certainty of each definition that calls the target."""

    def find(sandbox, target, kind="call", **options):
        reply = sandbox.call("find_references", target=target, kind=kind, **options)
        return {result["symbol"]: result["certainty"] for result in reply["results"]}

    return find


@pytest.fixture(scope="session", autouse=True)
def skip_without_git():
    """Where git is not installed, as under Wine, a test is skipped as it first runs git."""
    with pytest.MonkeyPatch.context() as patch:
        if not shutil.which("git"):
            patch.setattr(Sandbox, "git", lambda *_, **__: pytest.skip("needs git"))
        yield


def pytest_xdist_auto_num_workers():
    """Tests wait for the disk, servers and the browser, which leaves room for one more."""
    return (os.cpu_count() or 1) + 1


def pytest_runtest_setup(item):
    for part, reason in NOT_UNDER_WINE.items() if IS_WINE else ():
        if part in item.nodeid:
            pytest.skip(reason)
