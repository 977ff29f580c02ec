"""The edits in a tool's arguments, as each client spells them."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

PATH_KEYS = ("file_path", "filePath", "path", "notebook_path", "absolute_path", "target_file")
OLD_KEYS = ("old_string", "oldString", "old_str")
# With no old text, these are a part of the file at an unknown place.
NEW_KEYS = ("new_string", "newString", "new_str", "new_source", "newCode", "code", "code_edit")
WHOLE_KEYS = ("content", "contents", "file_text")
PATCHED_FILE = re.compile(r"^\*\*\* (Add|Update|Delete) File: (.+)\n?", re.MULTILINE)
HUNK_START = re.compile(r"^(?:@@|\*\*\*).*\n?", re.MULTILINE)
MAX_DEPTH = 4


class Edit(NamedTuple):
    """`new` takes the place of `old`, or with `is_whole` of the file. A read has neither."""

    path: str
    old: str = ""
    new: str = ""
    is_whole: bool = False
    is_everywhere: bool = False


def edits_in(value: object, path: str = "", depth: int = MAX_DEPTH) -> Iterator[Edit]:
    """Yield the edits in any nesting of arguments. An inner one may leave out its path."""
    if isinstance(value, str):
        yield from _in_patch(value)
    elif isinstance(value, list) and depth:
        for item in value:
            yield from edits_in(item, path, depth - 1)
    elif isinstance(value, dict) and depth:
        own = _text(value, PATH_KEYS)
        nested = [item for item in value.values() if not (own and isinstance(item, str))]
        inner = list(edits_in(nested, own or path, depth))
        yield from inner
        if not inner and (own or (path and _text(value, OLD_KEYS + NEW_KEYS))):
            yield _edit(own or path, value)
        files = value.get("files")
        if isinstance(files, list) and not inner:
            yield from (Edit(str(file)) for file in files)


def _text(arguments: Mapping[str, Any], keys: tuple[str, ...]) -> str | None:
    return next((arguments[key] for key in keys if isinstance(arguments.get(key), str)), None)


def _edit(path: str, arguments: Mapping[str, Any]) -> Edit:
    if (whole := _text(arguments, WHOLE_KEYS)) is not None:
        return Edit(path, new=whole, is_whole=True)
    old, new = (_text(arguments, keys) or "" for keys in (OLD_KEYS, NEW_KEYS))
    is_everywhere = bool(arguments.get("replace_all") or arguments.get("allow_multiple"))
    return Edit(path, old, new, is_everywhere=is_everywhere)


def _in_patch(patch: str) -> Iterator[Edit]:
    """Yield an edit for each hunk of an `apply_patch` call."""
    parts = PATCHED_FILE.split(patch.replace("\r\n", "\n"))
    for action, path, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        hunks = [hunk.removesuffix("\n").split("\n") for hunk in HUNK_START.split(body) if hunk]
        for lines in hunks or [[]]:
            old, new = ("\n".join(line[1:] for line in lines if line[:1] != sign) for sign in "+-")
            yield Edit(path.strip(), old, new, is_whole=action != "Update")
