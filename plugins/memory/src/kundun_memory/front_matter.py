"""Markdown with YAML front matter."""

import re
import sys
from collections.abc import Mapping
from typing import Any

import yaml  # type: ignore[import-untyped]

from kundun.api import InvalidArgument, without_colours

DOCUMENT = re.compile(
    r"\s*---[ \t]*(?P<front>\n.*?)^---[ \t]*$(?P<body>.*)", re.DOTALL | re.MULTILINE
)
COMMENT = re.compile(r"[ \t]+#")
FREE_TEXT = ("title", "content", "description", "rationale", "source", "forbid", "note")
NULLS = ("", "~", "null", "Null", "NULL")


class _Dumper(yaml.SafeDumper):  # type: ignore[misc]
    """A dumper that keeps each value on one line, so that no text can end the front matter."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        style = None if data.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: object) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


class _Loader(yaml.BaseLoader):  # type: ignore[misc]
    """A loader that leaves values as text (`no` is not false), and refuses aliases and repeats."""

    def __init__(self, text: str) -> None:
        # In `Fix #12` or `tags: #kiln`, YAML would see a comment. The scanner is shown another
        # character there, and takes each value from the text as it was typed.
        scanned = re.sub(r"(?m)^[ \t]*#|#(?=[^\s#])", _hide_hash, text)
        super().__init__(scanned.replace("\N{NO-BREAK SPACE}", " "))  # pasted from a web page
        self._text = text

    def prefix(self, length: int = 1) -> str:
        return self._text[self.pointer : self.pointer + length]

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not read", problem_mark=self.get_mark())
        return super().compose_node(parent, index)

    def construct_scalar(self, node: Any) -> Any:
        return None if node.style is None and node.value in NULLS else node.value

    def construct_mapping(self, node: Any, deep: bool = False) -> dict[Any, Any]:
        mapping = super().construct_mapping(node, deep)
        if len(mapping) < len(node.value):
            raise yaml.MarkedYAMLError(problem="a key is given twice", problem_mark=node.start_mark)
        for key, value in node.value:
            if str(key.value).lower() in FREE_TEXT and COMMENT.match(
                self._text, value.end_mark.index
            ):
                self._refuse_cut(value)
        return {str(key): value for key, value in mapping.items()}

    def _refuse_cut(self, node: Any) -> None:
        if isinstance(node, yaml.ScalarNode) and node.style is None:
            problem = "a `#` would cut the rest of the line off as a comment"
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=node.end_mark)


def _hide_hash(found: re.Match[str]) -> str:
    starts_line = found.string[found.start() - 1 : found.start()] in ("", "\n")
    return found[0] if starts_line else "x"


def join(front: Mapping[str, Any], body: str) -> str:
    present = {key: value for key, value in front.items() if value is not None}
    text = "".join(_entry(key, value) for key, value in present.items())
    return f"---\n{text}---\n\n{body}\n"


def _entry(key: str, value: object) -> str:
    is_flat = not isinstance(value, list | dict)
    text: str = yaml.dump(
        {key: value},
        Dumper=_Dumper,
        default_flow_style=False if is_flat else None,
        allow_unicode=True,
        sort_keys=False,
        width=sys.maxsize,
    )
    return text


def split(text: str) -> tuple[dict[str, Any], str]:
    """Return the front matter, whose scalars are all text, and the body. Raises InvalidArgument."""
    document = DOCUMENT.match(text := without_colours(text))
    if not document:
        raise InvalidArgument(
            "It has no front matter.", "Start with the fields between two `---` lines."
        )
    try:
        front = yaml.load(document["front"], _Loader)
    except (yaml.YAMLError, RecursionError) as error:
        raise _unreadable(error, text.count("\n", 0, document.start("front"))) from None
    if not isinstance(front, dict):
        raise InvalidArgument("Its front matter has no fields.", "Write them as `name: value`.")
    return front, document["body"].strip("\n")


def with_body(front: Mapping[str, Any], field: str, body: str) -> dict[str, Any]:
    """Return the fields with the body as one of them. Raises InvalidArgument if both have it."""
    if not body.strip():
        return dict(front)
    if field in map(str.lower, front):
        raise InvalidArgument(f"It has both a `{field}` field and a body.", "Keep one of them.")
    return {field: body, **front}


def _unreadable(error: Exception, lines_before: int) -> InvalidArgument:
    if isinstance(error, yaml.reader.ReaderError):
        cause = f"Its front matter holds the control character U+{error.character:04X}."
        return InvalidArgument(cause, "Remove it.")
    mark = getattr(error, "problem_mark", None)
    place = f" at line {lines_before + mark.line + 1}" if mark else ""
    problem = getattr(error, "problem", None) or "it is too deeply nested"
    return InvalidArgument(
        f"Its front matter breaks{place}: {problem}.",
        "Put quotes around a value that has `:` or `#` or starts with punctuation.",
    )
