"""Rust support."""

from collections.abc import Iterable

from kundun.api import Extractor, Language, Parser, Resolver, hookimpl


def load_parser() -> Parser:
    from kundun_lang_rust.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="rust", patterns=("*.rs",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="rust", version=2, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_rust.resolver import RESOLVER

    return [RESOLVER]
