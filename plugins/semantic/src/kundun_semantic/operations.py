"""`kundun embed`."""

from kundun.api import Operation, Project, count_of
from kundun_semantic.parameters import Embedded, EmbedParameters


def _bring_up_to_date(project: Project, given: EmbedParameters) -> Embedded:
    from kundun_semantic.maintenance import bring_up_to_date

    return bring_up_to_date(project, given)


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
    run=_bring_up_to_date,
    render=render,
    command="embed",
    effect="write",
    local=True,
)
