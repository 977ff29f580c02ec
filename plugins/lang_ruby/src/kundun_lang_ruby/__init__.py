"""Ruby support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework

RULE_LANGUAGES = ("ruby",)


def load_parser() -> Parser:
    from kundun_lang_ruby.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    patterns = ("*.rb", "*.rake", "*.gemspec", "*.ru", "Rakefile", "Gemfile")
    return [Language(name="ruby", patterns=patterns, interpreters=("ruby",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="ruby", version=2, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_ruby.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_ruby.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_ruby.frameworks import FRAMEWORKS
    from kundun_lang_ruby.frameworks.links import LINKS
    from kundun_lang_ruby.models import ACTIVE_RECORD

    return [*FRAMEWORKS, ACTIVE_RECORD, *LINKS]
