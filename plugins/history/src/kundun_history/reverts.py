"""Which commits were reverted, as the messages of later ones say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from kundun.api import Git
from kundun_history.versions import Commit, read_log

SHA = r"\b[0-9a-f]{7,64}\b"
# git's own words, also as an item in a squashed message, and lists such as "reverts A, B and C".
MENTION = re.compile(
    r'^(?:[*-] |\s*)(?P<verb>revert|reapply):? "(?P<subject>.+)"'
    r"|(?P<denial>(?:\bnot|n't|\bpart(?:ly|ial|ially))\s+)?\brevert(?:s|ed)?:?\s+(?:commits?\s+)?"
    rf"(?P<shas>{SHA}(?:(?:,|\s|\band\b|\bcommit\b)+{SHA})*)"
    rf"(?:,\s+reversing\s+changes\s+made\s+to\s+(?P<mainline>{SHA}))?",
    re.IGNORECASE | re.MULTILINE,
)
PULL_REQUEST = re.compile(r" \(#\d+\)$")
TOKEN = re.compile(r"\w+|\S")
MOST_REVERTS = 1_000
MOST_NAMESAKES = 20
UNDONE_SHARE = 0.5


class Mention(NamedTuple):
    """How a message names a reverted commit. `mainline` is the parent that a merge went back to."""

    subject: str | None = None
    sha: str | None = None
    mainline: str | None = None


def mentions_in(message: str) -> list[Mention]:
    mentions: list[Mention] = []
    for match in MENTION.finditer(message):
        if subject := match["subject"]:
            is_reapplied = match["verb"].lower() == "reapply"
            mentions.append(Mention(f'Revert "{subject}"' if is_reapplied else subject))
            continue
        # A SHA belongs to the subject before it.
        subject = mentions.pop().subject if mentions and not mentions[-1].sha else None
        for sha in () if match["denial"] else re.findall(SHA, match["shas"].lower()):
            mentions.append(Mention(subject, sha, match["mainline"]))
            subject = None
    return mentions


def is_revert(commit: Commit) -> bool:
    return bool(mentions_in(commit.message))


def reverted_among(git: Git, commits: Sequence[Commit]) -> set[str]:
    """Return the SHAs of those commits, given newest first, whose revert still stands."""
    if not commits:
        return set()
    search = ("--no-patch", "--date-order", "-i", "--grep=revert", "--grep=^reapply")
    found = read_log(git, *search, f"-{MOST_REVERTS}", f"{commits[-1].sha}..HEAD", "--") or []
    reverts = list(filter(is_revert, found))
    finder = TargetFinder(git, commits, reverts)
    undone: set[str] = set()
    for revert in reverts:
        if revert.sha not in undone:
            undone.update(finder.undone_by(revert))
    return undone.intersection(commit.sha for commit in commits)


class TargetFinder:
    """Finds what a revert undid. It asks git only where that may be one of the given commits."""

    def __init__(self, git: Git, commits: Sequence[Commit], reverts: Sequence[Commit]) -> None:
        self._git = git
        self._shas = {commit.sha for commit in (*commits, *reverts)}
        self._titles = {_title(commit.subject) for commit in (*commits, *reverts)}
        named = "\n".join(m.sha for r in reverts for m in mentions_in(r.message) if m.sha)
        listing = ("rev-list", "--no-walk", "--merges", "--ignore-missing", "--stdin")
        self._merges = set(self._words(*listing, input=named) if named else ())
        self._patch = cache(self._read_patch)

    def undone_by(self, revert: Commit) -> Iterator[str]:
        mentions = mentions_in(revert.message)
        # A squashed message lists its commits, and one of them may have taken a revert back.
        is_squashed = sum(bool(mention.subject) for mention in mentions) > 1
        for mention in mentions:
            target = self._target(revert, mention)
            if not target or (is_squashed and self._share(revert, target) <= UNDONE_SHARE):
                continue
            yield target
            if target not in self._shas:  # it may be a merge, which brought other commits
                yield from self._words("rev-list", f"{mention.mainline or target + '^'}..{target}")

    def _target(self, revert: Commit, mention: Mention) -> str | None:
        sha, subject = mention.sha, mention.subject
        if sha:
            for known in self._shas:
                if known.startswith(sha):
                    return known
            for merge in self._merges:
                if merge.startswith(sha) and self._precedes(merge, revert):
                    return merge
        if not subject or not (_title(subject) in self._titles or subject.startswith("Merge ")):
            return None
        # After a rebase or a squash, only the subject still tells which commit was meant.
        return None if sha and self._precedes(sha, revert) else self._namesake(revert, subject)

    def _precedes(self, sha: str, revert: Commit) -> bool:
        return self._git.run("merge-base", "--is-ancestor", sha, revert.sha) is not None

    def _namesake(self, revert: Commit, subject: str) -> str | None:
        """Return the commit with this subject that the revert undoes best, the newest of equals."""
        search = ("log", "--format=%H %s", "-F", f"--grep={_title(subject)}", f"{revert.sha}^")
        lines = (self._git.run(*search, "--") or "").split("\n")
        namesakes = [
            sha
            for sha, _, other in (line.partition(" ") for line in lines)
            if subject in (other, _title(other)) or other == _title(subject)
        ]
        shares = {sha: self._share(revert, sha) for sha in namesakes[:MOST_NAMESAKES]}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] > UNDONE_SHARE else None

    def _share(self, revert: Commit, sha: str) -> float:
        """Return how much of a commit is undone: in lines or, if they changed since, in tokens."""
        done, undone = self._patch(sha), self._patch(revert.sha)
        return max(_cancelled(done, undone), _cancelled(_tokens(done), _tokens(undone)))

    def _read_patch(self, sha: str) -> Counter[str]:
        """Count each line that a commit adds as 1, and each that it removes as -1."""
        marks = ("--output-indicator-new=>", "--output-indicator-old=<")
        patch = self._git.run("show", "--format=", "-U0", "-m", "--first-parent", *marks, sha, "--")
        lines: Counter[str] = Counter()
        for line in (patch or "").split("\n"):
            if line.startswith(("<", ">")) and (text := line[1:].strip()):
                lines[text] += 1 if line[0] == ">" else -1
        return lines

    def _words(self, *arguments: str, input: str = "") -> list[str]:
        return (self._git.run(*arguments, input=input.encode()) or "").split()


def _title(subject: str) -> str:
    return PULL_REQUEST.sub("", subject)


def _tokens(lines: Counter[str]) -> Counter[str]:
    tokens: Counter[str] = Counter()
    for line, count in lines.items():
        for token in TOKEN.findall(line):
            tokens[token] += count
    return tokens


def _cancelled(done: Counter[str], undone: Counter[str]) -> float:
    opposed = (+done & -undone) + (-done & +undone)
    return opposed.total() / max(1, sum(map(abs, done.values())))
