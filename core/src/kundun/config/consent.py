"""The user's consent to settings that reach beyond a project.

A cloned project's config is not trusted, so consent is kept in the user's own folder.
"""

import json
from pathlib import Path

from kundun.system.files import write_atomically
from kundun.values.conversion import fold
from kundun.values.errors import KundunError


def as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)


class Consent:
    """What the user has allowed for one project, by dotted config key and exact value."""

    def __init__(self, folder: Path) -> None:
        self._file = folder / "consent.json"

    def granted(self) -> dict[str, str]:
        try:
            return dict(json.loads(self._file.read_bytes()))
        except (OSError, ValueError, TypeError):
            return {}

    def allows(self, key: str, value: object) -> bool:
        return self.granted().get(key) == as_text(value)

    def require(self, key: str, value: str, risk: str) -> None:
        """Raise unless the user allowed this value. `risk` finishes "which would ..."."""
        if not self.allows(key, value):
            raise KundunError(
                f"The config sets `{key}` to {value[:200]}, which would {risk}.",
                f"If you want that, run `kundun trust {key}`. Otherwise remove the key.",
                code="consent_needed",
            )

    def grant(self, key: str, value: object) -> None:
        """Record consent. Call it only for what the user typed on a command line."""
        self._save(self.granted() | {key: as_text(value)})

    def revoke(self, key: str) -> None:
        granted = self.granted().items()
        self._save({name: value for name, value in granted if fold(name) != fold(key)})

    def _save(self, granted: dict[str, str]) -> None:
        write_atomically(self._file, json.dumps(granted, indent=2), mode=0o600)
