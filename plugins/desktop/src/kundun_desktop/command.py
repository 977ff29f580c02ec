"""`kundun autostart`."""

import sys
from typing import Literal

import attrs
import click

from kundun.api import InvalidArgument, Operation, Project, param


@attrs.frozen(kw_only=True)
class AutostartParameters:
    state: Literal["on", "off"] | None = param(None, help="on or off.", positional=True)
    yes: bool = param(False, help="Do not ask first.")


def autostart(project: Project, given: AutostartParameters) -> dict[str, bool]:
    from kundun_desktop.login import LoginItem

    item = LoginItem(project)
    if given.state == "on" and not given.yes and not sys.stdin.isatty():
        raise InvalidArgument("There is no terminal to ask on.", "Pass --yes to agree.")
    if given.state == "off":
        item.choose(False)
    elif given.state == "on":
        item.choose(given.yes or click.confirm(item.question, err=True))
    return {"startsAtLogin": item.exists()}


AUTOSTART = Operation(
    name="autostart",
    summary="Show or set whether this project's Control Center opens when you log in.",
    parameters=AutostartParameters,
    run=autostart,
    command="autostart",
    effect="write",
    local=True,
)
