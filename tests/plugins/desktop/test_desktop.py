import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from kundun_daemon import control
from kundun_daemon.testing import daemon_in_thread
from kundun_desktop.controls import Controls
from kundun_desktop.login import LoginItem, desktop_entry

not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="would edit the real Run key")


class RecordingWindow:
    def __init__(self):
        self.calls = []

    def __getattr__(self, name):
        return lambda *arguments: self.calls.append((name, *arguments))


@pytest.fixture
def app(make_sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    sandbox = make_sandbox({"a.txt": "x"})
    sandbox.configure(desktop={"localApiPort": 0})
    return sandbox


def controls_for(sandbox, owns_daemon=False):
    controls = Controls(sandbox.project, owns_daemon)
    controls.window = RecordingWindow()
    return controls, dict(controls.menu())


def test_the_menu_acts_through_the_daemon(app):
    controls, menu = controls_for(app)
    with daemon_in_thread(app.host) as daemon:
        for label in ("Scan Current Project", "Run Cleanup", "Pause Indexing", "Show Logs"):
            menu[label]()
        assert app.call("index_status")["paused"] and app.call("index_status")["files"] == 1
        assert app.project.events.recent(1, "cleanup.completed")
        menu["Resume Indexing"]()
        assert not app.call("index_status")["paused"]
        (_, link), shown = controls.window.calls
        assert link.startswith(daemon.url) and shown == ("show",)

        app.configure(maxFileSizeKb="big")
        menu["Run Cleanup"]()
        assert "maxFileSizeKb" in controls.window.calls[-1][2]
        controls.release_daemon()
        assert control.find(app.project), "a daemon that was already running stays"


@pytest.mark.parametrize(("tray", "wanted"), [(True, True), (True, False), (False, True)])
def test_closing_hides_only_into_a_tray_and_exit_always_closes(app, tray, wanted):
    app.configure(desktop={"minimizeToTray": wanted})
    controls, menu = controls_for(app)
    controls.has_tray = tray
    assert controls.may_close() is not (tray and wanted)
    menu["Exit"]()
    assert controls.may_close() and controls.window.calls[-1] == ("destroy",)


@not_on_windows
@pytest.mark.parametrize("answer", [True, False])
def test_a_config_alone_never_starts_anything_at_login(app, answer):
    item, asked = LoginItem(app.project), []
    app.configure(desktop={"startWithWindows": True})
    for _ in range(2):
        item.follow_config(lambda question: asked.append(question) or answer)
    assert (item.exists(), len(asked)) == (answer, 1)
    app.configure()
    item.follow_config(asked.append)
    assert not item.exists()


@not_on_windows
def test_autostart_asks_first(app):
    assert "--yes" in app.run("autostart", "on").stderr
    assert app.call("autostart", state="on", yes=True)["startsAtLogin"]
    assert not app.call("autostart", state="off")["startsAtLogin"]


def test_a_folders_name_stays_text_in_a_desktop_entry():
    entry = desktop_entry(["kundun", 'a "b" $c 5%\nExec=evil'])
    assert entry.splitlines()[3:] == [r'Exec="kundun" "a \\"b\\" \\$c 5%%\nExec=evil"']


@pytest.mark.skipif(
    not (find_spec("PySide6") and shutil.which("Xvfb") and shutil.which("xdotool")),
    reason="the real window needs the desktop extra, Xvfb and xdotool",
)
def test_the_real_window_opens_and_leaves_nothing_running(app):
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as screen:
        env = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
        if os.geteuid() == 0:
            env["QTWEBENGINE_DISABLE_SANDBOX"] = "1"
        window = subprocess.Popen(app.command("desktop"), env=env)
        try:
            search = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Kundun Control"]
            subprocess.run(search, env=env, check=True, timeout=120)
            while not control.find(app.project):
                time.sleep(0.1)
            window.terminate()
            assert window.wait(60) == 0
            assert control.find(app.project) is None
        finally:
            window.kill()
            screen.terminate()
