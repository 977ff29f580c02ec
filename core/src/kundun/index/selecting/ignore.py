"""Ignore patterns, matched as git matches them: one entry at a time, the last rule winning."""

import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STAR = "[^/]*"
MAX_DOUBLE_STARS = 3  # each one multiplies the time that a deep path takes to match
POSIX_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
    "[:blank:]": " \t",
    "[:space:]": " \t",
}


class Rule(NamedTuple):
    """A line of an ignore file. `expression` is for the whole path, or else for the last name."""

    expression: str
    whole_path: bool
    folders_only: bool
    ignores: bool


def parse_rules(text: str) -> list[Rule]:
    """Return the rules of an ignore file. As in git, a malformed line matches nothing."""
    rules = (_rule(line) for line in text.split("\n") if line.strip() and line[0] != "#")
    return [rule for rule in rules if rule]


def _rule(line: str) -> Rule | None:
    from pathspec import GitIgnoreSpec

    ignores = not line.startswith("!")
    body = line.removeprefix("!")
    trimmed = body.rstrip(" ")
    body = body[: len(trimmed) + 1] if trimmed.endswith("\\") else trimmed  # `\ ` keeps a space
    folders_only = body.endswith("/")
    body = body.removesuffix("/")
    for name, members in POSIX_CLASSES.items():
        body = body.replace(name, members)
    whole_path = "/" in body
    segments = body.removeprefix("/").split("/")
    if "" in segments:
        return None
    if segments[-1] == "**":  # everything inside, but not the folder itself
        segments.append("*")
    if segments[0] == "**" and set(segments[:-1]) == {"**"}:
        segments, whole_path = segments[-1:], False
    if segments.count("**") > MAX_DOUBLE_STARS:
        return None
    anchored = "/" + "/".join(
        segment if segment == "**" else re.sub(r"\*+", "*", segment) for segment in segments
    )
    with suppress(ValueError, re.error), warnings.catch_warnings(action="ignore"):
        for pattern in GitIgnoreSpec.from_lines([anchored], backend="simple").patterns:
            if pattern.regex:
                expression = re.sub(r"\(\?P<\w+>", "(?:", pattern.regex.pattern)
                return Rule(_without_backtracking(expression), whole_path, folders_only, ignores)
    return None


def _without_backtracking(expression: str) -> str:
    """Make the text between two stars match at its first place, as fnmatch does, in linear time."""
    if expression.count(STAR) < 2:
        return expression
    first, *middle, last = expression.split(STAR)
    between = (
        STAR + part if "/" in part.replace("[^/]", "") else f"(?>{STAR}?{part})" for part in middle
    )
    return first + "".join(between) + STAR + last


class RuleSet:
    """The rules of one file, which speak of paths below the folder `base`.

    For a file above the project, `lead` is the way down from its folder to the project's root.
    """

    def __init__(
        self,
        rules: Sequence[Rule],
        base: str = "",
        *,
        lead: str = "",
        fold_case: bool = False,
        file: Path | None = None,
    ) -> None:
        self.file = file
        self._base = base
        self._lead = lead
        self._fold_case = fold_case
        self._flags = re.DOTALL | (re.IGNORECASE if fold_case else 0)
        self._rules = rules
        # Most entries match no rule at all, which two joined expressions can tell at once.
        self._any_name = self._joined(rule for rule in rules if not rule.whole_path)
        self._any_path = self._joined(rule for rule in rules if rule.whole_path)
        self._in_order: list[tuple[re.Pattern[str], Rule]] = []

    def with_only(self, line: str) -> "RuleSet":
        """Return the set that the file would give if it had this one line."""
        return RuleSet(parse_rules(line), self._base, lead=self._lead, fold_case=self._fold_case)

    def seen_from(self, lead: str) -> "RuleSet":
        """Return these rules for a project that lies at `lead` below the file's folder."""
        return RuleSet(self._rules, lead=lead, fold_case=self._fold_case, file=self.file)

    def _joined(self, rules: Iterable[Rule]) -> re.Pattern[str]:
        with warnings.catch_warnings(action="ignore"):
            return re.compile("|".join(rule.expression for rule in rules) or "(?!)", self._flags)

    def verdict(self, path: str, name: str, is_folder: bool) -> bool | None:
        """Return True to ignore, False where a `!` rule keeps it, and None for no match."""
        path = self._lead + path.removeprefix(self._base)
        if not (self._any_name.fullmatch(name) or self._any_path.fullmatch(path)):
            return None
        if not self._in_order:
            self._in_order = [(self._joined([rule]), rule) for rule in reversed(self._rules)]
        for pattern, rule in self._in_order:
            applies = is_folder or not rule.folders_only
            if applies and pattern.fullmatch(path if rule.whole_path else name):
                return rule.ignores
        return None


def first_verdict(sets: Iterable[RuleSet], path: str, name: str, is_folder: bool) -> bool | None:
    for rules in sets:
        if (verdict := rules.verdict(path, name, is_folder)) is not None:
            return verdict
    return None


def path_matcher(patterns: Iterable[str]) -> Callable[[str], bool]:
    """Return a function that tells whether gitignore-style patterns match a file or its folders."""
    rules = RuleSet(parse_rules("\n".join(patterns)))

    def matches(path: str) -> bool:
        is_folder = False
        while path:
            folder, _, name = path.rpartition("/")
            if (verdict := rules.verdict(path, name, is_folder)) is not None:
                return verdict
            path, is_folder = folder, True
        return False

    return matches
