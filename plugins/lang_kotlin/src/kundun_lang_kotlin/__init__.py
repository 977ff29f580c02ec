"""Kotlin support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework


def load_parser() -> Parser:
    from kundun_lang_kotlin.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="kotlin", patterns=("*.kt", "*.kts"), family="java")]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="kotlin", version=1, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_kotlin.resolver import RESOLVER

    return [RESOLVER]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_kotlin.frameworks import LINKS, SPRING
    from kundun_lang_kotlin.jvm import JVM

    return [JVM, SPRING, LINKS]
