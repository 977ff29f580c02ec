"""The config keys of tasks."""

import attrs

from kundun.api import param


@attrs.frozen(kw_only=True)
class TaskCleanup:
    archive_completed_tasks_after_days: int = param(
        30, help="How long a completed task waits to be archived.", minimum=0, maximum=36_500
    )


@attrs.frozen(kw_only=True)
class TaskSettings:
    cleanup: TaskCleanup = TaskCleanup()
