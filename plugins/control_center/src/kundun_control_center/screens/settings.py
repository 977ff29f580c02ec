"""Settings."""

from collections import defaultdict
from typing import Any

from kundun_control_center.hookspecs import Page
from kundun_control_center.visit import Visit


def load(visit: Visit) -> dict[str, Any]:
    reply = visit.call("get_settings")
    groups = defaultdict(list)
    for setting in reply["settings"]:
        groups[setting["key"].rpartition(".")[0] or "general"].append(setting)
    outdated = [key.rpartition(".")[2] for key in reply["needsRestart"]]
    return {"groups": groups, "languages": reply["languages"], "outdated": outdated}


PAGES = [
    Page(
        name="settings",
        title="Settings",
        template="settings.html",
        load=load,
        icon="M4 7h9M17 7h3M4 17h3M11 17h9M13 4.5h4v5h-4zM7 14.5h4v5H7z",
        order=100,
    )
]
