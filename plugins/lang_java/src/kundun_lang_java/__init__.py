"""Java support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework

RULE_LANGUAGES = ("java",)


def load_parser() -> Parser:
    from kundun_lang_java.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="java", patterns=("*.java",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="java", version=2, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_java.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_java.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_java.frameworks import LINKS, SPRING
    from kundun_lang_java.generated import ENUMS, LOMBOK

    return [SPRING, LOMBOK, ENUMS, LINKS]
