"""Run one command line, and turn every failure into a message and an exit code."""

import json
import os
from collections.abc import Sequence
from contextlib import AbstractContextManager, suppress

import attrs
import click

from kundun.cli.commands import Commands
from kundun.cli.progress import progress_bar
from kundun.project.project import Project
from kundun.runtime.dispatch import explain
from kundun.runtime.host import Host
from kundun.system.console import INTERRUPTED, PIPE_CLOSED, discard_output, write_utf8
from kundun.values.errors import InvalidArgument, KundunError
from kundun.values.rendering import printable


def run(arguments: Sequence[str], host: Host | None = None) -> int:
    """Run a command line as this process's own."""
    write_utf8()
    host = host or Host()
    host.caller = attrs.evolve(host.caller, progress=progress_bar() or host.caller.progress)
    host.while_serving = _accepting_commands
    return _run(arguments, host)


def _accepting_commands(project: Project) -> AbstractContextManager[None]:
    from kundun.cli.forwarding.server import accepting_commands

    return accepting_commands(_run, project)


def _run(arguments: Sequence[str], host: Host) -> int:
    try:
        code = Commands(host).main(
            list(arguments), prog_name="kundun", standalone_mode=False, windows_expand_args=False
        )
        return code if isinstance(code, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        host.console.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "kundun"
        failure: KundunError = InvalidArgument(error.format_message(), f"See `{command} --help`.")
        host.wants_json |= "--json" in arguments
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        discard_output()
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("KUNDUN_DEBUG"):
            raise
        failure = explain(error)
    finally:
        host.close()
    with suppress(OSError):
        host.console.echo(f"kundun: {printable(str(failure))}", err=True)
        if host.wants_json:
            host.console.echo(json.dumps(failure.reply(), ensure_ascii=False))
    return failure.exit_code
