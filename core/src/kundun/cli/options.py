"""click options from declared parameters. Values stay text: the dispatcher converts them."""

from collections.abc import Iterable, Mapping
from typing import Any

import click
from click.shell_completion import CompletionItem

from kundun.runtime.host import Host
from kundun.system.console import Console
from kundun.system.paths import ROOT_VARIABLE
from kundun.values.conversion import split_list
from kundun.values.errors import InvalidArgument
from kundun.values.parameters import Parameter
from kundun.values.text import decode

METAVARS = {int: "N", float: "NUMBER"}
MAX_BYTES_PER_CHARACTER = 4


def global_options(host: Host) -> list[click.Parameter]:
    """Return the options that work both before and after a command."""

    def remember(_: click.Context, option: click.Parameter, value: object) -> None:
        if value and option.name:
            setattr(host, option.name, value)

    return [
        click.Option(
            ["--project-root", "named_root"],
            type=click.Path(),
            metavar="DIR",
            help=f"The project. Default: ${ROOT_VARIABLE}, else the one around this folder.",
            callback=remember,
            expose_value=False,
        ),
        click.Option(
            ["--json", "wants_json"],
            is_flag=True,
            help="Print one JSON object.",
            callback=remember,
            expose_value=False,
            is_eager=True,
        ),
    ]


def click_parameter(parameter: Parameter) -> click.Parameter:
    def complete(_: click.Context, __: click.Parameter, typed: str) -> list[CompletionItem]:
        choices = [
            CompletionItem(choice) for choice in parameter.choices if choice.startswith(typed)
        ]
        return choices if parameter.choices else [CompletionItem(typed, type="file")]

    if parameter.options.positional:
        shown = parameter.flag.upper() + ("..." if parameter.item_type else "")
        return click.Argument(
            [parameter.name],
            required=parameter.required,
            nargs=-1 if parameter.item_type else 1,
            metavar=shown if parameter.required else f"[{shown}]",
            shell_complete=complete,
        )
    flag = f"--{parameter.flag}"
    if parameter.type is bool:
        flags = flag if parameter.default is False else f"{flag}/--no-{parameter.flag}"
        return click.Option(
            [flags, parameter.name], is_flag=True, default=None, help=_help(parameter)
        )
    return click.Option(
        [flag, parameter.name],
        required=parameter.required,
        multiple=bool(parameter.item_type),
        metavar=METAVARS.get(parameter.item_type or parameter.type, "TEXT"),
        help=_help(parameter),
        shell_complete=complete,
    )


def _help(parameter: Parameter) -> str:
    parts = [parameter.options.help]
    if parameter.choices:
        parts.append(f"One of: {', '.join(parameter.choices)}.")
    if parameter.item_type:
        parts.append("Repeat it, or use commas." if parameter.options.split else "May be repeated.")
    if parameter.options.stdin:
        parts.append("`-` reads standard input.")
    if parameter.default and not parameter.required and not parameter.item_type:
        parts.append(f"Default: {parameter.default}.")
    return " ".join(filter(None, parts))


def arguments_from(
    parameters: Iterable[Parameter], given: Mapping[str, Any], console: Console
) -> dict[str, object]:
    arguments: dict[str, object] = {}
    for parameter in parameters:
        value = given[parameter.name]
        if parameter.item_type and value:
            split = parameter.options.split
            value = [item for text in value for item in split_list(text, split=split)]
        elif value == "-" and parameter.options.stdin:
            value = _read_stdin(parameter, console)
        if value is not None and value != ():
            arguments[parameter.name] = value
    return arguments


def _read_stdin(parameter: Parameter, console: Console) -> str:
    longest = parameter.options.max_length
    raw = console.read(longest * MAX_BYTES_PER_CHARACTER + 1)
    if len(raw) > longest * MAX_BYTES_PER_CHARACTER:
        raise InvalidArgument(
            f"Standard input is too long for `{parameter.flag}`.",
            f"Shorten it to {longest:,} characters.",
        )
    return decode(raw)
