"""Which commits were reverted, as the messages of later ones say."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import dropwhile, islice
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
MOST_TITLES = 100
MOST_NAMESAKES = 20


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
    search = ("--no-renames", "--date-order", "-i", "--grep=revert", "--grep=^reapply")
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
        self._reverts = reverts
        self._shas = {commit.sha for commit in (*commits, *reverts)}
        self._titles = {_title(commit.subject) for commit in (*commits, *reverts)}
        self._paths = {file.path for commit in commits for file in commit.revisions}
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
            if not target or (is_squashed and not self._undone_share(revert, target)):
                continue
            yield target
            if target in self._merges:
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
        if not (subject and self._may_matter(revert, subject)):
            return None
        # After a rebase or a squash, only the subject still tells which commit was meant.
        return None if sha and self._precedes(sha, revert) else self._namesake(revert, subject)

    def _may_matter(self, revert: Commit, subject: str) -> bool:
        """A merge has another title than the commits that it brought, but has their files."""
        is_near = any(file.path in self._paths for file in revert.revisions)
        return is_near or _title(subject) in self._titles

    def _precedes(self, sha: str, revert: Commit) -> bool:
        return self._git.run("merge-base", "--is-ancestor", sha, revert.sha) is not None

    def _namesake(self, revert: Commit, subject: str) -> str | None:
        """Return the commit with this title that the revert undoes best, the newest of equals."""
        earlier = dropwhile(lambda entry: entry[0] != revert.sha, self._titled.items())
        namesakes = [sha for sha, message in earlier if _has_title(message, subject)]
        if self._shas.isdisjoint(namesakes) and self._merges.isdisjoint(namesakes):
            return None
        shares = {sha: self._undone_share(revert, sha) for sha in namesakes[:MOST_NAMESAKES]}
        return max(filter(shares.get, shares), key=shares.__getitem__, default=None)

    @cached_property
    def _titled(self) -> dict[str, str]:
        """The message of each commit that has or quotes a reverted title, newest first."""
        titles = dict.fromkeys(
            _title(mention.subject).removeprefix('Revert "')
            for revert in self._reverts
            for mention in mentions_in(revert.message)
            if mention.subject and self._may_matter(revert, mention.subject)
        )
        patterns = (f"--grep={title}" for title in islice(titles, MOST_TITLES))
        log = self._git.run("log", "-z", "--date-order", "--format=%H %P%n%B", "-F", *patterns)
        messages = {}
        for entry in filter(None, (log or "").split("\0")):
            heading, _, message = entry.partition("\n")
            sha, *parents = heading.split()
            messages[sha] = message
            if len(parents) > 1:
                self._merges.add(sha)
        return messages

    def _undone_share(self, revert: Commit, sha: str) -> float:
        """Return how much of a commit is undone, or 0 if none of its files is by more than half.

        Each file weighs the same, so that a lock file does not decide. Tokens count where the lines
        were edited in between.
        """
        lines: Counter[str] = Counter()
        for file in self._patch(revert.sha):
            lines.update(file)
        tokens = _tokens(lines)
        shares = [
            max(_cancelled(file, lines), _cancelled(_tokens(file), tokens))
            for file in self._patch(sha)
        ]
        return sum(shares) / len(shares) if any(share > 0.5 for share in shares) else 0

    def _read_patch(self, sha: str) -> list[Counter[str]]:
        """For each file, count a line that a commit adds as 1, and one that it removes as -1."""
        marks = ("--output-indicator-new=>", "--output-indicator-old=<")
        patch = self._git.run("show", "--format=", "-U0", "-m", "--first-parent", *marks, sha, "--")
        files: list[Counter[str]] = []
        for line in (patch or "").split("\n"):
            if line.startswith("diff "):
                files.append(Counter())
            elif line.startswith(("<", ">")) and (text := line[1:].strip()):
                files[-1][text] += 1 if line[0] == ">" else -1
        return files

    def _words(self, *arguments: str, input: str = "") -> list[str]:
        return (self._git.run(*arguments, input=input.encode()) or "").split()


def _title(subject: str) -> str:
    return PULL_REQUEST.sub("", subject)


def _has_title(message: str, title: str) -> bool:
    """Return whether it is the subject or, in the merge of a pull request, the line below."""
    lines = [line for line in message.splitlines() if line]
    own = lines[: 2 if message.startswith("Merge ") else 1]
    return any(title in (line, _title(line)) or line == _title(title) for line in own)


def _tokens(lines: Counter[str]) -> Counter[str]:
    tokens: Counter[str] = Counter()
    for line, count in lines.items():
        for token in TOKEN.findall(line):
            tokens[token] += count
    return tokens


def _cancelled(done: Counter[str], undone: Counter[str]) -> float:
    opposed = (min(abs(n), abs(undone[key])) for key, n in done.items() if n * undone[key] < 0)
    return sum(opposed) / max(1, sum(map(abs, done.values())))
