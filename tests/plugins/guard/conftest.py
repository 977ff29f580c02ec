import pytest

CODE = "def charge(card):\n    return card.bill(1)\n\n\ndef receipt():\n    return 'paid'\n"


@pytest.fixture(autouse=True)
def no_desktop(monkeypatch):
    """Tests raise alerts, which must not reach the screen of whoever runs them."""
    monkeypatch.delenv("DBUS_SESSION_BUS_ADDRESS", raising=False)


@pytest.fixture
def shop(make_sandbox):
    """A committed project whose one rule, memory 1, forbids sleeping."""
    sandbox = make_sandbox({"pay.py": CODE}, git=True)
    sandbox.configure(alerts={"channels": {"desktop": False}})
    sandbox.commit("First")
    sandbox.call(
        "add_memory",
        type="convention",
        title="No sleeps",
        content="They hid a race.",
        forbid=r"time\.sleep",
    )
    return sandbox
