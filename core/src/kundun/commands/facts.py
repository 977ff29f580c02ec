"""`kundun facts`."""

import attrs
from msgspec.structs import asdict

from kundun.declarations.operations import Operation
from kundun.project.project import Project
from kundun.values import limits
from kundun.values.errors import KundunError, describe
from kundun.values.parameters import param
from kundun.values.rendering import outline
from kundun.values.replies import Reply, to_reply


@attrs.frozen(kw_only=True)
class FactsParameters:
    path: str = param(help="The file.", positional=True, max_length=limits.PATH_CHARACTERS)


def show_facts(project: Project, given: FactsParameters) -> Reply:
    """Run the extractor again, so that its author sees an edit without raising its version."""
    file = project.index.require_file(given.path)
    text, languages = project.index.text(file), project.languages
    if languages.parser(languages.detect(file.path, text)) is None:
        project.note(f"No extractor is in force for {file.language or 'this kind of file'}.")
    try:
        facts = languages.extract(file.path, text)
    except Exception as error:
        raise KundunError(
            f"The {file.language} extractor failed on {file.path}: {describe(error)}.",
            "`kundun plugins` checks its query.",
            code="extractor_failed",
        ) from error
    return {"relativePath": file.path, "language": file.language, **asdict(facts)}


def render(reply: Reply) -> str:
    def line(fact: object) -> str:
        return " ".join(f"{key}={value!r}" for key, value in to_reply(fact).items())

    lists = {key: list(map(line, reply[key])) for key in ("symbols", "imports", "references")}
    return outline(reply | lists)


FACTS = Operation(
    name="show_facts",
    summary="Show the symbols, imports and references that a file's extractor finds.",
    details="For authors of language packs. A reference's `owner` is a position in the symbols.",
    parameters=FactsParameters,
    run=show_facts,
    render=render,
    command="facts",
    local=True,
)
