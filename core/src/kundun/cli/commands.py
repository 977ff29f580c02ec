"""click commands, derived from declarations when they are asked for."""

import json
from typing import Any

import attrs
import click

from kundun import __version__
from kundun.cli.options import arguments_from, click_parameter, global_options
from kundun.declarations.operations import Operation
from kundun.runtime.dispatch import render
from kundun.runtime.host import Command, Host
from kundun.system.stamps import HEAD_START
from kundun.values.conversion import structure_arguments
from kundun.values.errors import did_you_mean
from kundun.values.parameters import parameters_of
from kundun.values.rendering import printable
from kundun.values.replies import to_reply

Declared = Operation[Any, Any] | Command[Any, Any]
HELP = "Index a project, answer questions about its code, and remember what was decided."
SETTINGS = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


class Commands(click.Group):
    """The commands that start with `prefix`. Finding one imports as few plugins as it can."""

    def __init__(self, host: Host, prefix: str = "") -> None:
        super().__init__(
            prefix.strip() or "kundun",
            params=global_options(host),
            help=None if prefix else HELP,
            context_settings=SETTINGS,
        )
        self._host = host
        self._prefix = prefix
        if not prefix:
            click.version_option(__version__, "--version", message="kundun %(version)s")(self)

    def list_commands(self, ctx: click.Context | None) -> list[str]:
        lines = (declared.command or "" for declared in self._host.declarations())
        own = (line.removeprefix(self._prefix) for line in lines if line.startswith(self._prefix))
        return sorted({command.split()[0] for command in own if command})

    def _first_match(self, words: str) -> Declared | None:
        """Return the command of these words, or the first that starts with them."""
        for declared in self._host.declarations(first=words.partition(" ")[0]):
            if declared.command and f"{declared.command} ".startswith(f"{words} "):
                return declared
        return None

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        words = self._prefix + cmd_name
        declared = self._first_match(words)
        if declared is None:
            return None
        if declared.command == words:
            return _command(self._host, declared)
        return Commands(self._host, f"{words} ")

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        words = self._prefix + args[0]
        declared = self._first_match(words)
        if declared is None and not ctx.resilient_parsing:
            offer = did_you_mean(args[0], self.list_commands(ctx))
            ctx.fail(f"There is no command `{words[:80]}`. {offer}".strip())
        if isinstance(declared, Command) and declared.extensible:
            for position, word in enumerate(args[1:], 1):
                if longer := self._first_match(f"{words} {word}"):
                    rest = args[1:position] + args[position + 1 :]
                    return f"{args[0]} {word}", _command(self._host, longer), rest
        return super().resolve_command(ctx, args)

    def get_short_help_str(self, limit: int = 45) -> str:
        return ", ".join(self.list_commands(None))


def _command(host: Host, declared: Declared) -> click.Command:
    parameters = parameters_of(declared.parameters)

    def run(**given: Any) -> int:
        host.admit(declared)
        if not _is_instant_question(declared, given):
            HEAD_START.cancel()
        return _execute(host, declared, arguments_from(parameters, given, host.console))

    argument_help = "\n".join(
        f"{parameter.flag.upper()}: {parameter.options.help}"
        for parameter in parameters
        if parameter.options.positional and parameter.options.help
    )
    paragraphs = (declared.summary, declared.details, argument_help and f"\b\n{argument_help}")
    lenient = isinstance(declared, Command) and declared.ignores_unknown_options
    return click.Command(
        (declared.command or "").rpartition(" ")[2],
        callback=run,
        params=[*map(click_parameter, parameters), *global_options(host)],
        help="\n\n".join(filter(None, paragraphs)),
        short_help=declared.summary.partition(". ")[0].removesuffix(".") + ".",
        context_settings=SETTINGS
        | {"ignore_unknown_options": lenient, "allow_extra_args": lenient},
    )


def _is_instant_question(declared: Declared, given: dict[str, Any]) -> bool:
    """Return whether the sweep made at the start will do: it neither writes nor awaits input."""
    only_reads = isinstance(declared, Command) or declared.effect == "read"
    return declared.forwardable and only_reads and "-" not in given.values()


def _execute(host: Host, declared: Declared, arguments: dict[str, object]) -> int:
    if isinstance(declared, Operation):
        caller = attrs.evolve(host.caller, wants_text=not host.wants_json)
        value, reply = host.project().dispatch(declared.name, arguments, caller)
    else:
        if not declared.works_when_disabled:
            host.require_enabled(declared, host.enabled_plugins)
        value = declared.run(host, structure_arguments(declared.parameters, arguments, local=True))
        if value is None:
            return 0
        reply = {"ok": True, **to_reply(value)}
    if host.wants_json:
        host.console.echo(json.dumps(reply, ensure_ascii=False))
    elif text := render(declared.render, value):
        host.console.echo(printable(text))
    for note in reply.get("notes", ()):
        host.console.echo(f"note: {printable(note)}", err=True)
    return declared.exit_code(value) if declared.exit_code else 0
