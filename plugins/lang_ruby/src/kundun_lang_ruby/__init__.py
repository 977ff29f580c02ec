"""Ruby support."""

from collections.abc import Iterable

from kundun.api import Extractor, Language, Parser, Resolver, hookimpl


def load_parser() -> Parser:
    from kundun_lang_ruby.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    patterns = ("*.rb", "*.rake", "*.gemspec", "*.ru", "Rakefile", "Gemfile")
    return [Language(name="ruby", patterns=patterns, interpreters=("ruby",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="ruby", version=1, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_ruby.resolver import RESOLVER

    return [RESOLVER]
