"""The built-in pages. Each loads its data through operations, as any other client would."""

from kundun_control_center.screens import (
    code,
    dashboard,
    diagnostics,
    indexing,
    memory,
    monitoring,
    settings,
    tasks,
)

PAGES = [
    page
    for screen in (dashboard, monitoring, indexing, code, memory, tasks, diagnostics, settings)
    for page in screen.PAGES
]
