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
    # Start-up makes many objects and no garbage, so collecting during it is wasted time.
    gc.set_threshold(100_000)
    from kundun.cli.forwarding.client import forward, likely_root

    if (code := forward(sys.argv[1:])) is not None:
        sys.exit(code)
    from kundun.system.stamps import HEAD_START

    HEAD_START.begin(likely_root(sys.argv[1:]))
    try:
        from kundun.cli.program import run

        code = run(sys.argv[1:])
    finally:
        HEAD_START.cancel()
    _exit_without_teardown(code)


def _exit_without_teardown(code: int) -> None:
    """Leave the freeing of every module and object to the system, which is far quicker."""
    import atexit
    import threading
    from contextlib import suppress

    if sum(not thread.daemon for thread in threading.enumerate()) > 1:
        sys.exit(code)  # which waits for a plugin's thread
    atexit._run_exitfuncs()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # whoever wrote to it has been told
            stream.flush()
    os._exit(code)
