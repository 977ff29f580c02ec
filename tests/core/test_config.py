import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from kundun.api import Host, KundunError

CONFIG = '{\n  "projectName": "preços",\n\n  "MaxFileSizeKB": "1"\n}\n'
FILES = dict.fromkeys(
    ["a.txt", "src/a.txt", "src/gen/b.txt", "lib/src/c.md", "node_modules/d.txt"], "x"
)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_is_read_as_people_save_it(sandbox, encoding):
    sandbox.write("kundun.config.json", CONFIG.replace("\n", "\r\n").encode(encoding))
    assert (sandbox.project.name, sandbox.project.config.core.max_file_size_kb) == ("preços", 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"maxFileSizeKb": "big"}', "`maxFileSizeKb` must be a number"),
        ('{"autoScan": {"intervalMinutes": -1}}', "`autoScan.intervalMinutes` must be at least"),
        ('{"languages": {"php": "sometimes"}}', "`languages.php` must be true or false"),
        ('{"enableDiagnostics": 7}', "`enableDiagnostics`"),
        ('{\n"include": [,]}', "line 2"),
        ("[]", "must be an object"),
        pytest.param("[" * 100_000, "nested too deeply", id="deep"),
        pytest.param(" " * 1_000_001, "larger than", id="large"),
    ],
)
def test_a_wrong_config_names_the_cause(sandbox, text, message):
    sandbox.write("kundun.config.json", text)
    with pytest.raises(KundunError, match=message):
        sandbox.call("scan_project")


def test_an_unknown_key_warns_once_and_offers_the_nearest(sandbox):
    sandbox.configure(exclud=[], cleanup={"vacumAfterCleanup": False})
    first, second = sandbox.call("index_status")["notes"]
    assert "`exclude`" in first and "`vacuumAfterCleanup`" in second
    assert "notes" not in sandbox.call("index_status")


def test_every_key_of_the_typescript_program_is_known(sandbox):
    days = (
        "deleteDeletedFiles",
        "deleteUnusedChunks",
        "deleteLowImportanceMemories",
        "archiveCompletedTasks",
        "deleteLogs",
    )
    sandbox.configure(
        databasePath=".kundun/kundun.sqlite",
        **dict.fromkeys(
            ["scanBinaryFiles", "enableDiagnostics", "enableAutoCleanup", "allowRestartFromMcp"],
            False,
        ),
        autoScan={"enabled": False, "intervalMinutes": 10},
        cleanup={f"{name}AfterDays": 9 for name in days} | {"vacuumAfterCleanup": True},
        desktop=dict.fromkeys(["enabled", "minimizeToTray", "startWithWindows"], False)
        | {"localApiHost": "127.0.0.1", "localApiPort": 37373},
        languages={"php": True},
    )
    assert sandbox.project.config.warnings == []


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, ["a.txt", "lib/src/c.md", "src/a.txt", "src/gen/b.txt"]),
        ({"include": ["src"]}, ["src/a.txt", "src/gen/b.txt"]),
        ({"include": [".\\src\\gen\\", "a.txt"]}, ["a.txt", "src/gen/b.txt"]),
        ({"include": ["**/*.md", "src/*.txt"]}, ["lib/src/c.md", "src/a.txt"]),
        ({"include": ["../", "/etc"]}, []),
        ({"exclude": ["src"]}, ["a.txt", "node_modules/d.txt"]),
        ({"exclude": ["src/gen", "*.md", "node_*"]}, ["a.txt", "src/a.txt"]),
    ],
)
def test_include_is_anchored_and_exclude_is_not(make_sandbox, indexed, settings, expected):
    sandbox = make_sandbox(FILES)
    sandbox.configure(**settings)
    assert list(indexed(sandbox)) == expected


def test_an_update_keeps_unknown_keys_and_refuses_wrong_values(sandbox):
    sandbox.configure(mine=1, cleanup={"later": 2})
    sandbox.project.update_config({"cleanup.afterScans": 3})
    with pytest.raises(KundunError, match="maxFileSizeKb"):
        sandbox.project.update_config({"maxFileSizeKb": 0})
    saved = json.loads((sandbox.root / "kundun.config.json").read_text())
    assert saved == {"mine": 1, "cleanup": {"later": 2, "afterScans": 3}}


@pytest.mark.parametrize("place", ["../outside.sqlite", "src/main.py", ".kundun/../.git/x"])
def test_a_store_outside_the_data_folder_needs_consent(sandbox, place):
    sandbox.configure(databasePath=place)
    with pytest.raises(KundunError, match="kundun trust databasePath"):
        sandbox.call("cleanup")
    assert not (sandbox.root / place).exists()
    with pytest.raises(KundunError, match="no operation"):
        sandbox.tool("trust", key="databasePath")
    sandbox.call("trust", key="databasePath")
    sandbox.call("cleanup")
    assert (sandbox.root / place).exists()


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege on Windows")
@pytest.mark.parametrize(
    "name", [".kundun", ".kundun/cache", ".kundun/kundun.sqlite", "kundun.config.json"]
)
def test_a_cloned_link_cannot_lead_out_of_the_project(sandbox, tmp_path, name):
    link = sandbox.root / name
    link.parent.mkdir(exist_ok=True)
    link.symlink_to(tmp_path / "file" if link.suffix else tmp_path)
    with pytest.raises(KundunError, match="link"):
        sandbox.call("cleanup")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("switches", "symbols"), [({"cpp": False}, 0), ({"cpp": False, "c": True}, 1)]
)
def test_the_cpp_switch_covers_c_unless_it_has_its_own(make_sandbox, switches, symbols):
    sandbox = make_sandbox({"a.c": "int one(void) { return 1; }\n"})
    sandbox.configure(languages=switches)
    sandbox.call("scan_project")
    assert sandbox.call("index_status")["symbols"] == symbols


@pytest.mark.skipif(os.name != "nt", reason="is about drive letters")
def test_a_path_as_editors_on_windows_send_it(make_sandbox):
    sandbox = make_sandbox()
    sandbox.configure()
    sent = "/" + sandbox.root.as_posix()[0].lower() + sandbox.root.as_posix()[1:]
    assert Host().project(sent).root == Host().project(start=Path(sent)).root == sandbox.root
    assert sandbox.project.relative(f"{sent}/src/a.py") == "src/a.py"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_update_changes_only_its_own_characters(sandbox, encoding):
    saved = CONFIG.replace("\n", "\r\n")
    file = sandbox.write("kundun.config.json", saved.encode(encoding))
    sandbox.project.update_config({"maxFileSizeKb": 2, "autoScan.enabled": None})
    assert file.read_bytes() == saved.replace('"1"', "2").encode(encoding)

    sandbox.project.update_config({"exclude": ["año"], "maxFileSizeKb": None})
    assert (sandbox.project.name, sandbox.project.config.core.exclude) == ("preços", ("año",))


def test_updates_at_once_are_all_kept(sandbox):
    names = [f"language{number}" for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(sandbox.project.update_config, ({f"languages.{n}": False} for n in names)))
    assert set(sandbox.project.config.core.languages) == set(names)


def test_consent_takes_a_key_in_any_spelling_that_the_config_does(sandbox):
    sandbox.configure(database_path="../outside.sqlite")
    assert list(sandbox.call("trust", key="database_path")["trusted"]) == ["databasePath"]
    sandbox.call("cleanup")
    assert sandbox.call("trust", key="database-path", revoke=True)["trusted"] == {}


@pytest.mark.skipif(os.name == "nt", reason="needs file modes")
@pytest.mark.parametrize("mode", [0o600, 0o666])
def test_an_update_keeps_the_permissions_whatever_the_umask(sandbox, mode):
    file = sandbox.write("kundun.config.json", "{}")
    file.chmod(mode)
    sandbox.project.update_config({"maxFileSizeKb": 2})
    assert file.stat().st_mode & 0o777 == mode
