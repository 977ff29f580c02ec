"""The lines that still hold a removed name, though no reference there is known to mean it."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import File, Mention
from kundun_changes.removals import Removal
from kundun_graph.mentions import FIELD_KINDS, lines_holding
from kundun_graph.resolution.files import SKIPPED_ROLES
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.units import Definition

MAX_NAMES = 200
LINE_CHARACTERS = 160
PLAIN_WORD = re.compile(r"_*[A-Z]?[a-z]*[?!]?")
CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?|upgrad\w*|migrations?)\b"
)


def mentions_of(graph: Graph, removed: Sequence[Removal]) -> Iterator[Mention]:
    """Yield the lines that hold a name which no definition has any more."""
    gone = {
        definition.symbol.name: definition
        for removal in removed
        if removal.definitions and removal.change.old_role not in SKIPPED_ROLES
        for definition in filter(_is_recognisable, removal.definitions)
    }
    for name, definition in list(gone.items())[:MAX_NAMES]:
        is_defined = any(entry.name == name for entry in graph.index.symbol_entries(name))
        if is_defined or not re.fullmatch(r"[\w$]+[?!]?", name):
            continue
        for file, line in lines_holding(graph, name):
            if file.role in SKIPPED_ROLES or CHANGELOG.search(file.path):
                continue
            text = graph.index.lines(file)[line - 1].strip()
            if _is_written_in(text, definition, file):
                yield Mention(file.path, line, definition.target, text[:LINE_CHARACTERS])


def _is_recognisable(gone: Definition) -> bool:
    """A variable or a field that is named by an everyday word would be found everywhere."""
    is_plain = PLAIN_WORD.fullmatch(gone.symbol.name)
    return not gone.is_local and (gone.is_callable or gone.is_type or not is_plain)


def _is_written_in(line: str, gone: Definition, file: File) -> bool:
    """Return whether a line that holds a removed name may mean the removed thing by it."""
    name, rules = re.escape(gone.symbol.name), gone.unit.rules
    if file.language == gone.unit.file.language or file.language in rules.loose_arity:
        # `$name` is another name, and where a member needs its object, a bare name is a local's.
        needs_object = gone.symbol.kind in FIELD_KINDS and not rules.implicit_self
        as_member = rf"""(?:[.>'"`{{]|::\$?){name}\b|\b{name}\??:|\b{name}=|[{{,] {name}(?:,| }})"""
        if not re.search(as_member if needs_object else rf"(?<![\w$]){name}|::\${name}", line):
            return False
    # A name that is an everyday word counts only where it is written as code.
    as_code = rf"(?:::|->|[@`#]){name}\b|\b{name}\("
    return not PLAIN_WORD.fullmatch(gone.symbol.name) or bool(re.search(as_code, line))
