import json

import pytest

from kundun.api import KundunError

RETRY = "for attempt in range(3):\n    card.bill(1)\n"


def remember(sandbox, content="Seen before.", *, title="Known", type="bug", **fields):
    return sandbox.call("add_memory", type=type, title=title, content=content, **fields)["id"]


def places(sandbox, **arguments):
    violations = sandbox.call("check_changes", **arguments)["violations"]
    return [(violation["relativePath"], violation["line"]) for violation in violations]


def test_only_added_lines_break_a_rule(shop):
    shop.write("old.py", "time.sleep(1)\n")
    shop.commit("From before the rule")
    shop.write("old.py", "time.sleep(1)\nwork()\ntime.sleep(2)\ntime.sleep(3)  # kundun-allow\n")
    shop.write("new.py", "time.sleep(4)\r\n".encode("utf-16"))

    assert places(shop) == [("new.py", 1), ("old.py", 3)]
    done = shop.run("check")
    assert done.returncode == 1
    assert "In 2 places: breaks the rule of memory #1: No sleeps" in done.stdout
    assert "old.py:3  time.sleep(2)" in done.stdout


def test_the_staged_text_is_judged_and_not_the_file(shop):
    shop.write("wait.py", "time.sleep(1)\n")
    shop.git("add", "wait.py")
    shop.write("wait.py", "pass\n")
    assert (places(shop, staged=True), places(shop)) == ([("wait.py", 1)], [])


@pytest.mark.parametrize("indexing", ["resume", "pause"])
def test_rules_keep_to_their_paths_and_out_of_what_is_not_indexed(shop, indexing):
    shop.run("indexing", indexing)
    remember(shop, forbid=r"print\(", forbid_paths=["src/", "!src/cli.py"])
    for path in ("src/a.py", "src/cli.py", "tools/a.py", "src/vendor/a.py"):
        shop.write(path, "print(1)\n")
    shop.write(".kundun-team/rule.md", "No time.sleep\n")
    shop.git("add", "-A")
    assert places(shop, staged=True) == [("src/a.py", 1)]


def test_an_archived_rule_is_off(shop):
    shop.write("wait.py", "time.sleep(1)\n")
    shop.call("update_memory", id=1, action="archive")
    assert places(shop) == []


@pytest.mark.parametrize("staged", [False, True])
def test_a_rule_sees_a_key_that_the_reply_never_shows(shop, staged):
    token = "ghp_" + "a1B2" * 9
    remember(shop, forbid=r"ghp_\w{36}")
    shop.write("client.py", f'connect("{token}")\n')
    shop.git("add", "-A")

    reply = shop.call("check_changes", staged=staged)

    assert len(reply["violations"]) == 1
    assert token not in json.dumps(reply)


@pytest.mark.parametrize(
    "pattern",
    [
        r"^(a|aa)+$",
        r"((a{1000}){1000}){1000}",
        "(?x)((a{1000}) {1 000})#\n{1000}",
        f"({'[ab]c?' * 70}){{99999}}",
    ],
)
def test_a_runaway_pattern_is_named_and_the_other_rules_still_hold(shop, monkeypatch, pattern):
    monkeypatch.setattr("kundun_guard.rules.SECONDS_PER_RULE", 0.2)
    slow = remember(shop, forbid=pattern)
    shop.write("wait.py", "a" * 80 + "!\ntime.sleep(1)\n")

    reply = shop.call("check_changes")

    assert [violation["memoryId"] for violation in reply["violations"]] == [1]
    assert any(f"#{slow} was not fully checked" in note for note in reply["notes"])


@pytest.mark.parametrize(
    ("content", "code", "is_repeated"),
    [
        (f"Billed twice:\n```python\n{RETRY}```", "for attempt in range( 3 ): card.bill(1)", True),
        ("In `charge` of `pay.py`, `card.bill(2)` failed.", "card.bill(\n    2)", True),
        ("Tried to use `os.system`. Use `run(args)` instead.", "os.system(x)", True),
        ("Tried to use `os.system`. Use `run(args)` instead.", "run(args)", False),
        ("Polling was slow. Use `queue.wait(5)`.", "queue.wait(5)", False),
        ("`card.bill(2)` failed.", "gift_card.bill(2)", False),
        ("`card.bill(2)` failed.", "# not card.bill(2)", False),
        ("`card.bill(2)` failed.", "pay()  # not card.bill(2)", False),
        ("`card.bill('all', [1,])` failed.", "card.bill('all', [1,])", True),
        ("Changing `charge()` did not help.", "charge()", False),
    ],
)
def test_the_code_of_a_failed_approach_is_known_again(shop, content, code, is_repeated):
    remember(shop, content, outcome="failed")
    shop.write("again.py", f"{code}\n")
    shop.write("lessons.md", f"{code}\n")
    assert places(shop) == [("again.py", 1)] * is_repeated


def test_moving_the_code_of_a_failed_approach_does_not_bring_it_back(shop):
    remember(shop, "`card.bill(1)` is too slow.", outcome="failed")
    shop.write("pay.py", "def charge(card):\n    with lock:\n        return card.bill(1)\n")
    assert places(shop) == []


def test_memories_come_for_the_touched_code_alone(shop):
    on_charge, _, on_file = (
        remember(shop, title=f"Note {n}", about=target)
        for n, target in enumerate(("charge", "receipt", "pay.py"))
    )
    code = (shop.root / "pay.py").read_text()

    def related(text):
        shop.write("pay.py", text)
        return {memory["id"] for memory in shop.call("check_changes")["relatedMemories"]}

    assert related(code.replace("bill(1)", "bill(2)")) == {on_charge, on_file}
    assert related("import os\n" + code) == {on_file}


def test_a_rename_shows_what_it_left_behind_and_new_findings_are_listed(shop):
    shop.write("app.py", "from pay import receipt\n\n\ndef show():\n    return receipt()\n")
    shop.commit("Use it")
    shop.write("pay.py", "def invoice():\n    return 'paid'\n")
    shop.write("wipe.sql", "DELETE FROM orders;\n")

    done = shop.run("check")

    assert done.returncode == 0
    assert "app.py:5" in done.stdout
    assert "wipe.sql:1" in done.stdout


def test_without_a_repository_it_says_so(sandbox):
    with pytest.raises(KundunError, match="not in a git repository"):
        sandbox.call("check_changes")
