"""The config keys of memory."""

import attrs

from kundun.api import param


@attrs.frozen(kw_only=True)
class Ranking:
    importance_weight: float = param(
        0.2,
        help="The share by which importance 100 raises a score, and importance 0 lowers it.",
        minimum=0,
        maximum=1,
    )
    recency_weight: float = param(
        0.3,
        help="The share of its score that an old bug, task or note loses.",
        minimum=0,
        maximum=1,
    )
    half_life_days: float = param(
        90, help="The age at which half of `recencyWeight` is lost.", minimum=0.01, maximum=36_500
    )
    stale_weight: float = param(
        0.3, help="The share of its score that a stale memory loses.", minimum=0, maximum=1
    )


@attrs.frozen(kw_only=True)
class Retention:
    delete_low_importance_memories_after_days: int = param(
        60,
        help="How long an expired memory stays on record. One of high importance stays for good.",
        minimum=0,
        maximum=36_500,
    )


@attrs.frozen(kw_only=True)
class MemorySettings:
    memory: Ranking = Ranking()
    cleanup: Retention = Retention()
