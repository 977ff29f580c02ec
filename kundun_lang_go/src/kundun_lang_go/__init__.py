"""Go support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework
    from kundun_contracts.toolchains import Toolchain

RULE_LANGUAGES = ("go",)


def load_parser() -> Parser:
    from kundun_lang_go.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [Language(name="go", patterns=("*.go",))]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language="go", version=1, load=load_parser)]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_go.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_go.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_go.toolchain import TOOLCHAIN

    return [TOOLCHAIN]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_go.frameworks import FRAMEWORKS
    from kundun_lang_go.links import LINKS

    return [*FRAMEWORKS, LINKS]
