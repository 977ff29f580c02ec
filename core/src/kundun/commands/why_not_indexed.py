"""`kundun indexing why`."""

import os
from typing import NamedTuple

import attrs

from kundun.declarations.operations import Operation
from kundun.index.selecting.explanation import Exclusion, exclusion_of
from kundun.project.project import Project
from kundun.values import limits
from kundun.values.parameters import param
from kundun.values.skip_reasons import reason_in_words


@attrs.frozen(kw_only=True)
class Parameters:
    path: str = param(
        help="A file or a folder.", positional=True, max_length=limits.PATH_CHARACTERS
    )


class Verdict(NamedTuple):
    """`rule`, `rule_file` and `rule_line` are given where a rule leaves the path out."""

    path: str
    indexed: bool
    message: str
    reason: str | None = None
    rule: str | None = None
    rule_file: str | None = None
    rule_line: int | None = None


def explain_indexing(project: Project, given: Parameters) -> Verdict:
    path, index = project.relative(given.path), project.index
    if file := index.file(path):
        trouble = index.parse_error(file)
        how = f"as {file.language or 'plain text'}, with the role {file.role}"
        return Verdict(path, True, f"`{path}` is indexed {how}. {trouble or ''}".strip())
    if not os.path.lexists(project.root / path):
        return _left_out(path, Exclusion(path, "missing"))
    walker, settings = project.indexer.new_walker(), project.config.core
    if exclusion := exclusion_of(walker, project.root, settings, path):
        return _left_out(path, exclusion)
    if (project.root / path).is_dir():
        count = len(index.files(below=path))
        message = f"No rule leaves out the folder `{path or '.'}`. Indexed files in it: {count:,}."
        return Verdict(path, bool(count), message)
    return _left_out(path, Exclusion(path, index.skip_reason(path) or "not_scanned"))


def _left_out(path: str, exclusion: Exclusion) -> Verdict:
    subject, reason, rule, file, line = exclusion
    cause = reason_in_words(reason, "it" if subject == path else f"`{subject}`")
    message = f"`{path}` is not indexed: {cause}."
    if file:
        message += f" See {file}:{line}" + (f": `{rule}`." if rule else ".")
    elif rule:
        message += f" The rule is `{rule}`, a default of the config."
    return Verdict(path, False, message, reason, rule, file, line)


EXPLAIN_INDEXING = Operation(
    name="explain_indexing",
    summary="Say whether a path is indexed and, if not, which rule leaves it out.",
    parameters=Parameters,
    run=explain_indexing,
    render=lambda verdict: verdict.message,
    command="indexing why",
)
