"""The few memories that bear on a prompt, which is usually none.

A search always has a best hit. Here a memory must earn its place: the prompt names its code, or
shares rare words with it. `tests/benchmarks/prompts.py` measures how often that is right.
"""

import re
from math import log, log2
from posixpath import basename

import apsw

from kundun.api import Project, keywords_of
from kundun_memory import fulltext, store
from kundun_memory.anchors.mentions import mentions_in
from kundun_memory.model import Memory
from kundun_memory.selection import EVERY, Selection

PROMPT_CHARACTERS = 4_000
CANDIDATES = 20
CONTENT_WEIGHT = 0.4  # of a word that is in neither the title nor the tags
# A word that one memory alone has in its title counts 1. Longer prompts share more by chance.
EVIDENCE = 1.4
EVIDENCE_PER_DOUBLING = 0.35
SHORT_PROMPT_WORDS = 4
SMALL_STORE = 20  # added to the count of memories, so that a word of the first few is not common
MODULES = re.compile(r"(?<![\w.])(?:[a-z_]+\.){2,}")  # before a name: many names share them
# Words of any programming task.
GENERIC = frozenset(
    """
    add added adding adds after again all allow also any before better bug change changed changes
    check chore code create don feat file files fix fixed fixes get go implement improve improved
    improvement improvements instead issue just let like make more need new no not now ok only
    other out please refactor remove removed set some support test tests try tweak tweaked up
    update updated updates updating use used using via want work yes
    """.split()  # noqa: SIM905
)


def bearing_on(project: Project, prompt: str, selection: Selection) -> list[tuple[float, Memory]]:
    """Return each memory that bears on a prompt, with its evidence in multiples of the least."""
    db, text = project.knowledge.db, prompt[:PROMPT_CHARACTERS]
    keywords = keywords_of(MODULES.sub("", text))
    words = [word for word in keywords if len(word) > 1 and word not in GENERIC]
    hits = fulltext.matches(db, words, selection, CANDIDATES)
    if not hits:
        return []
    rarity, mentions = _rarity(db, fulltext.rarest(db, words)), set(mentions_in(text))
    least = EVIDENCE + EVIDENCE_PER_DOUBLING * max(0, log2(len(rarity) / SHORT_PROMPT_WORDS))
    scored = (
        (_evidence(db, memory, rarity) / least + bool(mentions & _code_names(memory)), memory)
        for memory in store.select(db, EVERY.among(hits))
    )
    return [(score, memory) for score, memory in scored if score >= 1]


def _rarity(db: apsw.Connection, words: list[str]) -> dict[str, float]:
    """Return each word's inverse document frequency by its stem, scaled to 1 for the rarest."""
    size = store.count(db, EVERY) + SMALL_STORE
    return {
        stem: log(size / max(1, fulltext.count_holding(db, word))) / log(size)
        for word in words
        for stem in fulltext.stems(db, [word])
    }


def _evidence(db: apsw.Connection, memory: Memory, rarity: dict[str, float]) -> float:
    title, prose = (
        fulltext.stems(db, keywords_of(text))
        for text in (" ".join((memory.title, *memory.tags)), memory.prose[:PROMPT_CHARACTERS])
    )
    in_title = sum(rarity.get(stem, 0) for stem in title)
    elsewhere = CONTENT_WEIGHT * sum(rarity.get(stem, 0) for stem in prose - title)
    return in_title + min(elsewhere, in_title + CONTENT_WEIGHT)


def _code_names(memory: Memory) -> set[str | None]:
    return {
        name
        for anchor in memory.anchors
        for name in (
            (anchor.symbol, anchor.names[-1], anchor.target)
            if anchor.symbol
            else (anchor.path, basename(anchor.path))
        )
    }
