"""Each signal decides a small question of its own, so that a broken weight fails here."""

import pytest

from kundun_search.weights import SIGNALS

# Words that no file has make a query as long as a report, and change nothing else.
REPORT = "\n" + " ".join(f"zq{first}{second}" for first in "bcdfghk" for second in "bcdfghk")
PADDING = "".join(f"    step{n} = other{n}\n" for n in range(40))


def code(name="run", body="heron", more=""):
    return f"def {name}():\n    x = 1\n    return '{body}'\n{more}"


def method(holder, name="run"):
    return f"class {holder}:\n    def {name}(self):\n        x = 1\n        return 'heron'\n"


# The query, then the loser and the winner as a path and its text. On a tie, `a` would come first.
DUELS = {
    "text": ("heron egret", ("a.py", code()), ("b.py", code(body="egret or heron"))),
    "distinctive": (
        "heron" + REPORT,
        ("a.py", code() + code("go") + code("fly")),
        ("b.py", code(body="heron heron heron") + code("go", "") + code("fly", "")),
    ),
    "bestInFile": ("heron" + REPORT + " egret", ("a.py", code(body="egret")), ("b.py", code())),
    "phrase": ("grey heron", ("a.py", code(body="heron grey")), ("b.py", code(body="grey heron"))),
    "name": ("wading heron", ("a.py", code(body="heron wade")), ("b.py", code("wade"))),
    "nameCovered": ("wade" + REPORT, ("a.py", code("wade_far_out")), ("b.py", code("wade"))),
    "className": ("heron" + REPORT, ("a.py", method("Egret")), ("b.py", method("Heron"))),
    "definition": ("wade_out", ("a.py", code("out_wade", "wade_out")), ("b.py", code("wade_out"))),
    "member": ("Stork.run", ("a.py", method("StorkNest")), ("b.py", method("Stork"))),
    "literal": ("user->id", ("a.js", "// user id\n"), ("b.js", "show(user->id)\n")),
    "message": ("This pond has dried up", ("a.py", code(body="pond")), ("b.py", code(body="gone"))),
    "route": ("GET /ponds/7", ("a.py", code(body="ponds")), ("b.py", None)),
    "stackFrame": ("heron at b.py:2", ("a.py", code()), ("b.py", code())),
    "frameFile": ("heron at b.py:2" + REPORT, ("a.py", code()), ("b.py", code())),
    "otherChunks": ("heron", ("a.py", code() + code("go", "")), ("b.py", code() + code("go"))),
    "nearby": ("heron" + REPORT, ("a.py", code() + code("go", "")), ("b.py", code() + code("go"))),
    "called": (
        "heron" + REPORT,
        ("a.py", code() + code("go")),
        ("b.py", code() + code("go", more="    run()\n")),
    ),
    "branches": ("heron", ("a.py", code()), ("b.py", code(more="    if x: x\n    if x: x\n"))),
    "function": ("heron" + REPORT, ("a.py", "x = 1\nrun = 'heron'\n"), ("b.py", code())),
    "coverage": ("heron egret", ("a.py", code()), ("b.py", code() + code("go", "egret"))),
    "fileProse": (
        "x\nso that heron is there\negret()" + REPORT.replace(" ", "\n"),
        ("a.py", code(body="egret")),
        ("b.py", code()),
    ),
    "fileDensity": ("heron" + REPORT, ("a.py", code() + code("go", "", PADDING)), ("b.py", code())),
    "fileSize": ("heron", ("a.py", code()), ("b.py", code() + code("go", "", PADDING))),
    "fileName": ("grey heron", ("a.py", code()), ("heron.py", code())),
    "folder": ("grey heron", ("birds/a.py", code()), ("heron/a.py", code())),
    "rarePath": ("grey heron", ("app/a.py", code()), ("grey/a.py", code())),
    "scope": ("fix(egret): heron", ("heron/a.py", code(body="egret")), ("egret/b.py", code())),
    "template": ("Fix the heron", ("a.css", "heron\n"), ("b.vue", "heron\n")),
    "frontEnd": ("Fix the heron button", ("a.php", "// heron\n"), ("b.js", "// heron\n")),
    "namedModule": ("the Heron", ("a_heron.py", code()), ("heron.py", code())),
    "namedFile": ("heron in b.py", ("a.py", code()), ("b.py", code())),
    "shallow": ("heron", ("app/lib/a.py", code()), ("b.py", code())),
    "editable": ("heron", ("migrations/0001_a.py", code()), ("services/b.py", code())),
    "pastCommits": ("heron", ("a.py", code()), ("b.py", code())),
}
SURROUNDINGS = {
    "message": {"lang/en.json": '{\n  "gone": "This pond has dried up"\n}\n'},
    "route": {
        "requirements.txt": "flask\n",
        "b.py": "from flask import Flask\n\napp = Flask(__name__)\n\n\n"
        "@app.get('/ponds/<int:number>')\ndef show(number):\n    return number\n",
    },
}


def test_every_signal_has_a_duel():
    assert DUELS.keys() == SIGNALS.keys()


@pytest.mark.parametrize("signal", DUELS)
def test_a_signal_decides_its_duel(make_sandbox, signal):
    query, loser, winner = DUELS[signal]
    sandbox = make_sandbox(dict([loser]), git=signal == "pastCommits")
    if signal == "pastCommits":
        sandbox.commit("Count storks")
    for path, text in (dict([winner]) | SURROUNDINGS.get(signal, {})).items():
        sandbox.write(path, text)
    if signal == "pastCommits":
        sandbox.commit("Count herons")
        sandbox.call("search_code", query="a first question, which reads no log")

    results = sandbox.call("search_code", query=query, explain=True)["results"]

    def strongest(path):
        own = (result for result in results if result["relativePath"] == path)
        return max((result["signals"].get(signal, 0) for result in own), default=0)

    assert results[0]["relativePath"] == winner[0]
    assert strongest(winner[0]) > strongest(loser[0])
