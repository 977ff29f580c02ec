"""How a plugin declares a diagnostics rule."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

import attrs

Severity = Literal["info", "warning", "error", "critical"]


class Document(NamedTuple):
    """A file to check: its masked text, whose lines end in LF."""

    path: str
    language: str
    text: str


class Place(NamedTuple):
    """Where a rule found something. Line and column count from 1, the column in characters.

    A doubtful finding is reported as `info`, whatever the rule's severity. `fault` says which
    of the rule's `faults` it is, if there are several.
    """

    line: int
    column: int = 1
    doubtful: bool = False
    fault: str = ""


@attrs.frozen(kw_only=True)
class Rule:
    """A heuristic, with code that it flags and code that it allows.

    code:     unique, such as `sql/missing-where`. Users name it in the config and in comments.
    message:  one sentence that reads as a suggestion. `reason` says why, and `fix` what to do.
    find:     a pure function. It runs in a worker process, and must survive half-typed code.
    flags:    examples, like `allows`. Each is the text of a file in the first of `languages`, or
              a path and a text. `kundun.testing.wrong_examples` runs them.
    faults:   the usual names of what it finds, such as `XSS`. A search for one finds its findings.
    packages: those of its framework. It is not run below a `package.json` or `composer.json`
              unless one above the file depends on one of them.
    version:  a new one has files checked again, as does a new release of the rule's plugin.
    """

    code: str
    languages: tuple[str, ...]
    severity: Severity
    message: str
    reason: str
    fix: str
    find: Callable[[Document], Iterable[Place]]
    flags: tuple[str | tuple[str, str], ...]
    allows: tuple[str | tuple[str, str], ...]
    faults: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    version: int = 1
