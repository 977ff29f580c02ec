"""The queries of the ranking benchmark, each with its right answer, and how an answer is scored."""

import json
import re
import shutil
import subprocess
from math import log2
from pathlib import Path
from typing import NamedTuple

from corpora import fetch

CODE = re.compile(r"\.(?:cs|cshtml|erb|go|html|java|m?js|jsx|php|py|razor|rb|sql|svelte|tsx?|vue)$")
NOT_THE_CHANGE = re.compile(
    r"(?i)(?:^|/)(?:__tests__|i18n|lang|locales?|migrat\w+|public|specs?|tests?)/"
    r"|[._](?:spec|test)\.|tests?\.\w+$"
)
HOUSEKEEPING = re.compile(
    r"(?i)\b(?:bump|chore|clean ?up|deps|(?:format|lint|refactor|style)\w*|merge|release|revert"
    r"|typos?|wip)\b"
)
MOST_HUNKS = 3


class Case(NamedTuple):
    """A query, and the files that answer it. A finer answer is `spans` of lines or `names`."""

    text: str
    files: set
    spans: tuple = ()
    names: tuple = ()


class Group(NamedTuple):
    """Cases on one folder. Versions of one `project` are left out of a fit together."""

    kind: str
    project: str
    root: Path
    cases: list


def copy_of(corpus, work):
    source = fetch(corpus)
    root = work / ("{package}-{version}".format_map(corpus) if "package" in corpus else source.name)
    if not root.exists():
        shutil.copytree(source, root, symlinks=True)
    return root


def questions(folder, work):
    """Each JSON file has a `corpus` and `queries`, whose answers are paths or `path::name`."""
    for file in sorted(folder.glob("*.json")):
        given, cases = json.loads(file.read_bytes()), []
        for query in given["queries"]:
            answers = [*query["relevant"], *query.get("secondary", ())]
            files = {answer.partition("::")[0] for answer in answers}
            cases.append(Case(query["query"], files, names=tuple(a for a in answers if "::" in a)))
        kind = "functions" if any(case.names for case in cases) else folder.name
        yield Group(kind, file.stem, copy_of(given["corpus"], work), cases)


def reports(file, work):
    """A list of `{corpus, issues: [{text, file, functions: [{lines}]}]}`."""
    for release in json.loads(file.read_bytes()):
        cases = [
            Case(issue["text"], {issue["file"]}, tuple(f["lines"] for f in issue["functions"]))
            for issue in release["issues"]
        ]
        yield Group(
            "reports", release["corpus"]["package"], copy_of(release["corpus"], work), cases
        )


def git(folder, *arguments):
    command = ["git", "-C", folder, *arguments]
    return subprocess.check_output(command, encoding="utf-8", errors="replace").strip()


def commits(file, clones, work):
    """A list of `{repository, commit, back}`. The code is checked out `back` commits earlier."""
    for application in json.loads(file.read_bytes()):
        clone = clones / application["repository"].replace("/", "+")
        clone = clone / "repo" if (clone / "repo").exists() else clone
        start = git(clone, "rev-parse", "{commit}~{back}".format_map(application))
        root = work / application["repository"].rpartition("/")[2]
        if not root.exists():
            git(work, "clone", "--quiet", "--shared", "--no-checkout", clone.resolve(), root.name)
            git(root, "checkout", "--quiet", start)
        options = ("--no-merges", "--no-renames", "--name-only", "--format=%x00%H%x01%B%x01")
        log = git(clone, "log", *options, f"{start}..{application['commit']}")
        cases = (commit_case(*entry.split("\x01"), root) for entry in log.split("\0")[1:])
        yield Group("commits", root.name, root, list(filter(None, cases)))


def commit_case(commit, message, paths, root):
    """A commit counts if it describes a change to between one and four files that exist."""
    message = re.sub(r"(?im)^[\w-]+-by:.*$|#\d+", "", message).strip()
    files = {p for p in paths.split("\n") if CODE.search(p) and not NOT_THE_CHANGE.search(p)}
    is_described = len(message.split()) >= 5 and not HOUSEKEEPING.search(message.split("\n")[0])
    if is_described and 0 < len(files) <= 4 and all((root / path).exists() for path in files):
        return Case(message, files, changed_lines(commit, *files, root) if len(files) == 1 else ())
    return None


def changed_lines(commit, path, root):
    """Return a span for each of a commit's few hunks, found in the older file by a unique line."""
    lines = (root / path).read_text("utf-8", "replace").split("\n")
    hunks = git(root, "show", "--format=", "--unified=1", commit, "--", path).split("\n@@")[1:]
    spans = []
    for hunk in hunks if len(hunks) <= MOST_HUNKS else ():
        old = [line[1:] for mark in "- " for line in hunk.split("\n")[1:] if line.startswith(mark)]
        numbers = [lines.index(line) + 1 for line in old if lines.count(line) == 1]
        spans += [(number, number) for number in numbers[:1]]
    return tuple(spans)


class Place(NamedTuple):
    path: str
    start: int
    end: int
    symbol: str


def wanted_places(case):
    """Return a test of a `Place` for each function that must be found."""

    def overlaps(first, last):
        lines = min(3, last - first + 1)
        return lambda p: (
            p.path in case.files and min(last, p.end) - max(first, p.start) >= lines - 1
        )

    def is_named(place):
        return any(f"{place.path}::{name}" in case.names for name in place.symbol.split("."))

    return [is_named] if case.names else [overlaps(*span) for span in case.spans]


def gain(ranks):
    return sum(1 / log2(rank + 2) for rank in ranks if rank < 10)


def search_scores(kind, case, places):
    """Score the first 30 hits of a search."""
    files = list(dict.fromkeys(place.path for place in places))
    first = bool(case.files.intersection(files[:1]))
    has_places = all(any(map(test, places[:10])) for test in wanted_places(case))
    if kind == "reports":
        return {
            "file first": first,
            "file in 5": bool(case.files.intersection(files[:5])),
            "function in 10": has_places,
        }
    if kind == "commits":
        scores = {
            "file first": first,
            "recall@10": len(case.files & {*files[:10]}) / len(case.files),
        }
        return scores | {"lines in 10": has_places} if case.spans else scores
    if case.names:
        (test,) = wanted_places(case)
        return {"NDCG@10": gain([rank for rank, place in enumerate(places) if test(place)][:1])}
    ranks = [rank for rank, path in enumerate(files) if path in case.files]
    return {"NDCG@10": gain(ranks) / gain(range(len(case.files)))}


def context_score(kind, case, places):
    shown = case.files.intersection(place.path for place in places)
    if kind == "reports":
        return all(any(map(test, places)) for test in wanted_places(case))
    return len(shown) / len(case.files) if kind == "commits" else bool(shown)
