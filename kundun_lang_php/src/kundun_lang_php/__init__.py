"""PHP support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework
    from kundun_contracts.toolchains import Toolchain

RULE_LANGUAGES = ("php",)


def load_parser() -> Parser:
    from kundun_lang_php.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="php", patterns=("*.php", "*.phtml"), interpreters=("php",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="php", version=3, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_php.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_php.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_php.toolchain import TOOLCHAIN

    return [TOOLCHAIN]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_php.frameworks import FRAMEWORKS
    from kundun_lang_php.frameworks.links import LINKS
    from kundun_lang_php.models import ELOQUENT

    return [*FRAMEWORKS, ELOQUENT, *LINKS]
