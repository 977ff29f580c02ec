"""Why a path is left out of the index, with the file and the line of the rule that says so."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kundun.config.settings import CoreSettings
from kundun.index.selecting.ignore import RuleSet
from kundun.index.selecting.selection import Selection
from kundun.index.selecting.walk import Step, Walker
from kundun.system.files import read_regular
from kundun.system.paths import CONFIG_FILE
from kundun.values import limits
from kundun.values.text import decode


class Exclusion(NamedTuple):
    """`path` is what the reason applies to: the path that was asked about, or a folder above it."""

    path: str
    reason: str
    rule: str | None = None
    file: str | None = None
    line: int | None = None


def exclusion_of(walker: Walker, root: Path, settings: CoreSettings, path: str) -> Exclusion | None:
    """Return what keeps a walk from offering a path to be read, if anything does."""
    steps = walker.steps_to(path)
    if not steps or (last := steps[-1]).reason is None:
        return None
    if last.reason == "exclude":
        return _excluded(root, settings, last)
    if last.reason == "include":
        return Exclusion(last.path, "not_included", None, *_in_config(root, "include", "include"))
    if last.reason == "too_large":
        key = "maxFileSizeKb"
        rule = f"{key}: {settings.max_file_size_kb}"
        return Exclusion(last.path, last.reason, rule, *_in_config(root, key, key))
    if last.reason == "ignored":
        return _ignored(root, steps)
    return Exclusion(last.path, last.reason)


def _excluded(root: Path, settings: CoreSettings, step: Step) -> Exclusion:
    if Selection((), ()).excludes(*step.entry):
        return Exclusion(step.path, "reserved")
    rule = next(
        (rule for rule in settings.exclude if Selection((), [rule]).excludes(*step.entry)), None
    )
    return Exclusion(step.path, "excluded", rule, *_in_config(root, "exclude", rule or "exclude"))


def _ignored(root: Path, steps: Sequence[Step]) -> Exclusion:
    """Return the rule that ignores the last step: one of our own, or else one of git's."""
    last = steps[-1]
    # An ignored folder is entered for its tracked files, so git's rule may lie some steps back.
    outermost = [step for step in steps if not step.scope.ignored][-1]
    for step, sets in ((last, last.scope.own_rules), (outermost, outermost.scope.git_rules)):
        rules = next((rules for rules in sets if rules.verdict(*step.entry) is not None), None)
        if rules and rules.file and rules.verdict(*step.entry):
            inside = rules.file.is_relative_to(root)
            file = (rules.file.relative_to(root) if inside else rules.file).as_posix()
            line, rule = _deciding_line(rules, rules.file, step)
            return Exclusion(step.path, "ignored", rule, file, line)
    return Exclusion(last.path, "ignored")


def _deciding_line(rules: RuleSet, file: Path, step: Step) -> tuple[int | None, str | None]:
    lines = decode(read_regular(file, limits.IGNORE_FILE_BYTES)[0]).split("\n")
    for number in range(len(lines), 0, -1):
        if rules.with_only(lines[number - 1]).verdict(*step.entry):
            return number, lines[number - 1]
    return None, None


def _in_config(root: Path, key: str, value: str) -> tuple[str | None, int | None]:
    """Return where the config has a string, at or after a key. A default has no place."""
    if not (root / CONFIG_FILE).is_file():
        return None, None
    text = decode(read_regular(root / CONFIG_FILE, limits.CONFIG_BYTES)[0]).lower()
    if (start := text.find(f'"{key.lower()}"')) < 0:
        return None, None
    at = max(start, text.find(json.dumps(value, ensure_ascii=False).lower(), start))
    return CONFIG_FILE, text.count("\n", 0, at) + 1
