"""PHP support."""

from collections.abc import Iterable

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl


def load_parser() -> Parser:
    from kundun_lang_php.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="php", patterns=("*.php", "*.phtml"), interpreters=("php",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="php", version=1, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_php.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_php.rules import RULES

    return RULES
