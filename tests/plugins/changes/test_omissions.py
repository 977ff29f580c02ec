"""The files that `check` says a change left out."""

import pytest

from kundun.api import Check, changes_since

FEED = """class Feed:
    def __init__(self, row):
        self.keep_rules = row["keep_rules"]
        self.block_rules = row["block_rules"]
"""
FORM = """<form>
  <input name="keepRules">
  <input name="blockRules">
</form>
"""
FILES = {
    "app/feed.py": FEED,
    "app/templates/form.html": FORM,
    "app/clock.py": "def seconds_of(minutes):\n    return minutes * 60\n",
}
WITH_ALLOW_RULES = FEED + '        self.allow_rules = row["allow_rules"]\n'


@pytest.fixture
def project_of(make_sandbox):
    def make(files):
        sandbox = make_sandbox(files, git=True)
        sandbox.commit("First")
        return sandbox

    return make


def hints(project, **arguments):
    found = project.call("check_changes", **arguments)["usuallyChangedToo"]
    return {hint["relativePath"]: (hint.get("line"), hint["reason"]) for hint in found}


@pytest.mark.parametrize("disabled", [[], ["history"]])
def test_a_file_with_the_siblings_of_a_new_name_is_named_until_it_has_it(project_of, disabled):
    project = project_of(FILES)
    project.configure(disabledPlugins=disabled)
    project.commit("Configure")
    project.write("app/feed.py", WITH_ALLOW_RULES)
    reason = "has `keepRules` and `blockRules`, but not your new `allow_rules`"
    assert hints(project) == {"app/templates/form.html": (2, reason)}
    project.write("app/templates/form.html", FORM + '<input name="allowRules">\n')
    assert hints(project) == {}


def test_what_is_staged_is_judged_whatever_is_on_the_disk(project_of):
    project = project_of(FILES)
    project.write("app/feed.py", WITH_ALLOW_RULES)
    project.git("add", "app")
    project.write("app/feed.py", "")
    assert list(hints(project, staged=True)) == ["app/templates/form.html"]


def test_a_git_hook_gets_no_hints(project_of):
    project = project_of(FILES)
    project.write("app/feed.py", WITH_ALLOW_RULES)
    with project.project.scope():
        request = Check(changes_since(project.project), violations_only=True)
        assert not project.project.ask(request).usually_changed_too


def test_a_change_of_layout_or_line_ends_gets_no_hints(project_of):
    project = project_of(FILES)
    project.write("app/feed.py", FEED.replace("    ", "\t").replace("\n", "\r\n\r\n"))
    assert hints(project) == {}


def sender(name, call="post_json(url, retry_count=3)"):
    return f"def send_{name}(url):\n    return {call}\n"


def test_a_line_that_was_changed_elsewhere_is_found_where_it_still_stands(project_of):
    project = project_of(FILES | {f"app/{name}.py": sender(name) for name in ("sms", "fax", "irc")})
    for name in ("sms", "fax"):
        project.write(f"app/{name}.py", sender(name, "post_json(url, backoff_seconds=3)"))
    ((path, (line, reason)),) = hints(project).items()
    assert (path, line) == ("app/irc.py", 2)
    assert reason.startswith("still has `return post_json(url, retry_count=3)`")


def test_no_more_than_five_are_named(project_of):
    names = [f"channel{letter}" for letter in "abcdefghij"]
    project = project_of({f"app/{name}.py": sender(name) for name in names})
    for name in names[:3]:
        project.write(f"app/{name}.py", sender(name, "post_json(url, backoff_seconds=3)"))
    assert len(hints(project)) == 5


def test_a_new_definition_that_nothing_uses_leads_to_where_its_siblings_are_used(project_of):
    views = "def list_feeds(): ...\n\ndef show_feed(): ...\n"
    table = 'HANDLERS = [\n    "list_feeds",\n    "show_feed",\n]\n'
    project = project_of(FILES | {"app/views.py": views, "app/table.py": table})
    project.write("app/views.py", views + "\ndef delete_feed(): ...\n")
    line, reason = hints(project)["app/table.py"]
    assert line in (2, 3)
    assert reason.endswith("but not your new `delete_feed`, which nothing uses yet")


def test_a_new_file_leads_to_where_its_neighbours_are_registered(project_of):
    files = {f"app/senders/{name}_sender.py": sender(name) for name in ("sms", "fax")}
    project = project_of(FILES | files | {"app/setup.py": 'ON = ["sms_sender", "fax_sender"]\n'})
    project.write("app/senders/irc_sender.py", "PORT = 6667\n")
    assert "but not your new `irc_sender`" in hints(project)["app/setup.py"][1]


def test_the_type_that_lacks_a_newly_used_member_is_named(project_of):
    job = "from app.feed import Feed\n\ndef run(feed: Feed):\n    pass\n"
    project = project_of(FILES | {"app/job.py": job})
    project.write("app/job.py", job.replace("pass", "feed.mark_read()"))
    reason = "does not define `mark_read`, which app/job.py now uses"
    assert hints(project)["app/feed.py"] == (None, reason)


def test_a_new_test_is_not_missed_where_its_siblings_have_namesakes(project_of):
    tests = "def test_it_works(): ...\n\ndef test_it_fails(): ...\n"
    project = project_of(FILES | {"tests/test_a.py": tests, "tests/test_b.py": tests})
    project.write("tests/test_a.py", tests + "\ndef test_it_retries(): ...\n")
    assert not any("your new" in reason for _, reason in hints(project).values())


def test_a_caller_is_not_named_for_an_edit_inside_a_function(project_of):
    fees = "def card_fee(cents):\n    return max(cents // 40, 30)\n"
    invoice = "from fees import card_fee\n\ndef total(cents):\n    return card_fee(cents)\n"
    project = project_of({"fees.py": fees, "invoice.py": invoice})
    project.write("fees.py", fees.replace("30", "45"))
    assert hints(project) == {}


def test_a_phrase_that_was_rewritten_elsewhere_is_found_in_another_line(project_of):
    calls = {
        name: f"{name}_gateway.post(url, timeout=30, tag='{name}')"
        for name in ("sms", "fax", "irc")
    }
    project = project_of(FILES | {f"app/{name}.py": sender(name, calls[name]) for name in calls})
    for name in ("sms", "fax"):
        project.write(f"app/{name}.py", sender(name, calls[name].replace("30", "TIMEOUT")))
    reason = "still has `timeout=30,`, which you changed in several files"
    assert hints(project) == {"app/irc.py": (2, reason)}


@pytest.mark.parametrize(
    ("fields", "is_named"), [("id name topUrl", True), ("id name", False), ("a b c", False)]
)
def test_a_type_that_mirrors_an_edited_one_is_named_for_a_new_field(project_of, fields, is_named):
    server = "package shop\ntype Theme struct {\n ID int\n Name string\n TopURL string\n%s}\n"
    members = "".join(f"  '{name}'?: string;\n" for name in fields.split())
    client = f"// Code generated by a tool. DO NOT EDIT.\nexport interface Theme {{\n{members}}}\n"
    project = project_of({"theme.go": server % "", "ui/models.ts": client})
    project.write("theme.go", server % " Screenshot string\n")
    reason = (
        "has its own `Theme`, without the `Screenshot` that you added in theme.go. "
        "It is generated: make it again."
    )
    assert hints(project) == ({"ui/models.ts": (2, reason)} if is_named else {})


FEEDS = "from os.path import expanduser\n\ndef list_feeds():\n    row_count = 1\n    return 2\n"


@pytest.mark.parametrize(
    "edited",
    [
        FEEDS + "\ndef _sort_feeds(): ...\n",
        FEEDS.replace("return 2", "new_count = 2\n    return new_count"),
        FEEDS.replace("import expanduser", "import expanduser, expandvars"),
    ],
)
def test_a_helper_a_variable_or_an_import_concerns_no_other_file(project_of, edited):
    other = "from os.path import expanduser\n\nHANDLERS = ['list_feeds', 'row_count']\n"
    project = project_of({"views.py": FEEDS, "table.py": other})
    project.write("views.py", edited)
    assert hints(project) == {}
