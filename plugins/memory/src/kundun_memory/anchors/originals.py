"""The code that an anchor was made on, as it was then."""

from collections.abc import Iterator

from kundun.api import Project, decode, mask_secrets
from kundun_memory import store
from kundun_memory.anchors.matching import fingerprint
from kundun_memory.model import Anchor

SEARCHED_COMMITS = 20


def original_code(project: Project, anchor: Anchor, *, ask_git: bool = True) -> str | None:
    stored = store.kept_code(project.knowledge.db, anchor.text_hash)
    return stored or (_from_git(project, anchor) if ask_git and not anchor.is_scope else None)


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
