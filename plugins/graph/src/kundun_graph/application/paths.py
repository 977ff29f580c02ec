"""Match the path of a request against the pattern of a route, in any framework's spelling."""

import re
from functools import lru_cache

HOLE = "\0"
"""Stands in a request's path for a part that is computed."""
PART = re.compile(
    r"(?P<slash>/?)(?:(?P<constant>\$\{[^{}]*\})"
    r"|(?P<parameter>\{(?:[^{}]|\{[^{}]*\})*\}|<[^<>]*>|\[{1,2}[^][]*\]{1,2}"
    r"|:[A-Za-z_]\w*(?:\((?![/.])[^()]*\))?[?*+]?|\*+\w*))|(?P<bracket>[()])|(?P<text>.)"
)
OPTIONAL_GROUP = re.compile(r"\{([/.:-][^{}]*)\}")  # as Express 5 writes it
WILDCARD = re.compile(r"\{?\*|<path:|\[+\.\.\.|.*(?:\.\.\.\}|:\.[*+]\}|\w[*+])$")
OPTIONAL = re.compile(r".*(?:\?\}?|=[^}]*\}|\]\]|\$\})$")
NUMBER = re.compile(r"<int:|.*(?::int\b|\\d\+|\[0-9\]\+)")
MAX_AMBIGUOUS_PARTS = 5  # each multiplies the ways to match
NEVER = re.compile("(?!)")


@lru_cache(maxsize=20_000)
def matcher(path: str) -> re.Pattern[str]:
    """Return a pattern for the paths, with no last slash, that a route's path stands for."""
    pieces, ambiguous = [], 0
    path = OPTIONAL_GROUP.sub(r"(\1)", path.rstrip("/").removesuffix("/{$}"))
    for part in PART.finditer(path):
        slash, parameter = part["slash"], part["parameter"]
        if part["constant"] or (parameter and WILDCARD.match(parameter)):
            pieces.append(f"(?:{slash}.*)?")
            ambiguous += 1
        elif parameter:
            value = f"[\\d{HOLE}]+" if NUMBER.match(parameter) else "[^/]+"
            pieces.append(f"(?:{slash}{value})?" if OPTIONAL.match(parameter) else slash + value)
            ends_segment = path[part.end() : part.end() + 1] in ("", "/", "(")
            if OPTIONAL.match(parameter) or not ends_segment:
                ambiguous += 1
        elif part["bracket"]:
            pieces.append("(?:" if part["bracket"] == "(" else ")?")
        elif path.startswith("/(", part.start()):  # the slash goes with the optional group
            pieces.append("/?")
        else:
            pieces.append(re.escape(part["text"]))
    if ambiguous > MAX_AMBIGUOUS_PARTS:
        return NEVER
    try:
        return re.compile("".join(pieces), re.IGNORECASE)
    except (re.error, RecursionError):  # its brackets do not pair up
        return NEVER


@lru_cache(maxsize=20_000)
def literal_words(path: str) -> list[str]:
    """Return the words that every matching path has."""
    required = re.sub(
        r"\(.*\)", " ", PART.sub(lambda part: part["text"] or part["bracket"] or " ", path)
    )
    return re.findall(r"\w+", required)


def last_word(path: str) -> str:
    """Return the last of a path's literal words, or nothing."""
    return "".join(literal_words(path)[-1:])


def last_phrase(path: str) -> str:
    """Return the last literal word with those that are joined to it, as in `notes.list`."""
    word = last_word(path)
    phrases = re.findall(rf"(?:\w+[.-])*{word}(?!\w)", with_holes(path)) if word else []
    return "".join(phrases[-1:]) or word


@lru_cache(maxsize=20_000)
def specificity(path: str) -> tuple[int, int]:
    """Return a rank for the routes that match one request: the more literal, the better."""
    parameters = [part["parameter"] or part["constant"] for part in PART.finditer(path)]
    wildcards = [text for text in parameters if text and (WILDCARD.match(text) or text[0] == "$")]
    return sum(map(len, literal_words(path))), -len(wildcards)


@lru_cache(maxsize=20_000)
def with_holes(path: str) -> str:
    """Return a pattern as a request's path, each parameter a hole."""
    return PART.sub(lambda part: part["text"] or part["bracket"] or part["slash"] + HOLE, path)


@lru_cache(maxsize=20_000)
def tails(path: str) -> list[tuple[str, str]]:
    """Return each split of a route's path into a head and a tail, the shortest head first."""
    starts = (part.start() for part in PART.finditer(path) if part[0].startswith("/"))
    return [(path[:start], path[start:]) for start in (*starts, len(path)) if start]
