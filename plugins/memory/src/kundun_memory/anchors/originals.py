"""The code that an anchor was made on, as it was then."""

from collections.abc import Sequence

from kundun.api import Project, decode
from kundun_memory import store
from kundun_memory.anchors.matching import fingerprint
from kundun_memory.model import Anchor

SEARCHED_COMMITS = 20


def original_code(project: Project, anchor: Anchor, *, ask_git: bool = True) -> str | None:
    stored = store.kept_code(project.knowledge.db, anchor.text_hash)
    return stored or (_from_git(project, anchor) if ask_git and not anchor.is_scope else None)


def _from_git(project: Project, anchor: Anchor) -> str | None:
    """Return the anchored code from git's history. A teammate's anchor comes without it."""
    for content in contents_at(project, commits_changing(project, anchor.path), anchor.path):
        if (code := code_in(project, anchor, content)) is not None:
            with project.knowledge.writing() as db:
                store.keep_code(db, {anchor.text_hash: code})
            return code
    return None


def commits_changing(project: Project, path: str, revisions: str = "HEAD") -> list[str]:
    log = project.git.run("log", f"-{SEARCHED_COMMITS}", "--format=%H", revisions, "--", path)
    return (log or "").split()


def contents_at(project: Project, commits: Sequence[str], path: str) -> list[bytes | None]:
    """Return a file, or a folder's listing, as each commit has it. None is one that lacks it.

    One that is too large to be indexed comes empty.
    """
    names = [f"{commit}:./{path}" for commit in commits]
    found = project.git.read_objects(names, project.config.core.max_file_bytes, ("blob", "tree"))
    return [(found[name] or b"") if name in found else None for name in names]


def code_in(project: Project, anchor: Anchor, content: bytes | None) -> str | None:
    """Return the anchored code, masked, if this version of its file has it unchanged."""
    if not content:
        return None
    languages, path = project.languages, anchor.path
    text = languages.mask(path, decode(content))
    if anchor.symbol and anchor.names[-1] not in text:
        return None
    symbols = languages.extract(path, text).symbols
    named = [symbol for symbol in symbols if symbol.qualified_name == anchor.symbol]
    kinds = ((anchor.fingerprint, languages.tokens), (anchor.canonical, languages.canonical_tokens))
    for symbol in named if anchor.symbol else [None]:
        if any(
            stored and stored == fingerprint(tokens(path, text, symbol), anchor.names)
            for stored, tokens in kinds
        ):
            lines = text.removesuffix("\n").split("\n")
            return "\n".join(lines[symbol.first_line - 1 : symbol.end_line] if symbol else lines)
    return None
