"""Refresh the index for a call, for as long as its caller will wait."""

import math
import threading
import time
from contextlib import suppress

from kundun.index.indexer import PROGRESS_POLL_SECONDS, Indexer
from kundun.index.writing.refresh import Stopped
from kundun.project.calls import Call
from kundun.values.caller import Caller

PAUSED = "Indexing is paused, so this answer may be stale. `kundun indexing resume` ends the pause."
BUSY = "Another process is updating the index, so this answer may be stale."
FEW_FILES = 10


def catch_up(indexer: Indexer, call: Call) -> None:
    """Refresh the index, or else say in the call's reply that it may be behind."""
    caller, is_current = call.caller, True
    if indexer.paused:
        call.notes.append(PAUSED)
    elif caller.wait_limit is not None and not indexer.meta().get("complete"):
        is_current = caller.wait_limit > 0 and _await_refresh(indexer, caller, caller.wait_limit)
    elif caller.scan_limit is not None and caller.wait_limit != 0:
        is_current = _await_refresh(indexer, caller, math.inf)
    elif indexer.refresh(progress=caller.progress, wait=caller.wait_limit != 0) is None:
        call.notes.append(BUSY)
    if not is_current:
        meta = indexer.meta()
        call.extras["indexing"] = {"done": meta.get("done", 0), "total": meta.get("total", 0)}


def _is_long_scan(indexer: Indexer) -> bool:
    """Return whether a scan of more than a few files is under way. A walk alone is none."""
    meta = indexer.meta()
    return bool(meta.get("scanning")) and meta["total"] + meta.get("removing", 0) > FEW_FILES


def _await_refresh(indexer: Indexer, caller: Caller, seconds: float) -> bool:
    """Refresh on another thread, which goes on with its scan after the call has answered."""
    errors: list[Exception] = []
    abandoned = threading.Event()

    def refresh() -> None:
        try:
            with suppress(Stopped):
                while indexer.refresh(wait=False) is None and not abandoned.is_set():
                    pass  # each try waits a moment for whoever is scanning
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(name="kundun-refresh", target=refresh, daemon=True)
    thread.start()
    started = time.monotonic()
    scan_limit = math.inf if caller.scan_limit is None else caller.scan_limit
    while thread.is_alive():
        waited = time.monotonic() - started
        if waited > seconds or (waited >= scan_limit and _is_long_scan(indexer)):
            abandoned.set()
            return False
        thread.join(PROGRESS_POLL_SECONDS)
        indexer.relay_progress(caller.progress)
    if errors:
        raise errors[0]
    return True
