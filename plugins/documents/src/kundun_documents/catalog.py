"""Which files are instructions, decision records or other tools' notes, and what each governs."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache

from kundun.api import Index, Project, path_matcher
from kundun_contracts.sources import NoteText, OtherTools
from kundun_documents.globs import globs_of
from kundun_documents.markdown import Block, Markdown
from kundun_documents.records import retired_records

# Each pattern's `folder` is where the document's authority starts.
INSTRUCTIONS = (
    r"(?:\.claude/|\.github/)?(?:agents|agents\.override|claude|gemini|copilot-instructions)\.md"
)
RULES = (
    r"\.(?:claude|cursor|windsurf)/rules/.+\.mdc?|\.github/instructions/.+\.md"
    r"|\.clinerules/.+\.md|\.(?:cursor|windsurf|cline)rules"
)
RECORDS = (
    r"(?:adrs?|decisions|(?:architecture[-_])?decision[-_](?:records|log)|architecture[-_]decisions)"
    r"/(?:.+/)?(?!readme|index|.*template)[^/]+\.(?:mdx?|markdown|rst|adoc)"
)
DOCUMENT = re.compile(
    rf"(?P<folder>(?:[^/]+/)*?)(?:(?P<instructions>{INSTRUCTIONS})|{RULES}|(?P<record>{RECORDS}))",
    re.IGNORECASE,
)
ENDINGS = (".md", ".mdc", ".mdx", ".markdown", ".rst", ".adoc", "rules")
KEPT_NOTES = 2_000
NOT_OURS = re.compile(r"(?:^|/)(?:fixtures?|testdata|third_party|integration-tests)/")


class Document:
    """A file of instructions, rules, a decision or another tool's note, parsed on first use."""

    def __init__(self, path: str, text: str, kind: re.Match[str] | NoteText) -> None:
        self.path = path
        self.text = text
        self.note = kind if isinstance(kind, NoteText) else None
        parts = {} if isinstance(kind, NoteText) else kind.groupdict()
        self.is_record = bool(parts.get("record"))
        self.folder = "" if self.is_record else parts.get("folder", "")  # empty, or ending in `/`
        self.governs_folder = bool(self.folder and parts.get("instructions"))

    @cached_property
    def _markdown(self) -> Markdown:
        return Markdown(self.text)

    @property
    def blocks(self) -> list[Block]:
        return self._markdown.blocks

    @property
    def title(self) -> str:
        return self._markdown.title or posixpath.basename(self.path)

    def governs(self, path: str) -> bool:
        """Whether all of it is about a file. Rules for the whole project govern none."""
        if self.is_record or self.note or not path.startswith(self.folder):
            return False
        return self.governs_folder or self._matches_globs(path.removeprefix(self.folder))

    @cached_property
    def _matches_globs(self) -> Callable[[str], bool]:
        return path_matcher(globs_of(self._markdown.front_matter))


def is_document(path: str) -> bool:
    return DOCUMENT.fullmatch(path) is not None


def documents_in(project: Project) -> list[Document]:
    """Return the documents that are in force, in path order, and then other tools' notes."""
    index, tools = project.index, project.service(OtherTools)
    own = index.derived(__name__, lambda: _in_force(list(_read(index))))
    paths = {document.path for document in own}
    notes = [note for note in (tools.in_place() if tools else ()) if note.path not in paths]
    return [*own, *map(_parsed_once, notes)]


def document_of(note: NoteText) -> Document:
    return Document(note.path, note.text, note)


_parsed_once = lru_cache(KEPT_NOTES)(document_of)


def _read(index: Index) -> Iterator[Document]:
    for file_id, path in index.paths().items():
        match = path.lower().endswith(ENDINGS) and DOCUMENT.fullmatch(path)
        file = index.file_by_id(file_id) if match and not NOT_OURS.search(path) else None
        if match and file and file.role != "vendored":
            yield Document(file.path, index.text(file), match)


def _in_force(documents: list[Document]) -> list[Document]:
    retired = retired_records({doc.path: doc.text for doc in documents if doc.is_record})
    return [document for document in documents if document.path not in retired]
