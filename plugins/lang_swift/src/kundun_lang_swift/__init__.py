"""Swift support."""

from collections.abc import Iterable

from kundun.api import Extractor, Language, Parser, Resolver, hookimpl


def load_parser() -> Parser:
    from kundun_lang_swift.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="swift", patterns=("*.swift",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="swift", version=1, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_swift.resolver import RESOLVER

    return [RESOLVER]
