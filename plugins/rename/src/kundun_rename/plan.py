"""Work out a rename: the edits of each file, and the lines that are left alone."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from kundun.api import File, Project, words_of
from kundun_graph.application.sites import declaration_site, named_sites, routes_to
from kundun_graph.mentions import FIELD_KINDS, lines_holding
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.incoming import Site, generated_names, sites_of
from kundun_graph.resolution.units import Definition
from kundun_rename import refusals
from kundun_rename.dialects import dialect_of
from kundun_rename.family import family_of
from kundun_rename.places import locate, places_in, word_pattern
from kundun_rename.source import Edit, Source
from kundun_rename.syntax import FileEditor
from kundun_rename.uses import MIGRATION, RENAMED, Use, uses_of

Reason = Literal["unsure", "text", "other"]
REASONS: tuple[Reason, ...] = ("unsure", "text", "other")
Line = tuple[File, int]
COMMENT_LINE = re.compile(r"\s*(?:# |//|/?\*)")


class Left(NamedTuple):
    """A line to review."""

    file: File
    line: int
    reason: Reason


class Plan:
    """Raises `KundunError` for a rename that cannot be finished.

    obstacle: why it may be shown and not applied.
    likely:   the edited lines whose receiver's type is a guess.
    """

    def __init__(
        self, project: Project, graph: Graph, targets: Sequence[Definition], new: str
    ) -> None:
        self._project, self._graph, self.new = project, graph, new
        self._sources: dict[File, Source] = {}
        self._reasons: dict[Line, Reason] = {}
        self.edits: dict[Source, list[Edit]] = {}
        self.likely: set[Line] = set()
        refusals.check_target(targets[0])
        refusals.check_name(targets[0], new)
        self.family = family = family_of(graph, *targets)
        self.name = targets[0].symbol.name
        self._is_compound = len(words_of(self.name)) > 1
        refusals.check_scope(graph, family, new)
        by_unit = uses_of(graph, *family)
        if graph.was_cut:
            cause = f"`{self.name}` is in too many files to read them all."
            raise refusals.CannotRename(cause, "Use the rename of the language's own tools.")
        named = [site for member in family for site in _by_frameworks(graph, member)]
        uses = (use for _, own in by_unit for use in own if use.shape.is_reference)
        is_used = bool(named) or any(use.verdict in RENAMED for use in uses)
        refusals.check_overrides(graph, family, is_used)
        for unit, own in by_unit:
            self._add_uses(unit.file, own)
        for site in named:
            self._add_named(site)
        files = [source.file for source in self.edits]
        self.obstacle = refusals.not_handwritten(self.name, files)
        refusals.check_visibility(family, new, files)

    def _source(self, file: File) -> Source:
        if file not in self._sources:
            self._sources[file] = Source(self._project, file)
        return self._sources[file]

    def _add_uses(self, file: File, uses: Sequence[Use]) -> None:
        for reason in reversed(REASONS):  # the most doubtful use of a line decides
            for use in uses:
                if use.verdict == reason and (use.spelling == self.name or reason == "unsure"):
                    self._reasons[file, use.line] = reason
        if not any(use.verdict in RENAMED for use in uses):
            return
        source = self._source(file)
        found, open_lines = locate(self._graph, source, uses)
        self._reasons |= {(file, line): "unsure" for line in open_lines}
        self.likely |= {(file, use.place.line) for use in found if use.verdict == "likely"}
        if edits := FileEditor(self._graph, source, self.family, self.new).edits(found):
            refusals.check_uses(self._graph, source, found, edits, self.new, self.family)
            self.edits[source] = edits

    def _add_named(self, site: Site) -> None:
        """Edit a line where a framework names the definition, as in `patch("shop.cart.total")`."""
        source = self._source(site.unit.file)
        if any(edit.line == site.line for edit in self.edits.get(source, ())):
            return
        places = places_in(source, word_pattern(self.name), site.line)
        if len(places) > 1:  # a dotted path ends in it
            text = source.lines[site.line - 1]
            places = [place for place in places if text.startswith(("'", '"'), place.end)]
        if len(places) == 1 and site.certainty == "exact" and not self._has_registered_name():
            self.edits.setdefault(source, []).append(Edit(*places[0], self.new))
        else:
            self._reasons[source.file, site.line] = "unsure"

    def _has_registered_name(self) -> bool:
        """Return whether a decorator gives it a name of its own, as `filter("total")` does."""
        for member in self.family:
            symbol = member.symbol
            lines = self._source(member.unit.file).lines
            heading = lines[symbol.first_line - 1 : symbol.start_line]
            if re.search(rf"""["']{re.escape(self.name)}["']""", "".join(heading)):
                return True
        return False

    def review(self) -> list[Left]:
        """Return the lines that hold the name and may need an edit too, the likeliest first."""
        done = {(source.file, edit.line) for source, edits in self.edits.items() for edit in edits}
        is_field = self.family[0].symbol.kind in FIELD_KINDS
        mentions = lines_holding(self._graph, self.name, is_field)
        reasons: dict[Line, Reason] = dict.fromkeys(mentions, "text")
        reasons |= self._reasons
        left = []
        for (file, line), reason in reasons.items():
            if reason == "unsure" or (file, line) not in done:
                is_unsure = reason == "text" and self._may_be_key(file, line)
                left.append(Left(file, line, "unsure" if is_unsure else reason))
        return sorted(left, key=lambda line: REASONS.index(line.reason))

    def _may_be_key(self, file: File, line: int) -> bool:
        """Return whether code holds a member's name of several words, as an untyped key may."""
        first, graph = self.family[0], self._graph
        if not (first.symbol.parent and self._is_compound) or MIGRATION.search(file.path):
            return False
        if graph.rules(file.language).family != first.unit.rules.family:
            return False
        text = "".join(graph.index.lines(file)[line - 1 : line])
        return self.name in text and not COMMENT_LINE.match(text)

    def notes(self) -> Iterator[str]:
        """Yield what else may have to be done."""
        first = self.family[0]
        if self.obstacle:
            yield str(self.obstacle)
        for member in self.family:
            if note := _file_note(member, self.new):
                yield note
        if any(self._graph.models.is_field(member) for member in self.family):
            yield "It is a model's field, so its column needs a migration too."
        if first.unit.rules.family == "sql":
            yield "A database that exists keeps the old name until a new migration changes it."
        bases = refusals.library_bases(self._graph, self.family)
        if bases and first.is_callable and not dialect_of(first.unit).marks_overrides:
            yield (
                f"Its type has bases outside the project, which were not read: {', '.join(bases)}. "
                f"Make sure that none has a `{self.name}` or a `{self.new}`."
            )
        if first.symbol.parent and self.name in dialect_of(first.unit).interfaces.split():
            yield f"A library's interface may need the method `{self.name}`: compile to be sure."
        if re.fullmatch(first.unit.rules.entry_points, self.name):
            yield f"The language or its tools may call `{self.name}` by that name."


def _by_frameworks(graph: Graph, member: Definition) -> Iterator[Site]:
    """Yield the lines that name a definition for a framework, or use a member made from it."""
    name = member.symbol.name
    yield from (declaration_site(graph, endpoint) for endpoint in routes_to(graph, member))
    for site in named_sites(graph, member):
        # A class behind a command or an event keeps that name, and so its callers stay.
        if not member.is_type or name in graph.index.lines(site.unit.file)[site.line - 1]:
            yield site
    if derived := [other for other in generated_names(graph, member) if other != name]:
        for site in sites_of(graph, member):
            uses = (use for other in derived for use in site.unit.references_to(other))
            if any(use.line == site.line for use in uses):
                yield site._replace(certainty="likely")


def _file_note(member: Definition, new: str) -> str | None:
    """Return the advice for a file that is named after a definition at its top."""
    path, style = member.unit.file.path, dialect_of(member.unit).files
    folder, slash, file_name = path.rpartition("/")
    stem, dot, ending = file_name.partition(".")
    if member.symbol.parent or not (member.is_type or member.symbol.name == stem):
        return None
    for spell in (str, _snake_case) if style == "snake" else (str,):
        if stem == spell(member.symbol.name):
            wanted = f"{folder}{slash}{spell(new)}{dot}{ending}"
            if style:
                return f"The file {path} must be renamed too, to {wanted}."
            return f"The file {path} keeps its name. Rename it to {wanted} if you want it to match."
    return None


def _snake_case(name: str) -> str:
    return re.sub(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
