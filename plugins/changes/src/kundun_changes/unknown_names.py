"""New code that names a view, a route or a translation key which nothing provides."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import Breakage, did_you_mean
from kundun_changes.new_code import NewCode
from kundun_contracts.frameworks import ROUTE, Use
from kundun_contracts.links import Keys
from kundun_graph.application.keys import definitions_of, key_kinds
from kundun_graph.application.linked import links_of
from kundun_graph.application.names import Usage
from kundun_graph.application.routes import unread_lines
from kundun_graph.application.unprovided import known_names, unprovided_in
from kundun_graph.resolution.files import folded
from kundun_graph.resolution.graph import Graph, entries_named
from kundun_graph.resolution.units import Unit

SEPARATOR = re.compile(r"[./:_-]")
WHOLE_NAME = re.compile(r"\w[\w./:-]*\w")
# Unlike a word or a sentence, such a key cannot serve as its own text.
CODED_KEY = re.compile(r"\w[._]\w|[a-z][A-Z]")
# What, near a name, asks whether it exists or says what to do without it.
OPTIONAL = re.compile(
    r"(?i)\b(?:default(?:Value|Message)?|scope|fallback|ns)[\"']?\s*[:=]|\brescue\b|ignore.missing"
    r"|(?:::|->|\.)(?:has|exists\??)\(|_exists\?|NoReverseMatch|DoesNotExist|NotFound|BuildError"
    r"|\{% url [^%]* as \w"
)
CALLEE = re.compile(r"\b(\w++)\W*+$")
NEAR_LINES = 3


def unknown_names(graph: Graph, changed: Sequence[NewCode]) -> Iterator[Breakage]:
    usages = [
        usage
        for code in changed
        if (kinds := code.unit.rules.proofs.library_names) and _may_name(graph, code)
        for usage in unprovided_in(graph, code.unit.file, code.lines)
        if usage.use.kind in kinds
        if usage.use.kind == ROUTE or usage.file.role != "test"  # a test may bring its own
    ]
    places = {(usage.file.id, usage.line) for usage in usages}
    for usage in usages:
        kind, name, spelling = usage.use.kind, usage.name, _spelling(graph, usage)
        libraries = graph.unit(usage.file).rules.proofs.library_names[kind]
        if not (spelling and WHOLE_NAME.fullmatch(name)) or re.search(libraries, name):
            continue
        known = known_names(graph, kind)
        if _is_optional(graph, usage) or not _would_be_known(graph, usage, known):
            continue
        # Wherever else it is spelt, it may be defined in a way that was not read, or have worked.
        spelt = re.compile(rf"(?<![\w-]){re.escape(spelling)}(?![\w-])")
        if any(spelt.search(code.change.old_text) for code in changed):
            continue
        if places.issuperset(_lines_spelling(graph, spelling, spelt)):
            message = (
                f"names the {kind} `{name}`, which does not exist. {did_you_mean(name, known)}"
            )
            yield Breakage(
                kind="unknown_name",
                relative_path=usage.file.path,
                line=usage.line,
                message=message.strip(),
            )


def judged_uses(graph: Graph, unit: Unit) -> list[Use]:
    """Return the ways in which a file may use a name whose absence is a fault."""
    kinds, path = unit.rules.proofs.library_names, folded(unit.file.path)
    return [
        use
        for framework in graph.frameworks.active
        for use in framework.uses
        if use.kind in kinds and use.certainty == "exact" and re.search(use.files, path)
    ]


def _may_name(graph: Graph, code: NewCode) -> bool:
    """Return whether the new lines are worth reading the whole file's names for."""
    lines = graph.index.lines(code.unit.file)
    near = sorted(code.lines | {line - 1 for line in code.lines if line > 1})
    text = "\n".join(lines[number - 1] for number in near if number <= len(lines))
    return any(re.search(use.pattern, text) for use in judged_uses(graph, code.unit))


def _is_optional(graph: Graph, usage: Usage) -> bool:
    lines = graph.index.lines(usage.file)
    near = "\n".join(lines[max(usage.line - 1 - NEAR_LINES, 0) : usage.line + NEAR_LINES])
    has_own_text = re.search(rf"{re.escape(usage.name)}[\"'`],\s*[\"'`]", near)
    return bool(OPTIONAL.search(near) or (has_own_text and usage.use.kind in key_kinds(graph)))


def _spelling(graph: Graph, usage: Usage) -> str:
    """Return a name as its line has it, or nothing if that may stand for something else."""
    line, unit = graph.index.lines(usage.file)[usage.line - 1], graph.unit(usage.file)
    helpers = [form.format(usage.name) for form in usage.use.words if form != "{}"]
    if helpers and usage.use.kind == ROUTE:  # a variable or a method may be named like one
        uses = (use for helper in helpers for use in unit.references_to(helper))
        bare = [use.name for use in uses if use.line == usage.line and not use.receiver]
        return bare[0] if bare and not entries_named(graph, unit.rules.family, bare[0]) else ""
    if usage.name in line:
        return usage.name
    # A name that is relative to its file may be found in other folders too.
    last = re.split(r"[./]", usage.name)[-1].lstrip("_")
    is_elsewhere = graph.files.matching(rf"/_?{re.escape(last)}\.[^/]+$")
    written = re.search(rf"[\w./-]*\b{re.escape(last)}\b(?!\s*=>)", line)  # no option's name
    if not written or is_elsewhere or _has_own_scope(graph, usage, line[: written.start()]):
        return ""
    return written[0]


def _has_own_scope(graph: Graph, usage: Usage, before: str) -> bool:
    """Return whether a relative key goes to a function of the project, which may scope it anew."""
    callee = CALLEE.search(before)
    if not callee or usage.use.kind not in key_kinds(graph):
        return False
    return bool(entries_named(graph, graph.unit(usage.file).rules.family, callee[1]))


def _would_be_known(graph: Graph, usage: Usage, known: Sequence[str]) -> bool:
    """Return whether the project provides names like this one, and all of them can be read."""
    kind, name = usage.use.kind, usage.name
    if kind == ROUTE and (unread_lines(graph) or not all(map(WHOLE_NAME.fullmatch, known))):
        return False
    if kind == ROUTE and name in map(str.lower, known):  # as some libraries name a class's route
        return False
    # It may be a group, lack a plural's ending, or be relative to a scope.
    if any(other.startswith((f"{name}.", f"{name}_")) for other in known) and kind != ROUTE:
        return False
    if any(other.endswith((f".{name}", f":{name}", f"/{name}")) for other in known):
        return False
    path = "[./]_?".join(map(re.escape, re.split(r"[./]", name)))
    if kind != ROUTE and graph.files.matching(rf"(?:^|/)_?{path}(?:\.[^/]+)?$"):
        return False  # a view for another engine, or in a folder that a setting adds
    group = SEPARATOR.split(name)[0]
    siblings = [other for other in known if SEPARATOR.split(other)[0] == group]
    if not (siblings or did_you_mean(name, known)):
        return False
    return kind not in key_kinds(graph) or _key_is_needed(graph, usage, (siblings or known)[0])


def _key_is_needed(graph: Graph, usage: Usage, sibling: str) -> bool:
    found = next(definitions_of(graph, usage.use.kind, sibling), None)
    if found is None or not CODED_KEY.search(usage.name):
        return False
    place = f"{found.file.path}::{usage.name}"
    declared = links_of(graph, Keys, found.file.path)
    return not any(re.search(keys.has_fallback, place) for keys in declared)


def _lines_spelling(graph: Graph, name: str, spelt: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    for file in filter(None, map(graph.files.by_id, graph.files.holding(name))):
        if name in graph.index.text(file):
            lines = enumerate(graph.index.lines(file), 1)
            yield from ((file.id, number) for number, line in lines if spelt.search(line))
