"""`kundun map`."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from kundun.api import File, Project, limits, matching_paths, to_json
from kundun_graph.cache import graph_of
from kundun_graph.parameters import MapParameters
from kundun_graph.resolution.graph import Graph
from kundun_graph.resolution.lasting import cached_on_disk
from kundun_graph.resolution.links import link_of
from kundun_graph.resolution.units import Definition, Unit

READERS = ("source", "test", "example")
SAMPLED_BYTES = 2_000_000
ROUNDS = 20
DAMPING = 0.85
OWN_FILE = 0.15
PRIVATE = 0.3
VALUE = 0.3
TO_HOLDER = 0.3
CROWDING = 0.7
SIGNATURE_CHARACTERS = 140
REPLY_OVERHEAD = 60
FILE_OVERHEAD = 36
SHORTEST_LINE = 7
RANKED_ANYWAY = 5_000  # so that the usual budgets share one ranking


class MappedFile(NamedTuple):
    """A file in the map. Each definition is its line and signature, indented by its depth."""

    relative_path: str
    definitions: list[str]


class Map(NamedTuple):
    files: list[MappedFile]
    shown: int
    total: int


def get_repository_map(project: Project, given: MapParameters) -> Map:
    paths = matching_paths(project, given.path)
    room = given.budget * limits.CHARACTERS_PER_TOKEN - REPLY_OVERHEAD
    most = max(room // SHORTEST_LINE + 1, RANKED_ANYWAY)
    with graph_of(project) as graph:
        total, ranked = _ranking(graph, None if paths is None else tuple(sorted(paths)), most)
    if not ranked:
        project.note("There are no definitions here. Is the language's pack installed?")
    chosen: dict[Unit, dict[Definition, None]] = {}
    for definition in ranked:
        unit = definition.unit
        new = [holder for holder in _with_holders(definition) if holder not in chosen.get(unit, ())]
        room -= sum(len(to_json(_line(added))) + 1 for added in new)
        room -= 0 if unit in chosen else len(to_json(unit.file.path)) + FILE_OVERHEAD
        if room < 0:
            break
        chosen.setdefault(unit, {}).update(dict.fromkeys(new))
    files = [
        MappedFile(
            unit.file.path,
            [_line(definition) for definition in unit.definitions if definition in kept],
        )
        for unit, kept in chosen.items()
    ]
    return Map(files, sum(map(len, chosen.values())), total)


def _with_holders(definition: Definition | None) -> Iterator[Definition]:
    while definition:
        yield definition
        definition = definition.container


def _line(definition: Definition) -> str:
    signature = definition.symbol.signature or definition.symbol.name
    if len(signature) > SIGNATURE_CHARACTERS:
        signature = signature[: SIGNATURE_CHARACTERS - 1] + "…"
    indent = " " * (len(list(_with_holders(definition))) - 1)
    return f"{indent}{definition.symbol.start_line}: {signature}"


@cached_on_disk
def _ranking(
    graph: Graph, paths: tuple[str, ...] | None, most: int
) -> tuple[int, list[Definition]]:
    """Return the number of definitions, and the best of them."""
    ranked = _ranked(graph, None if paths is None else set(paths))
    return len(ranked), ranked[:most]


def _ranked(graph: Graph, paths: set[str] | None) -> list[Definition]:
    """Return definitions by centrality: a file passes its PageRank on to what it refers to."""
    code = [
        file for file in graph.index.files() if graph.rules(file.language).family in graph.families
    ]
    inside = [file for file in code if paths is None or file.path in paths]
    shown = [file for file in inside if file.role == "source"] or inside
    readers = {*_sample(shown), *_sample([file for file in code if file.role in READERS])}
    uses = {unit: _uses(graph, unit) for unit in map(graph.unit, sorted(readers))}
    scores: defaultdict[Definition, float] = defaultdict(float)
    for unit, rank in _page_rank(uses).items():
        for target, weight in uses[unit].items():
            scores[target] += rank * weight
            if target.container:
                scores[target.container] += rank * weight * TO_HOLDER
    ranked = (pair for file in shown for pair in _spread(graph.unit(file), scores))
    return [definition for _, definition in sorted(ranked, key=lambda pair: -pair[0])]


def _sample(files: list[File]) -> list[File]:
    return files[:: math.ceil(sum(file.size_bytes for file in files) / SAMPLED_BYTES) or 1]


def _uses(graph: Graph, unit: Unit) -> dict[Definition, float]:
    """Return the definitions that a file refers to, with weights that add up to at most 1."""
    counts = Counter(
        target
        for reference in unit.facts.references
        for target in link_of(graph, unit, reference).exact
    )
    weights = {
        target: math.sqrt(n) * (OWN_FILE if target.unit is unit else 1)
        for target, n in counts.items()
    }
    # Plus one, so that a file with few references does not give each a large weight.
    total = sum(weights.values()) + 1
    return {target: weight / total for target, weight in weights.items()}


def _page_rank(uses: dict[Unit, dict[Definition, float]]) -> dict[Unit, float]:
    ranks = dict.fromkeys(uses, 1.0)
    for _ in range(ROUNDS):
        passed = dict.fromkeys(uses, 1.0)
        for unit, targets in uses.items():
            for target, weight in targets.items():
                if target.unit is not unit and target.unit in passed:
                    passed[target.unit] += DAMPING * ranks[unit] * weight
        ranks = passed
    return {unit: math.sqrt(rank * len(uses[unit])) for unit, rank in ranks.items()}


def _spread(unit: Unit, scores: dict[Definition, float]) -> Iterable[tuple[float, Definition]]:
    """Score a file's definitions, each further one lower, so that one file cannot fill the map."""

    def score(definition: Definition) -> float:
        is_private = definition.symbol.name.startswith("_")
        return (
            scores.get(definition, 0)
            * (PRIVATE if is_private else 1)
            * (VALUE if definition.is_value else 1)
        )

    distinct = (
        max(same, key=lambda definition: definition.symbol.has_body)
        for same in unit.by_name.values()
    )
    visible = [
        definition
        for definition in distinct
        if not any(holder.is_local for holder in _with_holders(definition))
    ]
    best_first = enumerate(sorted(visible, key=score, reverse=True), 1)
    return [(score(definition) / place**CROWDING, definition) for place, definition in best_first]


def render(found: Map) -> str:
    lines = [
        line
        for file in found.files
        for line in (file.relative_path, *(f"  {definition}" for definition in file.definitions))
    ]
    return "\n".join([*lines, f"{found.shown:,} of {found.total:,} definitions."])
