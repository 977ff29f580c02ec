"""Near duplicates and likely contradictions of a new memory."""

import re
from typing import Literal, NamedTuple

import apsw

from kundun.api import keywords_of
from kundun_memory import fulltext, store
from kundun_memory.model import COMMIT_SOURCE, Memory
from kundun_memory.selection import live, without_commit_records

CANDIDATES = 10
REPORTED = 3
QUERY_WORDS = 24
NEAR_DUPLICATE = 0.6  # of the words of both
SAME_SUBJECT = 0.4
NEGATION = (
    r"(?i)\b(?:not|no|never|avoid|cannot|stop|without|disabled?|forbidden|não|nunca)\b|n['’]t\b"
)
NUMBER = r"\b\d+(?:\.\d+)*"


class Similar(NamedTuple):
    id: int
    title: str
    reason: Literal["duplicate", "contradiction"]
    provenance: str | None = None


def similar_to(db: apsw.Connection, memory: Memory, now: str) -> list[Similar]:
    if memory.source == COMMIT_SOURCE:
        return []
    others = without_commit_records(live(now)).narrowed("id != :own", own=memory.id)
    words = keywords_of(_text(memory))[:QUERY_WORDS]
    scores = fulltext.matches(db, words, others, CANDIDATES)
    candidates = sorted(store.select(db, others.among(scores)), key=lambda other: -scores[other.id])
    stems = _stems(db, _text(memory))
    found = []
    for other in candidates:
        theirs = _stems(db, _text(other))
        overlap = len(stems & theirs) / max(1, len(stems | theirs))
        same_title = memory.title.casefold() == other.title.casefold()
        if (same_title or overlap >= SAME_SUBJECT) and _disagree(memory, other):
            found.append(Similar(other.id, other.title, "contradiction", other.provenance))
        elif same_title or overlap >= NEAR_DUPLICATE:
            found.append(Similar(other.id, other.title, "duplicate", other.provenance))
    return found[:REPORTED]


def _text(memory: Memory) -> str:
    return f"{memory.title}\n{memory.content}"


def _stems(db: apsw.Connection, text: str) -> set[str]:
    return fulltext.stems(db, keywords_of(re.sub(NEGATION, " ", text)))


def _disagree(first: Memory, other: Memory) -> bool:
    """Whether only one has a negation, their figures differ, or their outcomes are opposite."""
    denials = {re.search(NEGATION, _text(memory)) is None for memory in (first, other)}
    ours, theirs = (set(re.findall(NUMBER, _text(memory))) for memory in (first, other))
    opposite_outcomes = {first.outcome, other.outcome} == {"worked", "failed"}
    return len(denials) == 2 or bool(ours - theirs and theirs - ours) or opposite_outcomes
