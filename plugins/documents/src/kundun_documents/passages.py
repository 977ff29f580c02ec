"""The passages that name some code, and the rules that govern it."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from kundun.api import TYPE_KINDS, Index, Location, Project, Span
from kundun_contracts.documents import Passage
from kundun_documents.catalog import Document, documents_in
from kundun_documents.markdown import Block, Mention
from kundun_documents.names import definitions_named, exact_paths, meant
from kundun_documents.records import status_of

PASSAGE_CHARACTERS = 450
# Longer instructions for a folder are only outlined. Their opening, which is all that would fit,
# says nothing about any one file.
SHORT_INSTRUCTIONS = 900
OUTLINE_CHARACTERS = 200
ONLY_IMPORTS = re.compile(r"@\S+(?: @\S+)*")  # as in a CLAUDE.md that is just `@AGENTS.md`
SMALL_FOLDER_FILES = 30  # what is said of a larger folder is rarely about any one file in it


class Closeness(IntEnum):
    """How a passage relates to some code, the closest first."""

    ITSELF = 0
    AROUND = 1  # it names its class or its file
    GOVERNS = 2
    FOLDER = 3


class Match(NamedTuple):
    closeness: Closeness
    passage: Passage


def passages_about(
    project: Project, spans: Sequence[Span], skip: Callable[[str], bool]
) -> list[Match]:
    """Return the closest first, with a text that several documents share only once."""
    # A note that was imported arrives as memories.
    documents = [doc for doc in documents_in(project) if not (doc.note and doc.note.is_imported)]
    if not documents:
        return []
    subject = _Subject(project.index, spans)
    innermost_first = sorted(documents, key=lambda document: -len(document.folder))
    found = [
        match
        for document in innermost_first
        if document.path not in subject.paths and not skip(document.path)
        for match in _matches(document, subject)
    ]
    by_text: dict[str, Match] = {}
    for match in sorted(found, key=lambda match: match.closeness):
        by_text.setdefault(match.passage.text, match)
    return list(by_text.values())


class _Subject:
    """The code that is asked about."""

    def __init__(self, index: Index, spans: Sequence[Span]) -> None:
        self._index = index
        self._spans = spans
        self.paths = {span.path for span in spans}
        names = {name for span in spans for name in (span.symbol or "").split(".")}
        for span in spans:
            if file := index.file(span.path):
                lines = range(span.start_line, span.end_line + 1)
                names.update(s.name for s in index.symbols(file) if s.start_line in lines)
        self._names = names - {""}
        self._path_ends = {part for path in self.paths for part in path.split("/")[-2:]}

    def may_be_in(self, text: str) -> bool:
        """A test that saves parsing most documents."""
        words = set(re.findall(r"[\w$]+", text))
        return not words.isdisjoint(self._names) or any(end in text for end in self._path_ends)

    def closeness(self, document: Document, mention: Mention) -> Closeness | None:
        found = None
        if mention.names and mention.names[-1] in self._names:
            found = meant(document, definitions_named(self._index, mention))
        if found and found.symbol and (mention.is_distinctive or _is_notable(found)):
            return self._to_definition(found.file.path, found.symbol.qualified_name)
        if not mention.file and posixpath.basename(mention.path.rstrip("/")) in self._path_ends:
            return self._to_path(document, mention)
        return None

    def _to_definition(self, path: str, name: str) -> Closeness | None:
        own = [
            f"{span.symbol}." if span.symbol else "" for span in self._spans if span.path == path
        ]
        if any(f"{name}.".startswith(other) for other in own):
            return Closeness.ITSELF
        return Closeness.AROUND if any(other.startswith(f"{name}.") for other in own) else None

    def _to_path(self, document: Document, mention: Mention) -> Closeness | None:
        index, exact = self._index, exact_paths(document, mention)
        exact_file = next(filter(None, map(index.file, exact)), None)
        files = [exact_file] if exact_file else index.files_ending(mention.path)
        if "." in mention.path and (found := meant(document, (Location(f, None) for f in files))):
            symbols = [span.symbol for span in self._spans if span.path == found.file.path]
            return (Closeness.ITSELF if None in symbols else Closeness.AROUND) if symbols else None
        folders = {posixpath.dirname(path) for path in self.paths}.intersection(exact)
        is_small = any(len(index.files(below=folder)) <= SMALL_FOLDER_FILES for folder in folders)
        return Closeness.FOLDER if is_small and "/" in mention.text else None


def _is_notable(location: Location) -> bool:
    """Whether a plain word in backticks is likelier to mean this than an option or a value."""
    symbol = location.symbol
    return symbol is not None and symbol.kind in (*TYPE_KINDS, "function") and not symbol.parent


def _matches(document: Document, subject: _Subject) -> Iterator[Match]:
    governs = any(map(document.governs, subject.paths))
    if not governs and not subject.may_be_in(document.text):
        return
    general: list[Block] = []
    for position, block in enumerate(document.blocks):
        mentions = () if block.is_code else block.mentions
        named = [c for m in mentions if (c := subject.closeness(document, m)) is not None]
        if named:
            # A heading or a lead-in says little without what follows it.
            leads = block.text == block.heading or block.text.rstrip("*").endswith(":")
            blocks = document.blocks[position : position + 2] if leads else [block]
            yield Match(min(named), _passage(document, blocks))
        elif governs and not ONLY_IMPORTS.fullmatch(block.text):
            general.append(block)
    if general and document.governs_folder and _is_long(document):
        yield Match(Closeness.GOVERNS, _outline(document))
    else:
        for group in _in_groups(general):
            yield Match(Closeness.GOVERNS, _passage(document, group))


def _is_long(document: Document) -> bool:
    return sum(len(block.text) for block in document.blocks) > SHORT_INSTRUCTIONS


def _outline(document: Document) -> Passage:
    """Return a pointer to a document, with its headings or else its opening words."""
    headings = dict.fromkeys(block.heading for block in document.blocks if block.heading)
    topics = "; ".join(headings) or document.blocks[0].text
    label = f"[Instructions for all of {document.folder}, too long to give here]"
    return Passage(document.path, 1, f"{label} {_cut(topics, OUTLINE_CHARACTERS)}")


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _in_groups(blocks: Sequence[Block]) -> Iterator[list[Block]]:
    """Yield the blocks of a section together, as far as they fit a passage."""
    groups: list[list[Block]] = []
    for block in blocks:
        last = groups[-1] if groups and groups[-1][0].heading == block.heading else None
        if last and sum(len(other.text) + 1 for other in (*last, block)) <= PASSAGE_CHARACTERS:
            last.append(block)
        else:
            groups.append([block])
    yield from (group for group in groups if group[-1].text != group[-1].heading)


def _passage(document: Document, blocks: Sequence[Block]) -> Passage:
    text = _cut("\n".join(block.text for block in blocks), PASSAGE_CHARACTERS)
    if document.is_record:
        # The heading tells a decision from an option that lost.
        is_open = re.match("(?i)proposed|draft", status_of(document.text))
        labels = dict.fromkeys((document.title, is_open and is_open[0], blocks[0].heading))
        text = f"[{' / '.join(filter(None, labels))[: PASSAGE_CHARACTERS // 2]}] {text}"
    return Passage(document.path, blocks[0].line, text)
