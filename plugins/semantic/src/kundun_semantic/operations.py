"""`kundun embed`."""

from kundun.api import Operation, count_of, lazy
from kundun_semantic.parameters import Embedded, EmbedParameters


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
    run=lazy("kundun_semantic.maintenance:bring_up_to_date"),
    render=render,
    command="embed",
    effect="write",
    local=True,
)
