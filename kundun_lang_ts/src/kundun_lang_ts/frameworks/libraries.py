"""What stores forward, and what Nuxt imports by itself."""

import re

from kundun.api import Index, Reference
from kundun_contracts.frameworks import Framework, MissingMember, refers_to
from kundun_lang_ts.languages import FAMILY

MADE_AS_STORE = re.compile(r"(?:\w+\.)?(?:create|createStore|createWithEqualityFn|defineStore)\.")
STATED_TYPE = re.compile(r"\.<of:(\w+)·")


def store_itself(missing: MissingMember) -> str | None:
    """A store's hook and its `getState` give its state: the declared type, and its own actions."""
    is_store = MADE_AS_STORE.match(missing.holder.type)
    if is_store and missing.name in (Reference.CALL, "getState"):
        types = [missing.holder.name, *STATED_TYPE.findall(missing.holder.type)[:1]]
        states = "¦".join(f"{name}·{Reference.INSTANCE}" for name in types)
        takes_selector = f"<fn:?·<fn:{states}>>"
        return "|".join(f"{name}.{Reference.INSTANCE}.{takes_selector}" for name in types)
    return None


def has_nuxt_config(index: Index) -> bool:
    return any(index.files_ending(f"nuxt.config.{ending}") for ending in ("ts", "js", "mjs"))


STORES = Framework(
    name="Pinia and Zustand",
    family=FAMILY,
    is_used=refers_to("zustand", "pinia", "defineStore"),
    forwards=store_itself,
)
NUXT = Framework(
    name="Nuxt",
    family=FAMILY,
    is_used=has_nuxt_config,
    auto_imports=r"(?:^|/)(?:composables|utils|stores)/[^/]+\.[cm]?[jt]s$",
)
