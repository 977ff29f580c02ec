"""Find where values reach sinks, and decide what is a finding and how certain it is."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, partial

from kundun.api import Document, Place
from kundun_treesitter.code import source_of
from kundun_treesitter.grammar import ByPath, Grammar
from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.rules.findings import Doubt, Flagged, flag, place_of, words_of
from kundun_treesitter.rules.taint import embedded, names, syntax
from kundun_treesitter.rules.taint.declarations import (
    HTML,
    PATH,
    RECEIVER,
    SHELL,
    SQL,
    Sink,
    Taint,
    Use,
)
from kundun_treesitter.rules.taint.program import Program, compiled, program_of
from kundun_treesitter.rules.taint.syntax import CALLS, arguments_of, callee_of
from kundun_treesitter.rules.taint.text import APPENDS, FORMATS, STRINGS, Piece, flattened, outline
from kundun_treesitter.rules.taint.tracing import Kind, Trace, Tracer

BUILDERS = {*APPENDS, *FORMATS}
MARKUP_HOLES = 50
ALIAS_BYTES = 200
SHOWS = re.compile(r"(?i)^(?:log|debug|info|warn|error|trace)|(?:error|exception)$")
MARKS = {SQL: embedded.SQL_MARK, HTML: embedded.MARKUP_MARK}
# Names that announce a ready part of a query, or ready markup.
SQL_WORDS = {"sql", "placeholder", "placeholders", "marks", "clause", "subquery", "quoted"}
MARKUP_WORDS = {"html", "markup", "content", "output", "slot", "rendered", "escaped", "safe"}
READY_WORDS = {*MARKUP_WORDS, *names.NUMBER_WORDS, "attributes", "i18n", "svg"}


def taint_finder(
    grammar: Grammar | ByPath, taint: Taint, *faults: str
) -> Callable[[Document], Iterable[Place]]:
    """Return the `find` of a rule against these faults."""
    return partial(_places, grammar, taint, faults)


def _places(
    grammar: Grammar | ByPath, taint: Taint, faults: Sequence[str], document: Document
) -> Iterator[Place]:
    for fault in faults:
        if _is_worth_parsing(taint, fault, document.text):
            program = program_of(source_of(grammar, document).root, taint)
            for found in Judge(program, fault).findings():
                yield place_of(found)._replace(fault=fault)


def _is_worth_parsing(taint: Taint, fault: str, text: str) -> bool:
    has_source, used = _skim(taint, text)
    if fault == SQL and not (has_source or taint.distrusts_variables_in_sql):
        return False
    is_alert = has_source or fault == SQL
    for name, sinks in _sinks(taint, fault).items():
        if name.rstrip("=?") in used and (
            is_alert or any(sink.distrusts not in ("request", "text") for sink in sinks)
        ):
            return True
    marks = (taint.marks.get(fault), MARKS.get(fault) if is_alert else None)
    return any(compiled(mark).search(text) for mark in marks if mark)


@lru_cache(maxsize=1)  # the rules take a file in turn
def _skim(taint: Taint, text: str) -> tuple[bool, set[str]]:
    """Return whether a text may have a source, and the names that it may use as sinks."""
    used = compiled(rf"\$?\b\w++(?={taint.after_a_name})").findall(text)
    return bool(compiled(taint.hints).search(text)), set(used)


@cache
def _sinks(taint: Taint, fault: str) -> dict[str, list[Sink]]:
    by_name: dict[str, list[Sink]] = {}
    for sink in taint.sinks:
        for name in sink.names.split() if sink.fault == fault else ():
            by_name.setdefault(name, []).append(sink)
    return by_name


class Judge:
    """Judges one file for one fault."""

    def __init__(self, program: Program, fault: str) -> None:
        self._program = program
        self._fault = fault
        self._sinks = _sinks(program.taint, fault)
        self._tracer = Tracer(program, fault)

    def findings(self) -> Flagged:
        traced = ((use, self._tracer.trace(use.value)) for use in self._uses() if use.value)
        uses = [(use, trace) for use, trace in traced if self._is_sink(use, trace)]
        if self._fault == SQL:
            yield from self._built_sql(uses)
            return
        for use, trace in uses:
            yield from self._judge(use, trace)
        if self._fault == HTML and not self._program.taint.escapes_markup:
            judged = {text for _, trace in uses for text in trace.texts}
            fills_elements = any(use.node.type in syntax.ASSIGNMENTS for use, _ in uses)
            yield from self._built_markup(judged, distrusts_variables=fills_elements)

    # Sinks

    def _uses(self) -> Iterator[Use]:
        root = self._program.root
        yield from (
            use for use in self._program.taint.statements(root) if use.sink.fault == self._fault
        )
        for call in root.find(*CALLS):
            for sink in self._sinks_called(call):
                yield from (Use(call, value, sink) for value in _values(call, sink))
        has_properties = any(name.endswith("=") for name in self._sinks)
        for assignment in root.find(*syntax.ASSIGNMENTS) if has_properties else ():
            target = assignment.field("left")
            is_member = target.type in syntax.ACCESSES
            holder, name = syntax.access_of(target) if is_member else (NOTHING, target.text)
            for sink in self._sinks.get(f"{name}=", ()):
                if self._program.is_spelled(holder, sink.on) and sink.when(assignment):
                    yield Use(assignment, assignment.field("right"), sink)

    @cached_property
    def _other_names(self) -> set[str]:
        """The names that may stand for a sink: those imported as one, or given one as a value."""
        imports = self._program.imports.items()
        imported = {name for name, meant in imports if meant.rpartition(".")[2] in self._sinks}
        found = set(imported)
        for node in self._program.root.find("variable_declarator", "assignment"):
            words = (
                re.findall(r"\w+", node.text)
                if node.end_byte - node.start_byte < ALIAS_BYTES
                else []
            )
            if any(word in self._sinks or word in imported for word in words):
                found.update(words)
        return found

    def _sinks_called(self, call: Node) -> list[Sink]:
        receiver, name = callee_of(call)
        if name not in self._sinks and (receiver or name not in self._other_names):
            return []
        function = call.field("function")
        if receiver or function.type not in syntax.VARIABLES:
            callees = [(owner, name) for owner in self._program.spellings(receiver)]
        else:  # it may be imported, or be another name for a sink
            spellings = self._program.spellings(function)
            callees = [spelling.rpartition(".")[::2] for spelling in spellings[::-1]]
            callees = callees[:-1] if name in self._program.imports else callees
        sinks = dict.fromkeys(
            sink
            for owner, called in callees
            for sink in self._sinks.get(called, ())
            if compiled(sink.on).fullmatch(owner) and sink.when(call)
        )
        return [] if sinks and self._program.function_called(call) else list(sinks)

    def _is_sink(self, use: Use, trace: Trace) -> bool:
        if (
            self._fault == PATH
            and trace.texts
            and re.match(r"\W{0,2}https?://", trace.texts[0].text)
        ):
            return False
        if use.sink.distrusts != "text":
            return True
        marks = embedded.MARKUP if self._fault == HTML else r"\S\s|\s\S|\w[=<>]"
        pieces = (piece for text in trace.texts for piece in self._program.pieces(text) or ())
        return any(isinstance(piece, str) and re.search(marks, piece) for piece in pieces)

    def _judge(self, use: Use, trace: Trace) -> Flagged:
        distrusts = use.sink.distrusts
        if requests := trace.of_kind(Kind.REQUEST):
            yield from (origin.entry or use.node for origin in requests)
        elif self._fault == HTML:
            if trace.of_kind(Kind.MAYBE_REQUEST) or self._writes_text_as_markup(use, trace):
                yield Doubt(use.node)
        elif distrusts == "all" and trace.origins:
            yield flag(use.node, certain=bool(trace.of_kind(Kind.VARIABLE)))
        elif (variables := trace.of_kind(Kind.VARIABLE)) and distrusts in ("any", "built"):
            is_built = self._tracer.is_built(trace)
            is_from_nowhere = any(each.node not in self._program.parameters for each in variables)
            if is_built or is_from_nowhere or distrusts == "any":
                yield flag(use.node, certain=is_built and self._fault == SHELL)
        elif trace.of_kind(Kind.MAYBE_REQUEST) or self._may_get_a_variable(use, trace):
            yield Doubt(use.node)

    def _may_get_a_variable(self, use: Use, trace: Trace) -> bool:
        """Return whether a call from another file would make a use a finding."""
        distrusts = use.sink.distrusts
        is_distrusted = distrusts == "any" or (
            distrusts == "built" and self._tracer.is_built(trace)
        )
        return is_distrusted and bool(trace.of_kind(Kind.MAYBE_VARIABLE))

    # Text

    def _texts(self) -> Iterator[tuple[Node, list[Piece]]]:
        """Yield each outermost expression that builds text, with its pieces."""
        inner: set[Node] = set()
        for node in self._program.root.find(
            *STRINGS, *syntax.BINARIES, *syntax.ASSIGNMENTS, *CALLS
        ):
            if node in inner or (node.type in CALLS and syntax.name_of(node) not in BUILDERS):
                continue
            is_tagged = node.role == "arguments"  # its tag gets the values apart
            if not is_tagged and self._program.pieces(node) is not None:
                yield node, list(flattened(node, self._program.pieces, inner))

    def _built_sql(self, queries: Sequence[tuple[Use, Trace]]) -> Flagged:
        sql: set[Node] = set()
        unbindable: set[Node] = set()
        for use, trace in queries:
            sql.update(trace.texts)
            if re.match(embedded.UNBINDABLE, use.value.text):
                unbindable.update(trace.texts)
            if not self._tracer.is_built(trace):
                yield from self._judge(use, trace)
        statements: set[Node] = set()
        texts = [(node, pieces, outline(pieces)) for node, pieces in self._texts()]
        has_sql = any(embedded.is_sql(text) for *_, text in texts)
        for node, pieces, text in texts:
            is_condition = has_sql and re.match(embedded.CONDITION, text)
            if is_condition or embedded.is_sql(text) or self._continues(pieces, statements):
                statements.add(node)
            elif node not in sql:
                continue
            if not self._is_in_safe_hands(node):
                can_bind = node not in unbindable and not re.match(embedded.UNBINDABLE, text)
                for hole, is_value in embedded.holes_in(pieces):
                    yield from self._judge_hole(node, hole, is_value and can_bind, sql)

    def _continues(self, pieces: Sequence[Piece], statements: set[Node]) -> bool:
        if not (statements and pieces) or isinstance(pieces[0], str):
            return False
        return not statements.isdisjoint(self._tracer.trace(pieces[0]).texts)

    def _is_in_safe_hands(self, text: Node) -> bool:
        """Return whether text that reads as SQL goes straight to a log, an error or a binder."""
        call = text.parent.parent if text.parent.type != "argument" else text.parent.parent.parent
        name = syntax.name_of(call) if call.type in CALLS else ""
        return bool(SHOWS.search(name)) or name in self._program.taint.binds.split()

    def _judge_hole(self, text: Node, hole: Node, is_value: bool, sql: set[Node]) -> Flagged:
        trace = self._tracer.trace(hole)
        is_judged = text in sql or _is_extended(text, hole)
        if is_judged and not is_value and self._tracer.is_built(trace):
            return  # a part of the query, which is judged where it is built
        distrusts = self._program.taint.distrusts_variables_in_sql
        if trace.of_kind(Kind.REQUEST):
            yield text
        elif trace.of_kind(Kind.MAYBE_REQUEST):
            yield Doubt(text)
        elif distrusts and not words_of(hole.text) & SQL_WORDS:
            if not is_value and self._tracer.is_built(trace):
                return
            if trace.of_kind(Kind.VARIABLE):
                yield flag(text, certain=is_value)
            elif trace.of_kind(Kind.MAYBE_VARIABLE) or (is_value and trace.origins):
                yield Doubt(text)

    def _built_markup(self, judged: set[Node], *, distrusts_variables: bool) -> Flagged:
        """Flag request data in markup, wherever that goes: a layout or a caller will show it."""
        if not re.search(embedded.MARKUP, self._program.root.source.document.text):
            return
        for node, pieces in self._texts():
            if node in judged or not re.search(embedded.MARKUP, outline(pieces)):
                continue
            if node.enclosing(*CALLS) and self._tracer.carried(node.enclosing(*CALLS)) == ():
                continue
            holes = (hole for hole in pieces if isinstance(hole, Node))
            for hole in (hole for hole in holes if not _is_extended(node, hole)):
                if self._tracer.trace(hole).of_kind(Kind.REQUEST):
                    yield node
                elif distrusts_variables and self._may_hold_text(hole):
                    yield Doubt(node)

    def _writes_text_as_markup(self, use: Use, trace: Trace) -> bool:
        """Return whether a sink is given a variable as markup, or in the midst of markup."""
        holes = [use.value] if use.sink.distrusts == "any" and not trace.texts else []
        for text in trace.texts if use.sink.distrusts != "request" else ():
            pieces = list(flattened(text, self._program.pieces))
            if use.sink.distrusts == "any" or re.search(embedded.MARKUP, outline(pieces)):
                holes += [piece for piece in pieces if isinstance(piece, Node)]
        return any(map(self._may_hold_text, holes[:MARKUP_HOLES]))

    def _may_hold_text(self, hole: Node) -> bool:
        is_ready = words_of(hole.text) & READY_WORDS
        return not is_ready and bool(self._tracer.trace(hole).of_kind(Kind.VARIABLE))


def _is_extended(text: Node, hole: Node) -> bool:
    """Return whether an expression is the variable or buffer that a text is added to."""
    if text.type in CALLS:
        return syntax.name_of(text) in APPENDS and hole.start_byte == text.start_byte
    return text.type in syntax.ASSIGNMENTS and text.field("left").holds(hole)


def _values(call: Node, sink: Sink) -> list[Node]:
    if sink.arguments is None:
        return [call] if syntax.name_of(call) in FORMATS else arguments_of(call)
    if sink.arguments == (RECEIVER,):
        return [callee_of(call)[0]]
    return [
        call[key] if isinstance(key, int) else syntax.option_of(call, key) for key in sink.arguments
    ]
