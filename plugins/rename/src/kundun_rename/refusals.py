"""What cannot be renamed, or not to this name, with the reason."""

import re
from collections.abc import Iterable, Iterator, Sequence

from kundun.api import File, InvalidArgument, KundunError, Reference
from kundun_graph.resolution.graph import Graph, mentioning, units_of
from kundun_graph.resolution.hierarchy import holder_of, lineage, own_members
from kundun_graph.resolution.links import definitions_in
from kundun_graph.resolution.members import assigned_in
from kundun_graph.resolution.scopes import lookup
from kundun_graph.resolution.units import Definition, Unit, last_part
from kundun_graph.resolution.values import Foreign
from kundun_rename.dialects import dialect_of
from kundun_rename.family import holders_of, is_private, relatives_of
from kundun_rename.places import Found, word_pattern
from kundun_rename.source import Edit, Source, edited

OVERRIDE = re.compile(r"@(?:\w+\.)*[oO]verride\b|#\[\\?Override\b|\boverride\b")
ASSERTION = re.compile(r"\b_ +(\w+)\.(\w+) +=")
BY_HAND = "Give the new name to a wrapper, or rename it by hand."
ORIGINS = {"generated": "is generated", "vendored": "is a copy of another project's"}


class CannotRename(KundunError):
    code = "cannot_rename"


class NameTaken(KundunError):
    code = "name_taken"

    def __init__(self, new: str, by: str) -> None:
        super().__init__(f"`{new}` is taken: {by}.", "Choose another name, or rename that first.")


def check_name(target: Definition, new: str) -> None:
    dialect, symbol = dialect_of(target.unit), target.symbol
    language = target.unit.file.language
    is_free = dialect.frees_members and symbol.parent and not target.is_local
    word = new.lower() if target.unit.rules.ignore_case else new
    if new == symbol.name:
        raise InvalidArgument(f"It is already named `{new}`.", "Give another name.")
    if not re.fullmatch(dialect.name, new) or (new[0] == "#" and symbol.name[0] != "#"):
        fix = "Give the bare name: letters, digits and `_`, with no digit first."
        raise InvalidArgument(f"`{new}` is not a valid name in {language}.", fix)
    if word in dialect.reserved.split() and not is_free:
        raise InvalidArgument(f"`{new}` is a reserved word in {language}.", "Give another name.")
    if new in target.unit.rules.constructors and symbol.parent:
        raise InvalidArgument(f"`{new}` would make it a constructor.", "Give another name.")
    if language == "ruby" and symbol.name[0].isupper() != new[0].isupper():
        raise InvalidArgument(
            f"In Ruby only a constant begins with a capital, so `{new}` would change what it is.",
            "Keep the case of the first letter.",
        )


def check_target(target: Definition) -> None:
    name, rules = target.symbol.name, target.unit.rules
    if target.is_callable and name in (*rules.constructors, last_part(target.symbol.parent)):
        raise CannotRename(f"`{target.name}` is a constructor.", "Rename its type instead.")
    is_special = re.fullmatch(r"__\w+__", name) or name == Reference.DEFAULT
    if is_special or not re.fullmatch(dialect_of(target.unit).name, name):
        raise CannotRename(f"The language gives `{target.name}` its name.", BY_HAND)


def not_handwritten(name: str, files: Iterable[File]) -> CannotRename | None:
    """Return why edits to some files may not be written. Their plan is still of use."""
    for file in files:
        if origin := ORIGINS.get(file.role):
            return CannotRename(
                f"This rename cannot be applied: `{name}` would have to change in {file.path}, "
                f"which {origin}.",
                "Rename it in the source of that file and make the file again. "
                "`check` then lists the uses to change.",
            )
    return None


def library_bases(graph: Graph, family: Sequence[Definition]) -> list[str]:
    """Return the bases from outside the project in which a family's member may be declared."""
    members = [own for own in family if own.symbol.parent and not (own.is_type or is_private(own))]
    types = [*holders_of(graph, members), *(member for member in members if member.symbol.bases)]
    bases = (base for own in types for base in lineage(graph, own) if isinstance(base, Foreign))
    plain = dialect_of(family[0].unit).plain_bases.split()
    return sorted({base.type_name for base in bases}.difference(plain))


def check_overrides(graph: Graph, family: Sequence[Definition], is_used: bool) -> None:
    """Raise if a library declares the member. Its code is not read, so this goes by signs."""
    first, bases = family[0], library_bases(graph, family)
    name, dialect = first.symbol.name, dialect_of(first.unit)
    if not first.symbol.parent or first.is_type or first.is_local:
        return
    library = " or ".join(f"`{base}`" for base in bases[:3]) or "a library's type"
    if first.is_callable and _is_protocol(graph, family):
        reason = "the standard library calls it by this name"
    elif all(_is_marked(graph, member) for member in family):
        reason = f"it overrides a member of {library}"
    elif first.is_callable and (interface := _asserted_interface(graph, family)):
        reason = f"its type is declared to satisfy `{interface}`"
    elif first.is_callable and not is_used and name in dialect.interfaces.split():
        reason = "nothing in this project calls it, so it probably satisfies a library's interface"
    elif not bases or dialect.marks_overrides:
        return
    elif all(map(_calls_super, family)):
        reason = f"it calls the member of {library} that it overrides"
    elif first.is_callable and not is_used and first.unit.file.role != "test":
        reason = f"nothing in this project calls it, so it probably overrides a member of {library}"
    else:
        return
    raise CannotRename(f"`{first.name}` cannot be renamed: {reason}.", BY_HAND)


def _is_protocol(graph: Graph, family: Sequence[Definition]) -> bool:
    groups = (group.split("+") for group in dialect_of(family[0].unit).protocol.split())
    return any(
        all(own_members(graph, holder, name) for name in group)
        for group in groups
        if family[0].symbol.name in group
        for holder in holders_of(graph, family)
    )


def _asserted_interface(graph: Graph, family: Sequence[Definition]) -> str | None:
    """Return the library's interface of `var _ http.Flusher = &T{}`, if it is about the method."""
    name = family[0].symbol.name
    holders = holders_of(graph, family) if family[0].unit.rules.structural else []
    stated = [interface for holder in holders for interface in _assertions(graph, holder)]
    named_after = [interface for interface in stated if last_part(interface).startswith(name)]
    is_known = name in dialect_of(family[0].unit).interfaces.split()
    return next(iter(named_after or (stated if is_known else ())), None)


def _assertions(graph: Graph, holder: Definition) -> Iterator[str]:
    unit, lines = holder.unit, graph.index.lines(holder.unit.file)
    for reference in unit.references_to(holder.symbol.name):
        if stated := ASSERTION.search(lines[reference.line - 1]):
            imports = unit.aliases.get(stated[1], ())
            if not any(units_of(graph, unit, taken.module) for taken in imports):
                yield f"{stated[1]}.{stated[2]}"


def _is_marked(graph: Graph, member: Definition) -> bool:
    symbol = member.symbol
    heading = graph.index.lines(member.unit.file)[symbol.first_line - 1 : symbol.start_line]
    annotations = (line for line in heading if line.lstrip().startswith(("@", "#[")))
    modifiers = re.sub(r"\(.*\)", "", symbol.signature).replace(symbol.name, "")
    return any(map(OVERRIDE.search, (*annotations, modifiers)))


def _calls_super(member: Definition) -> bool:
    return any(
        reference.receiver.startswith(Reference.SUPER) and member.unit.owner(reference) is member
        for reference in member.unit.references_to(member.symbol.name)
    )


def check_visibility(family: Sequence[Definition], new: str, files: Iterable[File]) -> None:
    """Raise if Go's rule of the capital letter would hide the name from a file that uses it."""
    home = family[0].unit
    if home.rules.family == "go" and not new[0].isupper():
        for file in files:
            if file.path.rpartition("/")[0] != home.folder:
                raise CannotRename(
                    f"`{new}` would be private to its package, and {file.path} uses it.",
                    "Begin the new name with a capital letter.",
                )


def check_scope(graph: Graph, family: Sequence[Definition], new: str) -> None:
    """Raise if the new name means something already where the definitions stand."""
    members = [
        member
        for member in family
        if not member.is_local and last_part(member.symbol.parent) != member.symbol.name
    ]
    relatives = relatives_of(graph, holders_of(graph, members))
    for relative in relatives:
        for rival in own_members(graph, relative, new):
            raise NameTaken(new, _place_of(rival))
        if assigned_in(relative, new):
            raise NameTaken(new, f"{relative.target} assigns to an attribute of that name")
    for member in family:
        if member.is_local or not holder_of(graph, member):
            check_free(graph, member.unit, member.outside, new, family)
    for unit, reference in _captured(graph, family, relatives, new):
        raise NameTaken(new, f"{unit.file.path}:{reference.line} uses it for something else")


def check_free(
    graph: Graph, unit: Unit, owner: Definition | None, new: str, family: Sequence[Definition]
) -> None:
    """Raise if a bare name is defined or imported at a place."""
    for rival in definitions_in(graph, lookup(graph, unit, owner, new)[0]):
        if rival not in family:  # it is, where case is ignored and only that changes
            raise NameTaken(new, _place_of(rival))
    for taken in unit.aliases.get(new, ()):
        raise NameTaken(new, f"{unit.file.path}:{taken.line} imports it")


def _captured(
    graph: Graph, family: Sequence[Definition], relatives: Sequence[Definition], new: str
) -> Iterator[tuple[Unit, Reference]]:
    """Yield the uses of the new name, such as a built-in's, that would come to mean the family."""
    first = family[0]
    name, own = first.symbol.name, {relative.key for relative in relatives}
    for unit in graph.units_near(first.unit, mentioning(graph, first.unit.rules.family, new)):
        for reference in unit.references_to(new):
            if reference.name != new:
                continue
            owner = unit.owner(reference)
            if not reference.receiver:
                meant = definitions_in(graph, lookup(graph, unit, owner, name)[0])
                if any(found in family for found in meant):
                    yield unit, reference
            elif reference.receiver == Reference.SELF and owner:
                holder = holder_of(graph, owner)
                if holder and holder.key in own:
                    yield unit, reference


def check_uses(
    graph: Graph,
    source: Source,
    found: Sequence[Found],
    edits: Sequence[Edit],
    new: str,
    family: Sequence[Definition],
) -> None:
    """Raise if a use by the bare name would mean a local, an import or a nearer definition."""
    unit = graph.unit(source.file)
    bare = [use for use in found if use.shape.is_reference and not use.shape.context]
    for owner in dict.fromkeys(unit.owner_at(use.place.line) for use in bare):
        check_free(graph, unit, owner, new, family)
    if any(use.shape.role == "import" for use in found) and family[0].symbol.name in unit.aliases:
        check_free(graph, unit, None, new, family)
    if not bare or not word_pattern(new).search(source.text):
        return
    facts = graph.facts_in(source.file, "\n".join(edited(source.lines, edits)), re.escape(new))
    kept = {use.line for use in facts.references if use.name == new and not use.receiver}
    before = {use.line for use in unit.references_to(family[0].symbol.name) if not use.receiver}
    for line in (use.place.line for use in bare):
        if line in before and line not in kept:
            raise NameTaken(new, f"a local variable would hide it at {source.file.path}:{line}")


def _place_of(rival: Definition) -> str:
    return f"`{rival.name}` is defined at {rival.unit.file.path}:{rival.symbol.start_line}"
