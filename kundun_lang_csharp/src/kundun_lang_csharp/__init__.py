"""C# support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework
    from kundun_contracts.toolchains import Toolchain

RULE_LANGUAGES = ("csharp",)


def load_parser() -> Parser:
    from kundun_lang_csharp.grammar import GRAMMAR

    return GRAMMAR


def load_razor() -> Parser:
    from kundun_lang_csharp.razor import RAZOR

    return RAZOR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [
        Language(name="csharp", patterns=("*.cs", "*.csx")),
        Language(name="razor", patterns=("*.razor", "*.cshtml"), family="csharp", part_of="csharp"),
    ]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [
        Extractor(language="csharp", version=2, load=load_parser),
        Extractor(language="razor", version=1, load=load_razor),
    ]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_csharp.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_csharp.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_csharp.toolchain import TOOLCHAIN

    return [TOOLCHAIN]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_csharp.frameworks import ASP_NET
    from kundun_lang_csharp.links import LINKS

    return [ASP_NET, LINKS]
