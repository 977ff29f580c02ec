"""Refresh the index for a call, for as long as its caller will wait."""

import threading
import time
from contextlib import suppress

from kundun.index.indexer import PROGRESS_POLL_SECONDS, Indexer
from kundun.index.writing.refresh import Stopped
from kundun.project.calls import Call
from kundun.values.caller import Progress

PAUSED = "Indexing is paused, so this answer may be stale. `kundun indexing resume` ends the pause."
BUSY = "Another process is updating the index, so this answer may be stale."


def catch_up(indexer: Indexer, call: Call) -> None:
    wait_limit, progress = call.caller.wait_limit, call.caller.progress
    if indexer.paused:
        call.notes.append(PAUSED)
    elif wait_limit is None or indexer.meta().get("complete"):
        if indexer.refresh(progress=progress, wait=wait_limit != 0) is None:
            call.notes.append(BUSY)
    elif not (wait_limit and _await_first_index(indexer, wait_limit, progress)):
        meta = indexer.meta()
        call.extras["indexing"] = {"done": meta.get("done", 0), "total": meta.get("total", 0)}


def _await_first_index(indexer: Indexer, seconds: float, progress: Progress | None) -> bool:
    """Build it on another thread, which goes on after this call has answered."""
    errors: list[Exception] = []

    def build() -> None:
        try:
            with suppress(Stopped):
                indexer.refresh()
        except Exception as error:
            errors.append(error)

    thread = threading.Thread(name="kundun-first-index", target=build, daemon=True)
    thread.start()
    deadline = time.monotonic() + seconds
    while thread.is_alive() and time.monotonic() < deadline:
        thread.join(PROGRESS_POLL_SECONDS)
        indexer.relay_progress(progress)
    if errors:
        raise errors[0]
    return not thread.is_alive()
