"""`kundun trust`."""

import attrs

from kundun.config.values import config_keys, value_at
from kundun.declarations.operations import Operation
from kundun.project.project import Project
from kundun.system.paths import CONFIG_FILE
from kundun.values.conversion import fold
from kundun.values.errors import NotFound
from kundun.values.parameters import param


@attrs.frozen(kw_only=True)
class TrustParameters:
    key: str | None = param(None, help="A dotted config key.", positional=True, max_length=200)
    revoke: bool = param(False, help="Take the consent back.")


def trust(project: Project, given: TrustParameters) -> dict[str, dict[str, str]]:
    key = given.key and _as_declared(project, given.key)
    if key and given.revoke:
        project.consent.revoke(key)
    elif key:
        value = value_at(project.config.values, key)
        if value is None:
            raise NotFound(
                f"{CONFIG_FILE} does not set `{key}`.",
                "Give the key as the message that asked for consent spelt it.",
            )
        project.consent.grant(key, value)
    return {"trusted": project.consent.granted()}


def _as_declared(project: Project, key: str) -> str:
    """Return the spelling under which consent is asked for. The config accepts several."""
    declared = config_keys(project.host.plugins.collect("kundun_settings", type))
    return next((name for name, _ in declared if fold(name) == fold(key)), key)


def render(result: dict[str, dict[str, str]]) -> str:
    lines = [f"{key} = {value}" for key, value in result["trusted"].items()]
    return "\n".join(lines) or "Nothing is trusted in this project."


TRUST = Operation(
    name="trust",
    summary="Allow a config value that needs your consent, or list those allowed.",
    details="Those are values that reach outside the project or would lift your rules. Consent "
    "is kept in your own data folder and holds for that exact value only.",
    parameters=TrustParameters,
    run=trust,
    render=render,
    command="trust",
    effect="write",
    local=True,
)
