"""This plugin's section of `kundun check`: what a change leaves behind or no longer fits."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import BrokenCall, Check, CheckResult, FileChange, Mention, Project, Reference
from kundun_graph.cache import graph_of
from kundun_graph.dangling import Removal, dangling_in, removals
from kundun_graph.mentions import lines_holding
from kundun_graph.rendering import capped
from kundun_graph.resolution.expressions import argument_of
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import Site, constructed_by, sites_of
from kundun_graph.resolution.overloads import Call
from kundun_graph.resolution.units import Definition, last_part
from kundun_graph.signatures import Signature, calls_of, misfit, signature_of

LISTED = 100
LISTED_MENTIONS = 30
MAX_NAMES = 200
MAX_LINES_OF_CALL = 60
LINE_CHARACTERS = 160
UNEDITED_ROLES = ("vendored", "generated", "translation")
PLAIN_WORD = re.compile(r"_*[A-Z]?[a-z]*[?!]?")
CHANGELOG = re.compile(
    r"(?i)(?:^|/)(?:change(?:s|log)|history|news|releases?|upgrad\w*|migrations?)\b"
)


def check(project: Project, request: Check) -> CheckResult:
    if not request.changes:
        return CheckResult()
    with graph_of(project) as graph:
        removed = removals(project, graph, request.changes)
        dangling = dangling_in(graph, removed)
        known = {(reference.relative_path, reference.line) for reference in dangling}
        mentions = [m for m in _mentions(graph, removed) if (m.relative_path, m.line) not in known]
        broken = list(dict.fromkeys(_broken_calls(graph, removed, request.changes)))
    return CheckResult(
        dangling_references=capped(project, dangling, LISTED, "dangling references"),
        mentions=capped(project, mentions, LISTED_MENTIONS, "mentions of removed names"),
        broken_calls=capped(project, broken, LISTED, "broken calls"),
    )


def _mentions(graph: Graph, removed: Sequence[Removal]) -> Iterator[Mention]:
    """Yield the lines that still hold a name which no definition has any more."""
    gone = {
        definition.symbol.name: definition
        for removal in removed
        for definition in removal.definitions
        if not definition.is_local
        and (
            definition.is_callable
            or not PLAIN_WORD.fullmatch(definition.symbol.name)
            or definition.is_type
        )
    }
    for name, definition in list(gone.items())[:MAX_NAMES]:
        is_defined = any(entry.name == name for entry in graph.index.symbol_entries(name))
        if is_defined or not re.fullmatch(r"[\w$]+[?!]?", name):
            continue
        # A name that is an everyday word counts only where it is written as code.
        as_code = rf"(?:::|->|[@`#]){re.escape(name)}\b|\b{re.escape(name)}\("
        for file, line in lines_holding(graph, name):
            text = graph.index.lines(file)[line - 1].strip()
            is_current = file.role not in UNEDITED_ROLES and not CHANGELOG.search(file.path)
            if is_current and (not PLAIN_WORD.fullmatch(name) or re.search(as_code, text)):
                yield Mention(file.path, line, definition.target, text[:LINE_CHARACTERS])


def _broken_calls(
    graph: Graph, removed: Sequence[Removal], changes: Sequence[FileChange]
) -> Iterator[BrokenCall]:
    added = {(change.path, line) for change in changes for line, _ in change.added_lines}
    for change, old, _ in removed:
        if (file := graph.index.file(change.path)) is None:
            continue
        unit, old_lines = graph.unit(file), change.old_text.split("\n")
        for name in {
            symbol.qualified_name for symbol, status in change.symbols if status == "modified"
        }:
            overloads = unit.by_name.get(name, [])
            before = _signatures(old.by_name.get(name, []), old_lines)
            now = _signatures(overloads, graph.index.lines(file))
            if before and now and before != now:
                sites = (site for callee in overloads for site in sites_of(graph, callee))
                for site in (site for site in sites if not _fits_as_parsed(graph, site, overloads)):
                    # Where arguments may be left out, an edited call may do so on purpose.
                    is_loose = file.language in unit.rules.loose_arity
                    is_new = (site.unit.file.path, site.line) in added and not is_loose
                    yield from _misfits(graph, site, overloads[0], [] if is_new else before, now)


def _fits_as_parsed(graph: Graph, site: Site, overloads: list[Definition]) -> bool:
    """Return whether a line's calls fit by their recorded arguments, where a pack records those.

    They include what the text between the brackets does not show, such as a trailing lambda.
    """
    names = {
        named.symbol.name for named in (overloads[0], constructed_by(graph, overloads[0])) if named
    }
    calls = [
        Call(site.unit, site.owner, tuple(map(argument_of, found.arguments)), bool(found.receiver))
        for name in names
        for found in site.unit.references_to(name)
        if found.line == site.line and found.arguments is not None
    ]
    return bool(calls) and all(any(_fills(call, callee) for callee in overloads) for call in calls)


def _fills(call: Call, callee: Definition) -> bool:
    """Return whether a call fits, and has an argument for each required parameter."""
    if callee.symbol.parameters is None or not call.fits(callee):
        return False
    parameters, pairs = call.parameters_of(callee), call.paired(callee)
    filled = [parameter for _, parameter in pairs]
    if pairs and pairs[-1][0].expression.endswith(Reference.FUNCTION):  # it may trail the call
        filled.append(parameters[-1])
    return all(parameter.is_optional or parameter in filled for parameter in parameters)


def _signatures(overloads: list[Definition], lines: Sequence[str]) -> list[Signature]:
    """Return the signature of each overload, or none if any cannot be read."""
    found = [
        signature_of(
            overload.symbol,
            _text_from(lines, overload.symbol.start_line),
            colon_keywords=overload.unit.rules.colon_keywords,
        )
        for overload in overloads
        if overload.is_callable
    ]
    return [signature for signature in found if signature] if all(found) else []


def _text_from(lines: Sequence[str], line: int) -> str:
    return "\n".join(lines[line - 1 : line - 1 + MAX_LINES_OF_CALL])


def _misfits(
    graph: Graph, site: Site, callee: Definition, before: list[Signature], now: list[Signature]
) -> Iterator[BrokenCall]:
    """Yield a call that fits no signature now. One that never fitted is more likely misread."""
    if site.kind != "call" or site.certainty == "possible":
        return
    style, symbol = callee.unit.rules.colon_keywords, callee.symbol
    text = _text_from(graph.index.lines(site.unit.file), site.line)
    aliases = (taken.alias for taken in site.unit.facts.imports if taken.member == symbol.name)
    names = [symbol.name, *aliases]
    if constructed_by(graph, callee):
        names += [last_part(symbol.parent), f"{last_part(symbol.parent)}.new"]
    for call in (
        call for name in dict.fromkeys(names) for call in calls_of(name, text, bare=style)
    ):
        reasons = [misfit(signature, call, colon_keywords=style) for signature in now]
        fitted = any(misfit(signature, call, colon_keywords=style) is None for signature in before)
        if all(reasons) and (fitted or not before):
            owner = site.owner.name if site.owner else None
            yield BrokenCall(site.unit.file.path, site.line, owner, callee.target, reasons[0] or "")
