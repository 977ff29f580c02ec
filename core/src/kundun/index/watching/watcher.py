"""What the indexer asks of a watcher, on any system."""

from abc import ABC, abstractmethod

EVERYTHING = ""  # the root's path: whoever reports it asks for a sweep


class WatchingFailed(Exception):
    """The reason why this project has to be swept."""


class Watcher(ABC):
    """Reports changes in the folders that the walker enters, and so none in ignored ones.

    failure: why it has to be given up for good.
    doubt:   why it cannot vouch for the files at present, so that calls sweep.
    """

    failure: str | None = None
    doubt: str | None = None
    overflows = 0

    @property
    @abstractmethod
    def watch_count(self) -> int: ...

    @abstractmethod
    def watch(self, folder: str) -> None:
        """Report changes to this folder's entries from now on."""

    @abstractmethod
    def start_sweep(self) -> None: ...

    @abstractmethod
    def finish_sweep(self) -> None:
        """Give up the folders that the sweep no longer entered."""

    @abstractmethod
    def drain(self) -> set[str]:
        """Return every path that changed between the last call and this one, or `EVERYTHING`."""

    @abstractmethod
    def wait(self, seconds: float) -> bool:
        """Block until something has changed or the time is up."""

    @abstractmethod
    def close(self) -> None: ...
