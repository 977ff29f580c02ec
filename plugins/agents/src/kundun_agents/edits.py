"""The kinds of entry that Kundun puts in other programs' files, and takes out again.

Each works on text with LF line ends, and raises ValueError for a file that it cannot follow.
`added` holds the names of the containers that Kundun itself added: only those are removed.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import tomlkit

from kundun.api import JsonText
from kundun_agents.instructions import INSTRUCTIONS

SERVER = "kundun"
# In `added`, as `installed.json` stores them. The folder above a file's own is `//`, and so on.
WHOLE_FILE, ITS_FOLDER = "", "/"
START, END = "<!-- kundun:start -->", "<!-- kundun:end -->"
BLOCK = re.compile(rf"\n?{START}.*?{END}\n?", re.DOTALL)
OUR_HOOK = re.compile(
    r"""(?:^|[\\/\s'"])kundun(?:-agent)?(?:\.exe)?['"]? hook(?:; exit 0)?$""", re.IGNORECASE
)


def _note_missing(document: JsonText, added: set[str], *path: str) -> None:
    added.update(
        ".".join(path[:n]) for n in range(1, len(path) + 1) if document.get(path[:n]) is None
    )


def _drop_if_ours(document: JsonText, added: set[str], *path: str) -> None:
    if ".".join(path) in added and document.get(path) in ({}, []):
        document.remove(path)


def _ending_like(original: str, edited: str) -> str:
    body = edited.rstrip("\n")
    return body and body + original[len(original.rstrip("\n")) :]


class JsonServer(NamedTuple):
    """Where clients share the entry, each has a key of its own in it, and those are the `marks`.

    An entry with no mark is the first client's.
    """

    path: Path
    group: str
    entry: Mapping[str, Any]
    marks: tuple[str, ...] = ()

    def add(self, text: str, added: set[str]) -> str:
        document = JsonText(text)
        _note_missing(document, added, self.group)
        present = document.get([self.group, SERVER])
        if isinstance(present, dict):  # what the user added to our entry, such as `env`, stays
            for key, value in self.entry.items():
                if present.get(key) != value:
                    document.set([self.group, SERVER, key], value)
        else:
            document.set([self.group, SERVER], self.entry)
        return document.text

    def remove(self, text: str, added: set[str]) -> str:
        document = JsonText(text)
        if (present := document.get([self.group, SERVER])) is None:
            return text
        marks = [mark for mark in self.marks if isinstance(present, dict) and mark in present]
        if any(mark not in self.entry for mark in marks or self.marks[:1]):
            for mark in self.entry.keys() & marks:
                document.remove([self.group, SERVER, mark])
            return document.text
        document.remove([self.group, SERVER])
        _drop_if_ours(document, added, self.group)
        return document.text


class TomlServer(NamedTuple):
    path: Path
    group: str
    entry: Mapping[str, Any]

    def add(self, text: str, added: set[str]) -> str:
        document = tomlkit.parse(text.rstrip("\n") + "\n" if text else "")
        if self.group not in document:
            added.add(self.group)
            document[self.group] = tomlkit.table(is_super_table=True)
        servers = self._servers(document)
        if not isinstance(servers.get(SERVER), dict):
            servers[SERVER] = dict(self.entry)
        for key, value in self.entry.items():
            if servers[SERVER].get(key) != value:
                servers[SERVER][key] = value
        return _ending_like(text or "\n", tomlkit.dumps(document))

    def remove(self, text: str, added: set[str]) -> str:
        document = tomlkit.parse(text)
        if self.group not in document or SERVER not in (servers := self._servers(document)):
            return text
        # To tomlkit, comments that lead into the next table are the tail of ours.
        tail = re.search(r"(?:^[ \t]*(?:#.*)?\n)*\Z", servers[SERVER].as_string(), re.MULTILINE)
        marker = "kundun-was-here"
        if tail and "#" in tail[0]:
            servers[SERVER] = {marker: True}
            ours = rf"^\[[^\n]*{SERVER}[^\n]*\][^\n]*\n{marker} = true\n*"
            kept = tail[0].lstrip("\n")
            return re.sub(ours, lambda _: kept, tomlkit.dumps(document), flags=re.MULTILINE)
        del servers[SERVER]
        if not servers and self.group in added:
            del document[self.group]
        return _ending_like(text, tomlkit.dumps(document))

    def _servers(self, document: tomlkit.TOMLDocument) -> Any:
        if not isinstance(servers := document[self.group], dict):
            raise ValueError(f"`{self.group}` is not a table")
        return servers


class Hooks(NamedTuple):
    """A client's hooks: a list item for each event, and the top-level keys that are `required`."""

    path: Path
    entries: Mapping[str, Mapping[str, Any]]
    required: Mapping[str, Any] = {}

    def add(self, text: str, added: set[str]) -> str:
        document = JsonText(text)
        for key, value in self.required.items():
            if document.get([key]) is None:
                added.add(key)
                document.set([key], value)
        for event in self._installed(document):
            if event not in self.entries:  # an earlier release subscribed to it
                self._remove_event(document, added, event)
        for event, entry in self.entries.items():
            if entry not in self._listed(document, event):
                self._remove_ours(document, event)
                _note_missing(document, added, "hooks", event)
                document.set(["hooks", event, len(self._listed(document, event))], entry)
        return document.text

    def remove(self, text: str, added: set[str]) -> str:
        document = JsonText(text)
        before = document.text
        for event in dict.fromkeys([*self.entries, *self._installed(document)]):
            self._remove_event(document, added, event)
        _drop_if_ours(document, added, "hooks")
        for key in self.required:
            if key in added and document.value.keys() == {key}:
                document.remove([key])
        return text if document.text == before else document.text

    def _installed(self, document: JsonText) -> list[str]:
        """Return the events that have a hook of ours."""
        events = document.get(["hooks"])
        return [
            event
            for event, listed in (events.items() if isinstance(events, dict) else ())
            if isinstance(listed, list)
            if any(_is_ours(hook) for entry in listed for hook in _members(entry))
        ]

    def _remove_event(self, document: JsonText, added: set[str], event: str) -> None:
        self._remove_ours(document, event)
        if event not in self.entries:  # whichever machine added its list, nothing will fill it
            added.add(f"hooks.{event}")
        _drop_if_ours(document, added, "hooks", event)

    def _listed(self, document: JsonText, event: str) -> list[Any]:
        listed = document.get(["hooks", event]) or []
        if not isinstance(listed, list):
            raise ValueError(f"`hooks.{event}` is not a list")
        return listed

    def _remove_ours(self, document: JsonText, event: str) -> None:
        for number, entry in reversed(list(enumerate(self._listed(document, event)))):
            members = _members(entry)
            ours = [position for position, hook in enumerate(members) if _is_ours(hook)]
            if ours and len(ours) == len(members):
                document.remove(["hooks", event, number])
                continue
            for position in reversed(ours):
                document.remove(["hooks", event, number, "hooks", position])


def _members(entry: object) -> list[object]:
    """Return the hooks of a group, or the entry itself if it is one hook."""
    group = entry.get("hooks") if isinstance(entry, dict) else None
    return group if isinstance(group, list) else [entry]


def _is_ours(hook: object) -> bool:
    if not isinstance(hook, dict):
        return False
    arguments = hook.get("args")
    words = [hook.get("command"), *(arguments if isinstance(arguments, list) else ())]
    return OUR_HOOK.search(" ".join(map(str, words))) is not None


class Instructions(NamedTuple):
    path: Path

    def add(self, text: str, added: set[str]) -> str:
        block = f"{START}\n{INSTRUCTIONS}{END}"
        if self._has_block(text):
            return text[: text.index(START)] + block + text[text.index(END) + len(END) :]
        return f"{text}\n{block}\n" if text else f"{block}\n"

    def remove(self, text: str, added: set[str]) -> str:
        if not self._has_block(text):
            return text
        before, after = BLOCK.split(text)
        return before + ("\n" if after and before and not before.endswith("\n") else "") + after

    def _has_block(self, text: str) -> bool:
        markers = re.findall(f"{START}|{END}", text)
        if markers not in ([], [START, END]):
            raise ValueError(f"it needs exactly one {START} followed by one {END}, or neither")
        return bool(markers)


class Obsolete(NamedTuple):
    """An entry that an earlier install may have made, and that `install` too takes out."""

    edit: JsonServer | Instructions

    @property
    def path(self) -> Path:
        return self.edit.path

    def add(self, text: str, added: set[str]) -> str:
        return self.remove(text, added)

    def remove(self, text: str, added: set[str]) -> str:
        rest = self.edit.remove(text, added)
        if text and not rest.strip():
            added.add(WHOLE_FILE)  # it was Kundun's alone, even if another machine wrote it
        return rest


class Leftover(NamedTuple):
    """An entry that an earlier install may have made, and that only `uninstall` takes out."""

    edit: JsonServer | Instructions

    @property
    def path(self) -> Path:
        return self.edit.path

    def add(self, text: str, added: set[str]) -> str:
        return text

    def remove(self, text: str, added: set[str]) -> str:
        return self.edit.remove(text, added)


Edit = JsonServer | TomlServer | Hooks | Instructions | Obsolete | Leftover
