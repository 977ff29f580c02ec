"""The commits that changed a definition or a file, through renames and past reformatting."""

import time
from collections.abc import Generator, Iterable, Iterator, Sequence
from heapq import nlargest
from itertools import islice
from typing import Literal, NamedTuple

from kundun.api import FileChange, Git, Location, Project, Symbol, changes_since
from kundun_contracts.similarity import CodeWords, best_matches
from kundun_history.cache import Answers
from kundun_history.reverts import is_revert
from kundun_history.versions import Blobs, Commit, Revision, Version, read_log

SECONDS = 5.0
MOST_COMMITS = 2_000
BATCH_COMMITS = 25
MOST_READ_FILES = 200  # of one commit, to find where some code came from
MOST_PARSED_FILES = 4
LONGEST_WORDS = 20  # of some code, by which those files are chosen
LATEST_SOURCES = 3
BLOB_CHARACTERS = 12
Kind = Literal["added", "changed", "moved", "removed"]


class Pair(NamedTuple):
    """A file before and after a change."""

    old: Version
    new: Version


class Place(NamedTuple):
    """A definition by its qualified name or, with no name, a file."""

    path: str
    name: str | None

    @property
    def target(self) -> str:
        return f"{self.path}::{self.name}" if self.name else self.path


class Step(NamedTuple):
    """What a commit did to the code. `was` is its place before, if that was another."""

    commit: Commit
    kind: Kind
    was: Place | None = None


class Tracer:
    """Walks back from HEAD. `stopped_at` is the date at which time or readable versions ran out."""

    def __init__(self, project: Project, git: Git) -> None:
        self._project = project
        self._git = git
        self._blobs = Blobs(project, git)
        self._answers = Answers(project)
        self._kinds: dict[Place, dict[str, Kind | None]] = {}  # by `_change_id`
        self._deadline: float | None = None
        self._sources: list[str] = []  # the code's latest texts, which save most parses
        self._is_late = False
        self.stopped_at: str | None = None

    @property
    def is_final(self) -> bool:
        """Whether another search would find the same: this one lacked neither time nor blobs."""
        return not (self._is_late or self._blobs.has_gaps)

    @property
    def places(self) -> list[Place]:
        """Where the code has been."""
        return list(self._kinds)

    def steps(self, place: Place | None, limit: int) -> list[Step]:
        """Return the newest first. What each commit did is kept, so a later search gets further."""
        steps = list(islice(self._steps(place), limit))
        for visited, kinds in self._kinds.items():
            self._answers.put("kinds", visited, answer=kinds)
        return steps

    def _steps(self, place: Place | None) -> Iterator[Step]:
        tips = ["HEAD"]
        while place and (earlier := (yield from self._steps_at(place, tips))):
            place, move = earlier
            tips = self._tips_without(move, tips)

    def _tips_without(self, move: Commit, tips: Sequence[str]) -> list[str]:
        """Return the last commits that lack a move: its parent, and branches merged after it."""
        revisions = "\n".join([*tips, f"^{move.sha}"]).encode()
        arguments = ("rev-list", "--ancestry-path", "--parents", "--stdin")
        listing = self._git.run(*arguments, input=revisions) or ""
        parents = self._git.run("rev-parse", f"{move.sha}^@") or ""
        later = {"HEAD", move.sha, *(line.partition(" ")[0] for line in listing.split("\n"))}
        found = dict.fromkeys([*parents.split(), *tips, *listing.split()])
        return [tip for tip in found if tip not in later]

    def committed_place(self, location: Location) -> Place | None:
        """Return where HEAD has the code, which the working tree may have moved."""
        project, place = self._project, Place(location.file.path, location.span.symbol)
        if self._is_at_head(place, project.index.text(location.file)):
            return place
        changes = changes_since(project) or []
        own = next((change for change in changes if change.path == place.path), None)
        if own is None:
            return place

        def pair(change: FileChange) -> Pair:
            old = Version(project, change.old_path, change.old_text)
            return Pair(old, Version(project, change.path, change.text))

        had_it = not place.name or any(
            s.qualified_name == place.name for s in own.old_facts.symbols
        )
        if own.status != "added" and had_it:
            return place._replace(path=own.old_path)
        return _origin(place, pair(own), map(pair, changes[:MOST_READ_FILES]))

    def _is_at_head(self, place: Place, text: str) -> bool:
        """Return whether HEAD has the code at its place. That spares a diff of the whole tree."""
        blob = self._project.git.run("rev-parse", "--verify", "-q", f"HEAD:./{place.path}")
        if not blob:
            return False
        version = self._blobs.version(place.path, blob)
        return not place.name or version.text == text or bool(version.named(place.name))

    def _steps_at(
        self, place: Place, tips: Sequence[str]
    ) -> Generator[Step, None, tuple[Place, Commit] | None]:
        """Yield the steps since the code came to a place. Return its earlier place and the move."""
        arguments = ("--no-renames", "--date-order", f"-{MOST_COMMITS}", "--stdin")
        log = read_log(self._git, *arguments, "--", place.path, input="\n".join(tips))
        commits = [commit for commit in log or () if commit.revisions]
        # The time starts here, or a slow log would leave none for a single commit.
        self._deadline = self._deadline or time.monotonic() + SECONDS
        self._sources = []
        kinds = self._kinds.setdefault(place, self._answers.get("kinds", place) or {})
        for position, commit in enumerate(commits):
            if position % BATCH_COMMITS == 0:
                batch = commits[position : position + BATCH_COMMITS]
                self._load(c.revisions[0] for c in batch if _change_id(c) not in kinds)
            revision, change = commit.revisions[0], _change_id(commit)
            self._is_late = time.monotonic() > self._deadline
            is_over = self._is_late or position == MOST_COMMITS - 1
            if is_over or not (change in kinds or self._blobs.can_read(revision)):
                self.stopped_at = commit.date
                break
            if change not in kinds:
                kinds[change] = self._kind(place, revision, self._pair(revision))
            kind = kinds[change]
            if kind == "added" and (was := self._origin_in(commit, place, self._pair(revision))):
                yield Step(commit, "moved", was)
                return was, commit
            if kind:
                yield Step(commit, kind)
            elif position == len(commits) - 1 and not revision.old_blob:
                # The file came without the code, so a branch may have added it under the old name.
                renamed = _rename_to(place.path, self._revisions_of(commit))
                return (place._replace(path=renamed.old_path), commit) if renamed else None
            if kind == "added" and not is_revert(commit):
                break
        return None

    def _load(self, revisions: Iterable[Revision]) -> None:
        self._blobs.load([blob for r in revisions for blob in (r.blob, r.old_blob)])

    def _pair(self, revision: Revision) -> Pair:
        old = self._blobs.version(revision.old_path, revision.old_blob)
        return Pair(old, self._blobs.version(revision.path, revision.blob))

    def _kind(self, place: Place, revision: Revision, pair: Pair) -> Kind | None:
        """Return what a commit did to the code, or None if nothing but comments and layout."""
        old, new = pair
        if not (revision.old_blob and revision.blob) and not place.name:
            return "added" if revision.blob else "removed"
        if not place.name:
            return "changed" if old.fingerprint(None) != new.fingerprint(None) else None
        latest = self._sources[-LATEST_SOURCES:]
        if any(source in _padded(old) and source in _padded(new) for source in latest):
            return None
        before, after = old.named(place.name), new.named(place.name)
        if len(before) == 1:
            self._sources.append(_with_neighbours(old, before[0]))
        if not (before and after):
            return "added" if after else "removed" if before else None
        if list(map(old.source, before)) == list(map(new.source, after)):
            return None
        is_same = list(map(old.fingerprint, before)) == list(map(new.fingerprint, after))
        return None if is_same else "changed"

    def _revisions_of(self, commit: Commit) -> list[Revision]:
        """Return a commit's changes to files that were there before."""
        # Finding renames fails in a partial clone that lacks one of the commit's files.
        logs = (read_log(self._git, way, "-1", commit.sha) for way in ("-M", "--no-renames"))
        whole: list[Commit] = next(filter(None, logs), [])
        return [r for found in whole for r in found.revisions if r.old_blob]

    def _origin_in(self, commit: Commit, place: Place, own: Pair) -> Place | None:
        revisions = self._revisions_of(commit)
        if renamed := _rename_to(place.path, revisions):
            own = self._pair(renamed)
            if not place.name or own.old.named(place.name):
                return place._replace(path=renamed.old_path)
        suffix = place.path.rpartition(".")[2]
        others = [r for r in revisions if r.old_path.endswith(suffix)][:MOST_READ_FILES]
        self._load(others)
        return _origin(place, own, map(self._pair, others))


def _change_id(commit: Commit) -> str:
    """Name a file's change by its blobs: a commit's own changes as a shallow clone is deepened."""
    revision = commit.revisions[0]
    return f"{revision.old_blob[:BLOB_CHARACTERS]}..{revision.blob[:BLOB_CHARACTERS]}"


def _rename_to(path: str, revisions: Iterable[Revision]) -> Revision | None:
    return next((r for r in revisions if r.old_path != r.path == path), None)


def _with_neighbours(version: Version, symbol: Symbol) -> str:
    """Return a definition with the lines around it, so that a line added at either end shows."""
    lines = _padded(version).split("\n")
    end = next(n for n in range(symbol.end_line + 1, len(lines)) if lines[n].strip())
    return "\n".join(lines[symbol.first_line - 1 : end + 1])


def _padded(version: Version) -> str:
    return f"\0\n{version.text}\n\0"


def _origin(place: Place, own: Pair, pairs: Iterable[Pair]) -> Place | None:
    """Return the most similar of what the same change removed, looking in its own file first."""
    new = own.new
    if not place.name:
        name = place.path.rpartition("/")[2]
        gone = ((old.path, CodeWords.of("", old.text)) for old, left in pairs if not left.text)
        paths = best_matches(CodeWords.of(name, new.text), gone)
        return Place(paths[0], None) if len(paths) == 1 else None
    if not (symbols := new.named(place.name)):
        return None
    wanted = CodeWords.of(symbols[0].name, new.source(symbols[0]))
    found = best_matches(wanted, _removed([own]))
    if not found:
        words = [wanted.name, *sorted(dict.fromkeys(wanted.words), key=len)[-LONGEST_WORDS:]]
        likeliest = nlargest(MOST_PARSED_FILES, pairs, key=lambda pair: _count_lost(words, pair))
        found = best_matches(wanted, _removed(likeliest))
    return found[0] if len(set(found)) == 1 else None


def _count_lost(words: Iterable[str], pair: Pair) -> int:
    """Return how many of some words a change has made rarer in a file."""
    return sum(pair.new.text.count(word) < pair.old.text.count(word) for word in words)


def _removed(pairs: Iterable[Pair]) -> Iterator[tuple[Place, CodeWords]]:
    for old, new in pairs:
        kept = {symbol.qualified_name for symbol in new.symbols}
        for symbol in old.symbols:
            if symbol.qualified_name not in kept:
                words = CodeWords.of(symbol.name, old.source(symbol))
                yield Place(old.path, symbol.qualified_name), words
