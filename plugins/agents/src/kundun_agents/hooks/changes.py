"""Changes whose texts are not git's: a proposed edit, or a file since a conversation began."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from kundun.api import FileChange, KundunError, Project, decode, read_regular
from kundun_agents.hooks.tool_input import Edit


class TextChange(FileChange):
    """A file's change between two given texts. None stands for no file."""

    def __init__(self, project: Project, path: str, old: str | None, new: str | None) -> None:
        self._project = project
        self.old_path = self.path = path
        self.status = "added" if old is None else "removed" if new is None else "modified"
        self.old_text, self.text = old or "", new or ""

    @cached_property
    def _differences(self) -> list[tuple[range, range]]:
        old, new = (text.removesuffix("\n").split("\n") for text in (self.old_text, self.text))
        return differences(old, new)

    @cached_property
    def added_lines(self) -> list[tuple[int, str]]:
        return self._new_lines()

    def _new_lines(self) -> list[tuple[int, str]]:
        lines = self.text.split("\n")
        return [(n + 1, lines[n]) for _, added in self._differences for n in added if self.text]

    def touched_lines(self) -> Iterator[int]:
        """Yield the old lines that are replaced, and the line that each insertion belongs with.

        That is the line before it if the new code is indented as deep, and else the line after.
        """
        old, new = self.old_text.split("\n"), self.text.split("\n")
        for removed, added in self._differences:
            yield from (n + 1 for n in removed)
            if not removed and new[added.start].strip() and removed.start:
                continues = _indent(new[added.start]) >= max(1, _indent(old[removed.start - 1]))
                yield removed.start if continues else removed.start + 1


class ProposedChange(TextChange):
    """An edit as a tool was given it. Its texts hold their secrets: show only `added_lines`."""

    is_placed = True  # whether the place of each of its edits was found in the file

    def reversed(self) -> "ProposedChange":
        return ProposedChange(self._project, self.path, self.text, self.old_text)

    @cached_property
    def unmasked_added_lines(self) -> list[tuple[int, str]]:
        return self._new_lines()

    @cached_property
    def added_lines(self) -> list[tuple[int, str]]:
        """The lines as the index would hold them: masked, or empty if it would refuse the file."""
        project = self._project
        is_read = project.indexer.would_read(self.path, self.text)
        masked = project.languages.mask(self.path, self.text) if is_read else ""
        lines = dict(enumerate(masked.split("\n"), 1))
        return [(number, lines.get(number, "")) for number, _ in self.unmasked_added_lines]


def differences(old: Sequence[str], new: Sequence[str]) -> list[tuple[range, range]]:
    """Return each run of old lines with the new ones that replace it, counted from 0."""
    from rapidfuzz.distance import Indel

    # Lines that only one side has cannot match, so all get one number, which is far quicker.
    numbers = {line: number for number, line in enumerate(set(old) & set(new), 2)}
    before, after = [numbers.get(line, 0) for line in old], [numbers.get(line, 1) for line in new]
    return [
        (range(step.src_start, step.src_end), range(step.dest_start, step.dest_end))
        for step in Indel.opcodes(before, after)
        if step.tag != "equal"
    ]


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def text_on_disk(project: Project, path: str) -> str | None:
    """Return a file's text, unmasked, or None if there is none that Kundun would read."""
    with suppress(OSError, KundunError):
        content, _ = read_regular(project.path(path), project.config.core.max_file_bytes)
        return decode(content)
    return None


def masked_text(project: Project, path: str) -> str | None:
    text = text_on_disk(project, path)
    return text and project.languages.mask(path, text)


def proposed_change(project: Project, path: str, edits: Sequence[Edit]) -> ProposedChange:
    """Return what some edits would make of a file."""
    before = text_on_disk(project, path)
    new, is_placed = edited(before or "", edits)
    if len(new) > project.config.core.max_file_bytes:  # the index and `check` will leave it out
        new, is_placed = before or "", False
    change = ProposedChange(project, path, before, new)
    change.is_placed = is_placed
    return change


def edited(old: str, edits: Sequence[Edit]) -> tuple[str, bool]:
    """Return a text after some edits, and whether each one's place was found."""
    new, is_placed = old, True
    for edit in edits:
        wanted, replacement = (text.replace("\r\n", "\n") for text in (edit.old, edit.new))
        if edit.is_whole:
            new = replacement
        elif wanted and wanted in new:
            new = new.replace(wanted, replacement, -1 if edit.is_everywhere else 1)
        else:  # all that is known is which lines are new
            present = set(map(str.strip, f"{old}\n{wanted}".split("\n")))
            new += "".join(
                f"\n{line}" for line in replacement.split("\n") if line.strip() not in present
            )
            is_placed = False
    return new, is_placed
