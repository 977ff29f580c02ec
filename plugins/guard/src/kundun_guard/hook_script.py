"""The lines that Kundun keeps in a git hook, between two marks."""

import re
import shlex
from pathlib import PurePath
from urllib.parse import quote

from kundun.api import own_command
from kundun_guard.parameters import BLOCKED

SHEBANG = "#!/bin/sh\n"
SHELL_SHEBANG = re.compile(r"#![^\n]*[/ ](ba|da|k|z|a)?sh( [^\r\n]*)?\n")
SET_ASIDE = ".before-kundun"
# What stands in the place of a hook that cannot take shell lines.
CALLER = f'{SHEBANG}if [ -x "$0{SET_ASIDE}" ]; then exec "$0{SET_ASIDE}" "$@"; fi\n'

# Only a violation stops the commit: a Kundun that is broken or gone must not. The subshell keeps
# its variables from the user's lines, and without GIT_DIR git finds the top from a subfolder.
BODY = """\
# Written by `kundun install git`. `kundun uninstall git` removes it.
(
  [ "${{KUNDUN_GUARD:-}}" != off ] && [ -d {root} ] || exit 0
  unset GIT_DIR
  {choice}
  "$@" --project-root {root} git-hook {hook} </dev/null || [ $? -ne {blocked} ]
) || exit 1
"""


OWN_INSTALL = "if [ -x {program} ]; then set -- {command}; else set -- kundun; fi"
# For a hook that the team shares, where not everyone has Kundun, nor at the same path.
ON_PATH = "command -v kundun >/dev/null || exit 0; set -- kundun"


def _marks(folder: str) -> tuple[str, str]:
    """Return the lines around a block. Each project of a repository has a block of its own."""
    name = f"kundun {quote(folder)}".strip()
    return f"# >>> {name} >>>\n", f"# <<< {name} <<<\n"


def without_block(script: str, folder: str) -> str:
    start, end = map(re.escape, _marks(folder))
    return re.sub(f"{start}.*?{end}", "", script, flags=re.DOTALL)


def with_block(
    script: str, folder: str, hook: str, *, shared: bool, top: PurePath | None = None
) -> str:
    """Return the script with Kundun's block first, since the user's lines may `exit` or `exec`.

    An installation below `top`, where git runs hooks, is named from there.
    """
    program, *arguments = own_command()
    program = PurePath(program).as_posix()
    if top and PurePath(program).is_relative_to(top):
        program = f"./{PurePath(program).relative_to(top).as_posix()}"
    own = OWN_INSTALL.format(
        program=shlex.quote(program), command=shlex.join([program, *arguments])
    )
    body = BODY.format(
        root=shlex.quote(f"./{folder}"),
        choice=ON_PATH if shared else own,
        hook=hook,
        blocked=BLOCKED,
    )
    start, end = _marks(folder)
    if start + body + end in script:
        return script
    rest = without_block(script, folder)
    shebang = "".join(rest.partition("\n")[:2]) if rest.startswith("#!") else ""
    return shebang + start + body + end + rest.removeprefix(shebang)
