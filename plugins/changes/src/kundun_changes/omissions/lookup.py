"""Which files hold a name or a line, and what history says. Each question is asked once."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, reduce
from operator import and_

from kundun.api import FileChange, Index, Project
from kundun_changes.omissions.edits import Edit
from kundun_changes.omissions.names import KEYWORDS, folder_of, key_of, names_in, stem_of
from kundun_changes.omissions.uses import Use, uses_in
from kundun_contracts.history import Activity, CoChange, History
from kundun_contracts.words import WordIndex
from kundun_graph.cache import graph_of
from kundun_graph.resolution.files import SKIPPED_ROLES

MOST_HOLDERS = 120
CACHED_PATHS = 50_000
MOST_FILES_READ = 15  # for one line

Ids = frozenset[int]
NONE: Ids = frozenset()


@lru_cache(maxsize=CACHED_PATHS)  # every edit makes a new `Layout` of the same paths
def _stem_key(path: str) -> str:
    return key_of(stem_of(path))


class Layout:
    """The files of one state of the index."""

    def __init__(self, index: Index) -> None:
        self.paths = index.paths()
        self.ids = {path: file_id for file_id, path in self.paths.items()}
        self.roles = index.roles()
        self.written = frozenset(n for n, role in self.roles.items() if role not in SKIPPED_ROLES)
        self.sources = frozenset(n for n, role in self.roles.items() if role == "source")
        by_stem: defaultdict[str, set[int]] = defaultdict(set)
        for file_id in self.written:
            by_stem[_stem_key(self.paths[file_id])].add(file_id)
        self.by_stem = {key: ids for key, ids in by_stem.items() if len(ids) <= MOST_HOLDERS}

    @cached_property
    def by_folder(self) -> dict[str, set[int]]:
        found: defaultdict[str, set[int]] = defaultdict(set)
        for file_id in self.written:
            found[folder_of(self.paths[file_id])].add(file_id)
        return found

    def ids_of(self, changes: Iterable[FileChange]) -> set[int]:
        paths = (path for change in changes for path in (change.old_path, change.path))
        return {self.ids[path] for path in paths if path in self.ids}


class Lookup:
    """It serves any part of the change `edits`. Without search or history, it finds less."""

    def __init__(self, project: Project, edits: Sequence[Edit]) -> None:
        self.index = project.index
        self.layout = self.index.derived(Layout, lambda: Layout(self.index))
        self._words = project.service(WordIndex)
        self._history = project.service(History)
        self._holders: dict[str, Ids | None] = {}
        self._definers: dict[str, Ids] = {}
        self._line_holders: dict[str, Ids] = {}
        self._texts: dict[int, str] = {}
        self.co_changes: defaultdict[str, list[CoChange]] = defaultdict(list)
        paths = [edit.change.old_path for edit in edits]
        pairs = self._history.co_changes(paths) if self._history else ()
        # The one commit of a new project or a shallow clone says nothing.
        self.has_history = any(pair.commits > 1 for pair in pairs)
        for pair in pairs if self.has_history else ():
            if pair.path in self.layout.ids:
                self.co_changes[pair.changed].append(pair)
        with graph_of(project) as graph:
            self.uses: dict[Edit, list[Use]] = {
                edit: list(uses_in(project, graph, edit)) for edit in edits
            }

    def holders(self, name: str) -> Ids | None:
        """Return the hand-written files that hold a name, or None if it is too common to tell."""
        if name not in self._holders:
            words = None if name.lower() in KEYWORDS else self._words
            ids = words.files_naming(name, MOST_HOLDERS) if words else None
            self._holders[name] = None if ids is None else self.layout.written.intersection(ids)
        return self._holders[name]

    def definers(self, name: str) -> Ids:
        if name not in self._definers:
            entries = self.index.symbol_entries(name) if self.holders(name) else ()
            self._definers[name] = self.layout.written & {entry.file_id for entry in entries}
        return self._definers[name]

    def line_holders(self, line: str) -> Ids:
        if line not in self._line_holders:
            ids = self._holders_of_all(line) or NONE
            worth_reading = ids if len(ids) <= MOST_FILES_READ else NONE
            self._line_holders[line] = frozenset(n for n in worth_reading if line in self.text(n))
        return self._line_holders[line]

    def phrase_holders(self, phrase: str, among: Ids) -> Ids:
        ids = self._holders_of_all(phrase)
        return frozenset(
            n for n in (among if ids is None else among & ids) if phrase in self.text(n)
        )

    def _holders_of_all(self, text: str) -> Ids | None:
        known = [ids for ids in map(self.holders, names_in([text]).values()) if ids is not None]
        return reduce(and_, known) if known else None

    def text(self, file_id: int) -> str:
        if file_id not in self._texts:
            file = self.index.file_by_id(file_id)
            self._texts[file_id] = self.index.text(file) if file else ""
        return self._texts[file_id]

    def activity(self, paths: Collection[str]) -> Mapping[str, Activity]:
        return self._history.activity(paths) if self._history and self.has_history else {}
