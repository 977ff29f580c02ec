"""The rules, alike in every language, against values that reach SQL, a shell, a path or a page."""

from typing import NamedTuple

from kundun.api import Rule, Severity
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.rules.taint.declarations import CODE, HTML, PATH, SHELL, SQL, Taint
from kundun_treesitter.rules.taint.judging import taint_finder

Examples = tuple[str | tuple[str, str], ...]
# By fault: the rule's name, its message and its reason.
TEXTS = {
    SQL: (
        "sql-concat",
        "This SQL seems to be built from a variable. Consider a bound parameter.",
        "Whoever controls the value can change the statement and read or alter any data.",
    ),
    SHELL: (
        "shell-injection",
        "A variable seems to reach a shell. Consider a list of arguments without one.",
        "A value such as `; rm -r` runs as a command of its own.",
    ),
    PATH: (
        "path-traversal",
        "Input seems to choose a file. Consider confining the path to one folder.",
        "A value such as `../../.env` reaches files that it should not.",
    ),
    HTML: (
        "unescaped-output",
        "This output may hold unescaped input. Consider escaping it.",
        "Markup in the value runs as script in the browser of whoever sees the page.",
    ),
    CODE: (
        "eval",
        "Input seems to be run as code. Consider parsing it as data.",
        "Whoever controls the string can do anything that the program can.",
    ),
}


class Injections(NamedTuple):
    """Makes a pack's rules. `prefix` starts their codes."""

    prefix: str
    languages: tuple[str, ...]
    grammar: Grammar | ByPath
    taint: Taint

    def rule(
        self,
        fault: str,
        fix: str,
        *,
        flags: Examples,
        allows: Examples,
        severity: Severity = "error",
    ) -> Rule:
        name, message, reason = TEXTS[fault]
        return Rule(
            code=f"{self.prefix}/{name}",
            languages=self.languages,
            severity=severity,
            message=message,
            reason=reason,
            fix=fix,
            find=taint_finder(self.grammar, self.taint, fault),
            flags=flags,
            allows=allows,
            faults=(fault,),
        )
