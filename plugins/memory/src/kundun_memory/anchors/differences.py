"""The diff between a stale anchor's code as it was and as it is."""

from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import Project, decode, mask_secrets
from kundun_memory import store
from kundun_memory.anchors.creation import current_location
from kundun_memory.anchors.matching import Code, fingerprint
from kundun_memory.anchors.tracking import AnchorState
from kundun_memory.model import Anchor

SHOWN_CHARACTERS = 6_000
SEARCHED_COMMITS = 20
MAX_COMPARED_LINES = 4_000


class Difference(NamedTuple):
    before: str | None = None
    after: str | None = None
    diff: str | None = None


def difference(project: Project, anchor: Anchor, state: AnchorState) -> Difference:
    code = Code(project)
    location = None if state.status == "missing" else current_location(code, anchor, state)
    after = code.source(location) if location else None
    before = store.kept_code(project.knowledge.db, anchor.text_hash) or _from_git(project, anchor)
    diff = _unified(before, after) if before and after is not None else None
    return Difference(*(text and _shortened(text) for text in (before, after, diff)))


def _shortened(text: str) -> str:
    return text if len(text) <= SHOWN_CHARACTERS else text[:SHOWN_CHARACTERS] + "…"


def _unified(before: str, after: str) -> str:
    from difflib import unified_diff

    old, new = before.split("\n"), after.split("\n")
    # difflib can be quadratic, so a long file is compared from near its first difference.
    pairs = enumerate(zip(old, new, strict=False))
    first = next((n for n, (a, b) in pairs if a != b), min(len(old), len(new)))
    start = max(0, first - 2) if len(old) > MAX_COMPARED_LINES else 0
    window = slice(start, start + MAX_COMPARED_LINES)
    lines = list(unified_diff(old[window], new[window], n=2, lineterm=""))[3:]
    return "\n".join("…" if line.startswith("@@") else line for line in lines)


def _from_git(project: Project, anchor: Anchor) -> str | None:
    """Return the anchored code from git's history. A teammate's anchor comes without it."""
    for text in _committed_versions(project, anchor.path):
        symbols = project.languages.extract(anchor.path, text).symbols
        named = [symbol for symbol in symbols if symbol.qualified_name == anchor.symbol]
        for symbol in named if anchor.symbol else [None]:
            tokens = project.languages.tokens(anchor.path, text, symbol)
            if fingerprint(tokens, anchor.names) == anchor.fingerprint:
                lines = text.removesuffix("\n").split("\n")
                code = "\n".join(
                    lines[symbol.first_line - 1 : symbol.end_line] if symbol else lines
                )
                with project.knowledge.writing() as db:
                    store.keep_code(db, {anchor.text_hash: code})
                return code
    return None


def _committed_versions(project: Project, path: str) -> Iterator[str]:
    log = project.git.run("log", f"-{SEARCHED_COMMITS}", "--format=%H", "--", path) or ""
    for commit in log.split():
        raw = project.git.run_bytes("cat-file", "blob", f"{commit}:./{path}")
        if raw and len(raw) <= project.config.core.max_file_size_kb * 1024:
            text = decode(raw)
            language = project.languages.detect(path, text)
            yield mask_secrets(text, language.form if language else "prose")
