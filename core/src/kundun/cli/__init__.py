"""The `kundun` program."""

import atexit
import gc
import os
import sys


def main() -> None:
    if getattr(sys, "frozen", False):
        import multiprocessing

        multiprocessing.freeze_support()
    if sys.platform == "win32":  # or a `git.exe` in the project would be found first
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"
    # Start-up makes many objects and no garbage, so collecting during it is wasted time.
    gc.set_threshold(100_000)
    from kundun.cli.forwarding.client import forward

    if (code := forward(sys.argv[1:])) is not None:
        sys.exit(code)

    @atexit.register  # before any library's handler, so that it runs after them all
    def skip_teardown() -> None:
        """Leave the freeing of every module and object to the system, which is far quicker."""
        if code is not None:
            for stream in filter(None, (sys.stdout, sys.stderr)):
                stream.flush()
            os._exit(code)

    from kundun.cli.program import run

    code = run(sys.argv[1:])
    sys.exit(code)
