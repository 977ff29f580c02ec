"""The core's config keys."""

import attrs

from kundun.values.parameters import param

NEVER_SOURCE = (
    "node_modules",
    "vendor",
    ".git",
    ".kundun",
    ".venv",
    "__pycache__",
    "dist",
    ".next",
)
DEFAULT_DATABASE = ".kundun/kundun.sqlite"
CENTURY_DAYS = 36_500


@attrs.frozen(kw_only=True)
class AutoScan:
    enabled: bool = param(False, help="Run a full scan on a timer while a server runs.")
    interval_minutes: float = param(
        10, help="Minutes between those scans.", minimum=0.01, maximum=525_600
    )


@attrs.frozen(kw_only=True)
class CleanupSettings:
    delete_deleted_files_after_days: int = param(
        7, help="How long a removed file stays on record.", minimum=0, maximum=CENTURY_DAYS
    )
    delete_unused_chunks_after_days: int = param(
        30, help="Accepted and without effect: a chunk goes when its text does.", minimum=0
    )
    delete_logs_after_days: int = param(
        14, help="How long logs, events and run history stay.", minimum=0, maximum=CENTURY_DAYS
    )
    vacuum_after_cleanup: bool = param(True, help="Compact the databases after a cleanup.")
    interval_hours: float = param(
        24, help="Hours between automatic cleanups.", minimum=0.001, maximum=8_760
    )
    after_scans: int = param(50, help="Also clean up after this many scans.", minimum=1)


@attrs.frozen(kw_only=True)
class CoreSettings:
    project_name: str | None = param(
        None, help="The default is the root folder's name.", max_length=200
    )
    database_path: str = param(
        DEFAULT_DATABASE, help="The knowledge store. Outside `.kundun/` it needs `kundun trust`."
    )
    include: tuple[str, ...] = param((), help="Paths from the root to index. Empty means all.")
    exclude: tuple[str, ...] = param(NEVER_SOURCE, help="Names or patterns to skip at any depth.")
    max_file_size_kb: int = param(512, help="Larger files are skipped.", minimum=1, maximum=16_384)
    scan_binary_files: bool = param(False, help="Record the name and size of binary files.")
    languages: dict[str, bool] = param(
        attrs.Factory(dict), help="A language set to false is searched as plain text only."
    )
    disabled_plugins: tuple[str, ...] = param(
        (), help="Plugins to switch off, by the names that `kundun plugins` shows.", max_length=200
    )
    enable_auto_cleanup: bool = param(True, help="Clean up without being asked.")
    auto_scan: AutoScan = AutoScan()
    cleanup: CleanupSettings = CleanupSettings()

    @property
    def max_file_bytes(self) -> int:
        return self.max_file_size_kb * 1024
