"""Which files are instructions or decision records, and what each governs."""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cached_property

from kundun.api import File, Index, path_matcher
from kundun_documents.markdown import Block, Markdown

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
NOT_OURS = re.compile(r"(?:^|/)(?:fixtures?|testdata|third_party|integration-tests)/")
GLOB_KEYS = ("paths", "globs", "applyto")
GLOB = re.compile(r"(?:\{[^{}]*\}|[^\s,'\"{}])+")
MOST_GLOBS = 200
STATUS = re.compile(r"^[^\w\n]*status\b[\W_]*(\w[^\n]*)", re.IGNORECASE | re.MULTILINE)
RETIRED = re.compile(
    r"super[sc]eded|deprecated|rejected|obsolete|withdrawn|replaced", re.IGNORECASE
)
SUPERSEDED_BY = re.compile(r"^[^\w\n]*super[sc]eded[ _-]by\W+\w", re.IGNORECASE | re.MULTILINE)
SUPERSEDES = re.compile(
    r"^[^\w\n]*super[sc]edes\W*(?:adr\W*)?0*(\d+)", re.IGNORECASE | re.MULTILINE
)
RECORD_NUMBER = re.compile(r"(?:adr\W*)?0*(\d+)\D", re.IGNORECASE)


class Document:
    """An indexed file of instructions, rules or a decision. It is parsed on first use."""

    def __init__(self, file: File, text: str, match: re.Match[str]) -> None:
        self.path = file.path
        self.text = text
        self.is_record = bool(match["record"])
        self.folder = "" if self.is_record else match["folder"]  # empty, or ending in `/`
        self._governs_folder = bool(self.folder and match["instructions"])

    @cached_property
    def _markdown(self) -> Markdown:
        return Markdown(self.text)

    @property
    def blocks(self) -> list[Block]:
        return self._markdown.blocks

    @property
    def title(self) -> str:
        return self._markdown.title or posixpath.basename(self.path)

    @cached_property
    def status(self) -> str:
        """A record's status as it is written, from its front matter, a line or a section."""
        return match[1] if self.is_record and (match := STATUS.search(self.text)) else ""

    @property
    def is_retired(self) -> bool:
        return self.is_record and bool(
            RETIRED.match(self.status) or SUPERSEDED_BY.search(self.text)
        )

    def governs(self, path: str) -> bool:
        """Whether all of it is about a file. Rules for the whole project govern none."""
        if self.is_record or not path.startswith(self.folder):
            return False
        return self._governs_folder or self._matches_globs(path.removeprefix(self.folder))

    @cached_property
    def _matches_globs(self) -> Callable[[str], bool]:
        """Cursor's globs are often unquoted, so the front matter is not read as YAML."""
        front = self._markdown.front_matter
        listed = (
            front.get(key, "").strip().removeprefix("[").removesuffix("]") for key in GLOB_KEYS
        )
        globs = [glob.removeprefix("./") for glob in GLOB.findall(" ".join(listed)) if glob != "-"]
        if front.get("alwaysapply", "").strip() == "true" or {"*", "**", "**/*"} & set(globs):
            globs = []
        return path_matcher(_without_braces(globs))


def _without_braces(globs: list[str]) -> Iterator[str]:
    """Yield `*.ts` and `*.tsx` for `*.{ts,tsx}`."""
    pending = list(globs)
    for _ in range(MOST_GLOBS):
        if not pending:
            return
        glob = pending.pop(0)
        if braces := re.search(r"\{([^{}]*)\}", glob):
            pending += (glob.replace(braces[0], part.strip(), 1) for part in braces[1].split(","))
        else:
            yield glob


def is_document(path: str) -> bool:
    return DOCUMENT.fullmatch(path) is not None


def documents_in(index: Index) -> list[Document]:
    """Return the documents that are in force, in path order."""
    return index.derived(__name__, lambda: _in_force(list(_read(index))))


def _read(index: Index) -> Iterator[Document]:
    for file_id, path in index.paths().items():
        match = path.lower().endswith(ENDINGS) and DOCUMENT.fullmatch(path)
        file = index.file_by_id(file_id) if match and not NOT_OURS.search(path) else None
        if match and file and file.role != "vendored":
            yield Document(file, index.text(file), match)


def _in_force(documents: list[Document]) -> list[Document]:
    """Leave out retired records, and those that an accepted one beside them supersedes."""
    superseded = {
        (posixpath.dirname(record.path), number)
        for record in documents
        if record.is_record and not re.match("(?i)proposed|draft|rejected", record.status)
        for number in SUPERSEDES.findall(record.text)
    }

    def is_superseded(record: Document) -> bool:
        folder, name = posixpath.split(record.path)
        number = RECORD_NUMBER.match(name)
        return number is not None and (folder, number[1]) in superseded

    return [doc for doc in documents if not doc.is_retired and not is_superseded(doc)]
