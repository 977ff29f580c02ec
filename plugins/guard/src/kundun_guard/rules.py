"""Judge added lines by the memories that forbid something."""

import time
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import Any

from kundun.api import (
    FileChange,
    KundunError,
    Project,
    Violation,
    is_too_repetitive,
    path_matcher,
)
from kundun_contracts.memories import Memories, MemoryRule
from kundun_guard.approaches import failed_code, reintroductions
from kundun_guard.parameters import ALLOW_MARK

SECONDS_PER_RULE = 2.0
SOURCE_CHARACTERS = 200
REASON_CHARACTERS = 300


def guarding_memories(project: Project) -> list[MemoryRule]:
    """Return the live memories that have a rule or record a failure."""
    memories = project.service(Memories)
    return memories.rules() if memories else []


def judged(project: Project, changes: Sequence[FileChange]) -> list[FileChange]:
    """Return the changes without the files that the index leaves out, such as vendored code."""
    left_out = project.indexer.left_out(project.index, (change.path for change in changes))
    return [change for change in changes if change.path not in left_out]


def violations(project: Project, changes: Sequence[FileChange]) -> list[Violation]:
    found: list[Violation] = []
    for memory in guarding_memories(project) if changes else ():
        try:
            found.extend(_broken(project, memory, _covered(memory, changes)))
        except TimeoutError:
            _skipped(project, memory, f"It took more than {SECONDS_PER_RULE:g} seconds.")
        except KundunError as error:
            _skipped(project, memory, str(error))
    return sorted(found, key=lambda violation: (violation.relative_path, violation.line))


def _covered(memory: MemoryRule, changes: Sequence[FileChange]) -> Sequence[FileChange]:
    if not memory.forbid_paths:
        return changes
    applies = path_matcher(memory.forbid_paths)
    return [change for change in changes if applies(change.path)]


def _skipped(project: Project, memory: MemoryRule, reason: str) -> None:
    project.note(f"The rule of memory #{memory.id} was not fully checked. {reason}")


def _broken(
    project: Project, memory: MemoryRule, changes: Sequence[FileChange]
) -> Iterator[Violation]:
    if pattern := memory.forbid:
        places = _matches(pattern, changes)
    else:
        tokens = failed_code(memory)
        places = (
            (change, line)
            for change in changes
            if tokens and is_code(project, change)
            for line in reintroductions(project, tokens, change)
        )
    for change, line in places:
        position = bisect_left(change.added_lines, (line, ""))
        _, source = change.added_lines[position]
        _, unmasked = change.unmasked_added_lines[position]
        if ALLOW_MARK not in unmasked:
            yield Violation(
                memory_id=memory.id,
                title=memory.title,
                kind="rule" if pattern else "failed_approach",
                relative_path=change.path,
                line=line,
                source=source.strip()[:SOURCE_CHARACTERS],
                reason=memory.content[:REASON_CHARACTERS],
                provenance=memory.provenance,
            )


def is_code(project: Project, change: FileChange) -> bool:
    """Return whether a file is not prose, which may well quote a failed approach."""
    language = project.languages.detect(change.path, change.text)
    return language is None or language.form != "prose"


def _matches(pattern: str, changes: Sequence[FileChange]) -> Iterator[tuple[FileChange, int]]:
    compiled, left = _compiled(pattern), SECONDS_PER_RULE
    for change in changes:
        for number, line in change.unmasked_added_lines:  # a rule against keys must see them
            started = time.monotonic()
            match = compiled.search(line, timeout=left)
            if (left := left - (time.monotonic() - started)) <= 0:
                raise TimeoutError
            if match:
                yield change, number


def _compiled(pattern: str) -> Any:
    import regex  # type: ignore[import-untyped]  # unlike `re`, it can be stopped

    if is_too_repetitive(pattern):
        raise KundunError("Its counted repeats are too large.")
    try:
        return regex.compile(pattern)
    except regex.error as error:
        raise KundunError(str(error)) from None
