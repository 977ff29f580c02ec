"""Names in documents that the project once had, and has no longer.

Most words that a document writes as code were never the project's: commands, libraries, examples.
So a name counts only where a change shows it being removed.
"""

import os
import re
import time
from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from math import inf
from operator import itemgetter
from typing import NamedTuple

from kundun.api import Drift, FileChange, Project, changes_since
from kundun_contracts.documents import GoneNames
from kundun_contracts.sources import NoteText
from kundun_contracts.words import WordIndex
from kundun_documents.catalog import Document, document_of, documents_in, is_document
from kundun_documents.markdown import Mention
from kundun_documents.names import definitions_named, exact_paths
from kundun_documents.removals import Removal, Removals

HISTORY_SECONDS = 20.0  # for a client, which may give up on a longer call
PROGRESS_STEP = 100
MOST_HOLDERS = 40
# Such a passage names what is gone on purpose.
ABOUT_THE_PAST = re.compile(
    r"\b(?:(?:was|were|been|is|are) (?:removed|deleted|renamed|replaced|dropped)|no longer|formerly"
    r"|previously|deprecated|legacy|the old|(?:will|to) (?:remove|delete|rename|replace))\b",
    re.IGNORECASE,
)
# An example may use names of its own.
DEFINITION = re.compile(r"\b(?:class|const|def|fn|func|function|let|var) +([\w$]+)")
BACKGROUND = re.compile(
    r"context|background|problem|existing|current|option|alternative|pros and cons", re.IGNORECASE
)


class Claim(NamedTuple):
    """A document's use of a name."""

    document: Document
    mention: Mention

    def drift(self, removal: Removal) -> Drift:
        return Drift(self.document.path, self.mention.line, self.mention.text, removal.now)


def drift_caused_by(project: Project, changes: Sequence[FileChange]) -> list[Drift]:
    if not changes:
        return []
    present, removals = _Present(project), Removals(project, changes)
    return _distinct(
        claim.drift(removal)
        for claim in _claims(documents_in(project))
        if (removal := present.removal(claim, removals, is_new=True))
    )


def all_drift(project: Project) -> list[Drift]:
    changes = changes_since(project)
    if changes is None:
        raise project.git.failure()
    seconds = inf if project.caller.is_local else HISTORY_SECONDS
    found, is_complete = _search(project, documents_in(project), changes, seconds)
    if not is_complete:
        project.note("Not all of git's history was searched. `kundun drift` has no time limit.")
    return _distinct(claim.drift(removal) for claim, removal in found)


def gone_names(project: Project, notes: Sequence[NoteText], seconds: float) -> GoneNames:
    changes = changes_since(project)
    if changes is None:
        return GoneNames({}, is_complete=False)
    found, is_complete = _search(project, map(document_of, notes), changes, seconds)
    by_note: dict[NoteText, list[str]] = {}
    for (document, mention), _ in found:
        if document.note and mention.text not in by_note.setdefault(document.note, []):
            by_note[document.note].append(mention.text)
    return GoneNames(by_note, is_complete)


def _search(
    project: Project, documents: Iterable[Document], changes: Sequence[FileChange], seconds: float
) -> tuple[list[tuple[Claim, Removal]], bool]:
    """Return the claims that no longer hold, and whether there was time for all of history."""
    if project.git.run("rev-parse", "--is-shallow-repository") == "true":
        project.note("This is a shallow clone, so names that were removed long ago are missed.")
    present, past, uncommitted = _Present(project), _Past(project), Removals(project, changes)
    claims = [claim for claim in _claims(documents) if not present.defines(claim.mention)]
    found, is_complete = [], True
    deadline = time.monotonic() + seconds
    for done, claim in enumerate(claims):
        if done % PROGRESS_STEP == 0:
            project.progress(done, len(claims), "Checking names")
        removal = present.removal(claim, uncommitted, is_new=True)
        if not removal and time.monotonic() < deadline:
            removal = past.removal(claim, present)
        elif not removal:
            is_complete = False
        if removal:
            found.append((claim, removal))
    return found, is_complete


def _claims(documents: Iterable[Document]) -> Iterator[Claim]:
    for document in documents:
        examples = (block.text for block in document.blocks if block.is_code)
        own = {name for example in examples for name in DEFINITION.findall(example)}
        for block in document.blocks:
            is_background = document.is_record and any(map(BACKGROUND.search, block.headings[1:]))
            if not is_background and (block.is_code or not ABOUT_THE_PAST.search(block.text)):
                yield from (
                    Claim(document, mention)
                    for mention in block.mentions
                    if not (block.is_code and mention.text in own)
                )


def _distinct(found: Iterable[Drift]) -> list[Drift]:
    """Return a name once for each line, though a link has it in both text and address."""
    by_place = {(d.relative_path, d.line, d.name.rpartition("/")[2] or d.name): d for d in found}
    return list(by_place.values())


class _Present:
    """What the project has now."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_in_code = cache(self._search_code)
        self._defined: dict[str, bool] = {}

    def defines(self, mention: Mention) -> bool:
        """Whether a definition has the name, so that neither a change nor history is needed."""
        if mention.text not in self._defined:
            self._defined[mention.text] = bool(definitions_named(self._project.index, mention))
        return self._defined[mention.text]

    def removal(self, claim: Claim, removals: Removals, *, is_new: bool) -> Removal | None:
        """Return how a change removed what a claim names. Only a new one is searched for names."""
        if (removal := removals.of_path(*claim)) and self.lacks_path(claim):
            return removal
        removal = removals.of_definition(claim.mention) if is_new else None
        if removal and (removal.now or claim.mention.is_distinctive or self.lacks_word(claim)):
            return removal if self.lacks_definition(claim) else None
        return None

    def lacks_path(self, claim: Claim) -> bool:
        path = claim.mention.path.rstrip("/")
        if any(os.path.lexists(self._project.root / exact) for exact in exact_paths(*claim)):
            return False
        return "/" in path or path not in self._path_parts

    def is_used_at_run_time(self, claim: Claim) -> bool:
        """Whether it is a data file that the code still names, as one that it reads or writes."""
        name = claim.mention.path
        language = self._project.languages.detect(name, "")
        is_data = "." in name and (language is None or language.form != "code")
        return is_data and self._is_in_code(name, None)

    def has_ending(self, claim: Claim) -> bool:
        """Whether some path ends so. Documents often leave out the first folders."""
        return f"/{claim.mention.path.strip('./')}/" in self._all_paths

    @cached_property
    def _all_paths(self) -> str:
        """The indexed files and the tracked ones, each between slashes."""
        project = self._project
        tracked, deleted = (
            set((project.git.run("ls-files", "-z", kind) or "").split("\0"))
            for kind in ("--cached", "--deleted")
        )
        paths = {*project.index.paths().values(), *(tracked - deleted)}
        return "\n".join(f"/{path}/" for path in paths)

    @cached_property
    def _path_parts(self) -> set[str]:
        return set(self._all_paths.split("/"))

    def has_extension(self, claim: Claim) -> bool:
        """Whether it ends as some file of the project does, and so is no `Class.member`."""
        _, dot, ending = claim.mention.text.rpartition(".")
        return bool(dot) and f".{ending}/" in self._all_paths

    def lacks_definition(self, claim: Claim) -> bool:
        index, mention = self._project.index, claim.mention
        if not mention.names or self.defines(mention):
            return False
        # A member may now be inherited.
        owners = index.definitions(mention.names[-2]) if mention.names[1:] else []
        inherits = any(owner.symbol and owner.symbol.bases for owner in owners)
        return not (inherits and index.definitions(mention.names[-1]))

    def lacks_word(self, claim: Claim) -> bool:
        """Whether no code has the name. Else it may now be a library's, a key or an attribute."""
        index, names = self._project.index, claim.mention.names
        if claim.mention.file:
            return True
        owners = index.definitions(names[-2]) if names[1:] else []
        return not self._is_in_code(names[-1], frozenset(o.file.id for o in owners) or None)

    def _search_code(self, name: str, among: frozenset[int] | None) -> bool:
        index, words = self._project.index, self._project.service(WordIndex)
        ids = among or (words.files_holding(max(re.split(r"\W", name), key=len)) if words else None)
        files = map(index.file_by_id, index.paths() if ids is None else ids)
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        texts = (
            index.text(file)
            for file in files
            if file and file.role in ("source", "test", "config") and not is_document(file.path)
        )
        return any(name in text and word.search(text) for text in texts)


class _Past:
    """What the project had when a line was written, and the paths that it has deleted."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._blame: dict[str, dict[int, str]] = {}
        self._holders: dict[tuple[str, str], set[str]] = {}
        self._removals: dict[str, Removals] = {}

    def removal(self, claim: Claim, present: _Present) -> Removal | None:
        mention = claim.mention
        if any(sign in mention.path for sign in "/.") and present.lacks_path(claim):
            if present.is_used_at_run_time(claim):
                return None
            for commit in filter(None, self._commits_with_path(claim, present)):
                if removal := present.removal(claim, self._since(commit), is_new=False):
                    return removal
        is_name = not present.has_extension(claim) and present.lacks_definition(claim)
        if is_name and present.lacks_word(claim):
            for written in self._written_in(claim):
                if holders := self._code_holding(written, mention.names[-1]):
                    return self._since(written).of_definition(mention, holders)
        return None

    def _commits_with_path(self, claim: Claim, present: _Present) -> Iterator[str | None]:
        """Yield commits that may have had the path. For a bare name, only the line's own counts."""
        exact, path = exact_paths(*claim), claim.mention.path.strip("./")
        if "/" in claim.mention.path:
            yield next(filter(None, map(self._deletions.get, exact)), None)
        was_deleted = any(f"/{old}".endswith(f"/{path}") for old in self._deletions)
        if was_deleted and not present.has_ending(claim):
            yield from self._written_in(claim)

    @cached_property
    def _deletions(self) -> dict[str, str]:
        """The commit before each path was last deleted, or a file in it, if it is a folder."""
        options = ("--diff-filter=D", "--no-renames", "--name-only", "--relative", "--no-merges")
        log = self._project.git.run("log", "-z", *options, "--format=%x00%x00%P", "HEAD", "--")
        deletions: dict[str, str] = {}
        for entry in (log or "").split("\0\0"):
            parent, *paths = entry.strip("\0").split("\0")
            for path in (path.removeprefix("\n") for path in paths):
                while path and path not in deletions:
                    deletions[path], path = parent, path.rpartition("/")[0]
        return deletions

    def _written_in(self, claim: Claim) -> list[str]:
        """Return the commit of a line or, for a note that git lacks, those around its time."""
        path, note = claim.document.path, claim.document.note
        if note and path not in self._tracked:
            return self._commits_around(note.written_at)
        commit = self._blamed(path).get((note and note.line) or claim.mention.line)
        return [commit] if commit else []

    @cached_property
    def _tracked(self) -> set[str]:
        return set((self._project.git.run("ls-files", "-z") or "").split("\0"))

    def _commits_around(self, time: float) -> list[str]:
        """A note may be about code that is committed only afterwards."""
        after = bisect(self._commit_times, time, key=itemgetter(0))
        return [commit for _, commit in self._commit_times[max(0, after - 2) : after + 1]][::-1]

    @cached_property
    def _commit_times(self) -> list[tuple[int, str]]:
        """The commits of this branch, the oldest first."""
        log = self._project.git.run("rev-list", "--first-parent", "--timestamp", "HEAD", "--")
        entries = (line.split() for line in reversed((log or "").splitlines()))
        return sorted(((int(time), commit) for time, commit in entries), key=itemgetter(0))

    def _blamed(self, path: str) -> dict[int, str]:
        if path not in self._blame:
            options = ("-w", "-s", "-l", "--root", "--no-ignore-revs-file")  # it may be absent
            blame = self._project.git.run("blame", *options, "--", path) or ""
            commits = (line.partition(" ")[0] for line in blame.split("\n"))
            self._blame[path] = {n: sha for n, sha in enumerate(commits, 1) if sha.strip("0")}
        return self._blame[path]

    def _code_holding(self, commit: str, name: str) -> set[str]:
        """Return the files of a commit that may define a name. A common name has none."""
        if (commit, name) not in self._holders:
            git, languages = self._project.git, self._project.languages
            found = git.run("grep", "-l", "-z", "-w", "-F", "-I", "-e", name, commit) or ""
            paths = (entry.partition(":")[2] for entry in found.split("\0") if entry)
            code = {path for path in paths if languages.parser(languages.detect(path, ""))}
            self._holders[commit, name] = code if len(code) <= MOST_HOLDERS else set()
        return self._holders[commit, name]

    def _since(self, commit: str) -> Removals:
        if commit not in self._removals:
            changes = changes_since(self._project, commit) or []
            self._removals[commit] = Removals(self._project, changes)
        return self._removals[commit]
