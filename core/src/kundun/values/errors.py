"""Errors that a user or an agent can act on."""

from collections.abc import Iterable
from typing import ClassVar

from kundun.values.masking import mask_secrets
from kundun.values.rendering import printable

PART_CHARACTERS = 4_000


class KundunError(Exception):
    """A failure with its cause and its fix, both whole sentences. The code is for programs."""

    code: str = "error"
    exit_code: ClassVar[int] = 1

    def __init__(self, cause: str, fix: str = "", *, code: str | None = None) -> None:
        cause, fix = mask_secrets(cause), mask_secrets(fix)  # either may quote a user's text
        super().__init__(f"{cause} {fix}".strip())
        self.cause = cause
        self.fix = fix
        if code:
            self.code = code

    def reply(self) -> dict[str, object]:
        """Return the error as a reply, cut and made printable: it may quote a user's text."""
        parts = (
            text if len(text) <= PART_CHARACTERS else f"{text[:PART_CHARACTERS]}…"
            for text in (self.cause, self.fix)
        )
        message = printable(" ".join(parts).strip())
        return {"ok": False, "error": {"code": self.code, "message": message}}


class InvalidArgument(KundunError):
    """The caller asked in a way that can never work."""

    code = "invalid_argument"
    exit_code = 2


class NotFound(KundunError):
    """The thing that the caller named does not exist."""

    code = "not_found"


def nearest(name: str, known: Iterable[str], count: int = 1) -> list[str]:
    """Return the known names that a misspelt one most resembles, best first."""
    from difflib import get_close_matches

    by_folded = {candidate.casefold(): candidate for candidate in known}
    return [
        by_folded[match] for match in get_close_matches(name[:200].casefold(), by_folded, count)
    ]


def did_you_mean(name: str, known: Iterable[str], count: int = 1) -> str:
    """Return a sentence that offers the nearest names, or nothing when none is near."""
    matches = nearest(name, known, count)
    return f"Did you mean {' or '.join(f'`{match}`' for match in matches)}?" if matches else ""


def describe(error: BaseException) -> str:
    """Return one line about any exception, fit to show to a user."""
    if isinstance(error, KundunError):
        return str(error)
    return mask_secrets(f"{type(error).__name__}: {error}")
