"""The formats in which a command can print its findings."""

import json
from typing import Literal

from kundun.api import to_reply

Format = Literal["text", "json", "sarif"]


def as_json(result: object) -> str:
    """Return a result for `--format json`, or its SARIF log if it has one."""
    reply = to_reply(result)
    return json.dumps(reply.get("sarif") or {"ok": True, **reply}, indent=2)
