"""The built-in pages. Each loads its data through operations, as any other client would."""

from kundun_control_center.screens import (
    changes,
    code,
    dashboard,
    definition,
    diagnostics,
    indexing,
    memory,
    monitoring,
    settings,
    tasks,
)

SCREENS = (
    dashboard,
    changes,
    monitoring,
    indexing,
    code,
    definition,
    memory,
    tasks,
    diagnostics,
    settings,
)
PAGES = [page for screen in SCREENS for page in screen.PAGES]
