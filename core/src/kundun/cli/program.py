"""Run one command line, and turn every failure into a message and an exit code."""

import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress

import attrs
import click

from kundun.cli.commands import Commands
from kundun.cli.progress import ProgressBar
from kundun.runtime.dispatch import explain
from kundun.runtime.host import Host
from kundun.values.errors import InvalidArgument, KundunError
from kundun.values.rendering import printable

INTERRUPTED = 130
PIPE_CLOSED = 141


def run(arguments: Sequence[str], host: Host | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    host = host or Host()
    if sys.stderr and sys.stderr.isatty():
        host.caller = attrs.evolve(host.caller, progress=ProgressBar())
    try:
        code = Commands(host).main(
            list(arguments), prog_name="kundun", standalone_mode=False, windows_expand_args=False
        )
        return code if isinstance(code, int) else 0
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "kundun"
        failure: KundunError = InvalidArgument(error.format_message(), f"See `{command} --help`.")
        host.wants_json |= "--json" in arguments
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except Exception as error:
        if os.environ.get("KUNDUN_DEBUG"):
            raise
        failure = explain(error)
    finally:
        host.close()
    with suppress(OSError):
        click.echo(f"kundun: {printable(str(failure))}", err=True)
        if host.wants_json:
            click.echo(json.dumps(failure.reply(), ensure_ascii=False))
    return failure.exit_code
