"""The `kundun` program."""

import gc
import os
import sys


def main() -> None:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    if sys.platform == "win32":  # or a `git.exe` in the project would be found first
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    from kundun.cli.forwarding.client import forward

    if (code := forward(sys.argv[1:])) is not None:
        sys.exit(code)
    # Start-up makes many objects and no garbage, so collecting during it is wasted time.
    gc.set_threshold(100_000)
    from kundun.cli.program import run

    code = run(sys.argv[1:])
    gc.freeze()  # spares the interpreter a last collection as it exits
    sys.exit(code)
