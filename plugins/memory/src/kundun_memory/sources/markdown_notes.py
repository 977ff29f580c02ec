"""Notes that are one Markdown file each: Claude Code's, Serena's and Cline's."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from kundun_contracts.sources import Note, SourceFile
from kundun_memory.front_matter import DOCUMENT

# Models write this front matter, and often not as valid YAML. A field may be under `metadata:`.
FIELD = re.compile(
    r"^(?P<indent>[ \t]*)(?P<name>name|title|description|type)[ \t]*:"
    r"(?P<value>.*(?:\n(?P=indent)[ \t]+.*)*)",
    re.MULTILINE | re.IGNORECASE,
)
ANY_FIELD = re.compile(r"\s*(?:#.*\s*)*[\w-]+[ \t]*:")
TITLE = re.compile(r"\s*# +(.+)")
INDEX_ENTRY = re.compile(r"(?im)^[ \t]*(?:[-*+|]|\d+\.)?[^\w\n]*\[.*\]\([^)\n:]*\.md\).*$")
CLAUDE_TYPES = {"feedback": "convention", "project": "decision"}


def read_note(file: SourceFile) -> Iterator[Note]:
    """Yield the file as a note, with the `type` of its front matter as a tag."""
    fields, body = _split(file.text)
    if not body.strip() and not fields.get("description"):
        return
    heading = TITLE.match(body)
    name = fields.get("title") or fields.get("name") or (heading[1] if heading else "")
    title = name or PurePosixPath(file.path).stem
    if " " not in title:
        title = re.sub("[-_]+", " ", title)
    summary = fields.get("description", "")
    # The summary takes the place of the front matter, so that lines keep their numbers.
    gap = "\n" * (file.text.count("\n") - body.count("\n"))
    tags = [fields["type"].lower()] if fields.get("type") else []
    yield Note(file.path, title, summary + gap + body, tags=tags)


def read_claude(file: SourceFile) -> Iterator[Note]:
    """Of the index, only what is no link to a note counts: older versions kept all there."""
    if PurePosixPath(file.path).name.lower() == "memory.md":
        file = file._replace(text=INDEX_ENTRY.sub("", file.text))
    for note in read_note(file):
        yield note._replace(type=CLAUDE_TYPES.get("".join(note.tags), "user_note"))


def read_serena(file: SourceFile) -> Iterator[Note]:
    if PurePosixPath(file.path).stem != "memory_maintenance":  # Serena's own instructions
        yield from read_note(file)


def _split(text: str) -> tuple[dict[str, str], str]:
    document = DOCUMENT.match(text)
    if not document or not ANY_FIELD.match(document["front"]):
        return {}, text
    fields: dict[str, str] = {}
    for field in FIELD.finditer(document["front"]):
        fields.setdefault(field["name"].lower(), _scalar(field["value"]))
    return fields, document["body"]


def _scalar(value: str) -> str:
    text = " ".join(re.sub(r"\A\s*[>|][-+]?[ \t]*\n", "", value).split())
    if quoted := re.fullmatch(r'"(.*)"', text):
        return re.sub(r'\\(["\\])', r"\1", quoted[1])
    quoted = re.fullmatch(r"'(.*)'", text)
    return quoted[1].replace("''", "'") if quoted else text
