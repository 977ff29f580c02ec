"""Edit JSON with comments in place: every character outside the edited entry stays."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

STRING = r'"(?:[^"\\\n]|\\.)*+"'
COMMENT = rf"(?s)({STRING})|//[^\n]*|/\*.*?(?:\*/|\Z)"
TRAILING_COMMA = rf"({STRING})|,(?=\s*+[}}\]])"
GAP = re.compile(r"[\s,:]*")
UNDECODED = "[\ud800-\udfff]"
Key = str | int


class Entry(NamedTuple):
    """A member of an object, or an item of a list, by its offsets in the text."""

    key: Key
    start: int
    value_start: int
    end: int


def _blank(pattern: str, text: str) -> str:
    """Return a text with spaces in place of each match that is not a string."""
    return re.sub(pattern, lambda match: match[1] or re.sub(r"[^\n]", " ", match[0]), text)


class JsonText:
    """An object in JSON with comments. Other text raises ValueError."""

    def __init__(self, text: str) -> None:
        self._set_text(text if _blank(COMMENT, text).strip() else f"{text}{{}}\n")
        if not isinstance(self.value, dict):
            raise ValueError("its top level is not an object")
        indent = re.search(r'^[ \t]+(?=")', self._code, re.MULTILINE)
        self._step = indent[0] if indent else "  "

    def _set_text(self, text: str) -> None:
        self.text = text
        # Blanking keeps every offset, so a place found in these holds for the text.
        self._code = _blank(COMMENT, text)
        self._strict = _blank(TRAILING_COMMA, self._code)
        self.value = json.loads(self._strict)

    def get(self, path: Sequence[Key]) -> Any:
        value = self.value
        for key in path:
            if isinstance(key, str) and not isinstance(value, dict):
                raise ValueError(f"what should hold `{key}` is not an object")
            if isinstance(key, str) and key not in value:
                return None
            value = value[key]
        return value

    def set(self, path: Sequence[Key], value: object) -> None:
        """Replace or add a value. The position after a list's last item appends to it."""
        if len(path) > 1 and self.get(path[:-1]) is None:
            self.set(path[:-1], [value] if isinstance(path[-1], int) else {path[-1]: value})
            return
        opening, entries, closing = self._container(path[:-1])
        if found := [entry for entry in entries if entry.key == path[-1]]:
            rendered = self._render(value, self._indent_at(found[-1].start))
            self._splice(found[-1].value_start, found[-1].end, rendered)
            return
        outer = self._indent_at(opening)
        own_lines = entries and "\n" in self.text[opening : entries[0].start]
        inner = self._indent_at(entries[0].start) if own_lines else outer + self._step
        label = f"{json.dumps(path[-1])}: " if isinstance(path[-1], str) else ""
        added = f"\n{inner}{label}{self._render(value, inner)}"
        # After any comment that follows the last entry, so that the comment stays with it.
        at = len(self.text[:closing].rstrip())
        last = entries[-1].end if entries else at
        has_comma = "," in self._code[last:closing]
        before = self.text[last:at] if has_comma or not entries else "," + self.text[last:at]
        after = "" if entries or "\n" in self.text[at:closing] else f"\n{outer}"
        self._splice(last, at, before + added + ("," if has_comma else "") + after)

    def remove(self, path: Sequence[Key]) -> None:
        _, entries, _ = self._container(path[:-1])
        position = max(n for n, entry in enumerate(entries) if entry.key == path[-1])
        entry = entries[position]
        start = len(self.text[: entry.start].rstrip())
        rest = self.text[entry.end :]
        head = self.text[:start]
        # One comma goes with it: the one that follows or, after the last entry, the one before.
        if following := re.match(r"\s*,", self._code[entry.end :]):
            rest = rest[: following.end() - 1] + rest[following.end() :]
        elif position > 0:
            comma = self._code.index(",", entries[position - 1].end)
            head = head[:comma] + head[comma + 1 :]
        ends_in_comment = self._code[start - 1] != self.text[start - 1]
        if ends_in_comment and not rest.lstrip(" \t").startswith("\n"):
            head += "\n"
        elif head[-1] in "{[" and rest.lstrip()[0] in "}]":
            rest = rest.lstrip()
        self._set_text(head + rest)

    def _container(self, path: Sequence[Key]) -> tuple[int, list[Entry], int]:
        """Return where the object or list at a path opens, its entries, and where it closes."""
        opening = self._skip(0)
        for key in path:
            found = [entry for entry in self._entries(opening) if entry.key == key]
            opening = found[-1].value_start
        entries = self._entries(opening)
        return opening, entries, self._skip(entries[-1].end if entries else opening + 1)

    def _entries(self, opening: int) -> list[Entry]:
        entries: list[Entry] = []
        decode, at = json.JSONDecoder().raw_decode, self._skip(opening + 1)
        while self._strict[at] not in "}]":
            key, value_start = len(entries), at
            if self._strict[opening] == "{":
                key, key_end = decode(self._strict, at)
                value_start = self._skip(key_end)
            entries.append(Entry(key, at, value_start, decode(self._strict, value_start)[1]))
            at = self._skip(entries[-1].end)
        return entries

    def _skip(self, at: int) -> int:
        gap = GAP.match(self._strict, at)
        return gap.end() if gap else at

    def _indent_at(self, offset: int) -> str:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _render(self, value: object, indent: str) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        if re.search(UNDECODED, self.text + text):  # plain letters would mix two encodings
            text = json.dumps(value, indent=self._step)
        return text.replace("\n", f"\n{indent}")

    def _splice(self, start: int, end: int, replacement: str) -> None:
        self._set_text(self.text[:start] + replacement + self.text[end:])
