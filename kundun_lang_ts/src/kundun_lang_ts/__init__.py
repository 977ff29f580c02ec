"""TypeScript, JavaScript, Vue, Svelte and Astro support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl
from kundun_lang_ts.languages import FAMILY, INTERPRETERS, PATTERNS

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework
    from kundun_contracts.toolchains import Toolchain

RULE_LANGUAGES = tuple(PATTERNS)


def load_parser() -> Parser:
    from kundun_lang_ts.grammar import GRAMMAR

    return GRAMMAR


def load_astro() -> Parser:
    from kundun_lang_ts.grammar import ASTRO

    return ASTRO


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [
        Language(name=name, patterns=ends, interpreters=INTERPRETERS.get(name, ()), family=FAMILY)
        for name, ends in PATTERNS.items()
    ]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [
        Extractor(language=name, version=2, load=load_astro if name == "astro" else load_parser)
        for name in PATTERNS
    ]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_ts.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_ts.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_ts.toolchain import TOOLCHAIN

    return [TOOLCHAIN]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_ts.frameworks import FRAMEWORKS
    from kundun_lang_ts.frameworks.links import LINKS

    return [*FRAMEWORKS, *LINKS]
