"""`kundun embed`."""

from typing import NamedTuple

import attrs

from kundun.api import Operation, count_of, deferred, param


@attrs.frozen(kw_only=True)
class EmbedParameters:
    move: bool = param(False, help="First move the vectors kept locally to `semantic.qdrantUrl`.")
    prune: bool = param(False, help="Remove vectors that no present code or memory uses.")
    force: bool = param(False, help="Remove every vector, and embed everything again.")


class Embedded(NamedTuple):
    model: str
    store: str
    summaries: int
    embedded: int
    moved: int
    removed: int


def render(result: Embedded) -> str:
    return (
        f"Embedded {count_of(result.embedded, 'text')}, moved {result.moved:,} and removed "
        f"{result.removed:,}. All {result.summaries:,} summaries of code are in {result.store}."
    )


EMBED = Operation(
    name="embed",
    summary="Compute the vectors that search by meaning still lacks.",
    details="A running server does this in the background. The first run downloads the model.",
    parameters=EmbedParameters,
    run=deferred("kundun_semantic.upkeep:bring_up_to_date"),
    render=render,
    command="embed",
    effect="write",
    local=True,
)
