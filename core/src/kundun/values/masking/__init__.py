"""Hide keys, tokens and passwords before text is stored or returned.

One pass finds the words that a secret could start with, and a bounded pattern looks at each, so
masking is fast and linear. Lines keep their numbers and strings their quotes: masked code parses.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from kundun.values.masking.named import NAMES, named_value
from kundun.values.masking.shapes import SHAPES, Range, shaped_secret

if TYPE_CHECKING:
    from ahocorasick_rs import AhoCorasick

MASK = "[masked]"
TRIGGERS = [*SHAPES, *NAMES]


def mask_secrets(text: str, form: str = "prose") -> str:
    """Mask a text of some `Language.form`. In code, an unquoted value is a variable."""
    return _without(text, _secrets(text, form))


def mask_shapes(text: str) -> str:
    """Mask only what is a secret by its shape, in a text that mixes code with prose."""
    return _without(text, _secrets(text, None))


def mask_within(value: Any, mask: Callable[[str], str] = mask_secrets) -> Any:
    """Mask every text in a JSON value."""
    if isinstance(value, str):
        return mask(value)
    if isinstance(value, list):
        return [mask_within(item, mask) for item in value]
    if isinstance(value, dict):
        return {key: mask_within(item, mask) for key, item in value.items()}
    return value


def _without(text: str, secrets: Iterable[Range]) -> str:
    pieces: list[str] = []
    position = 0
    for start, end in sorted(secrets):
        if start >= position:
            pieces += (text[position:start], MASK)
        position = max(position, end)
    return "".join([*pieces, text[position:]]) if pieces else text


def _secrets(text: str, form: str | None) -> Iterator[Range]:
    # One ASCII character for each of the text's, so that positions carry over.
    lowered = text.encode("ascii", "replace").lower().decode("ascii")
    for number, start, _ in _finder().find_matches_as_indexes(lowered):
        trigger = TRIGGERS[number]
        if trigger in SHAPES:
            yield from shaped_secret(trigger, lowered, start)
        elif form:
            yield from named_value(trigger, lowered, start, form)


@cache
def _finder() -> "AhoCorasick":
    from ahocorasick_rs import AhoCorasick, MatchKind

    return AhoCorasick(TRIGGERS, matchkind=MatchKind.LeftmostFirst)
