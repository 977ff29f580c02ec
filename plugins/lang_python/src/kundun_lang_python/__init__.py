"""Python support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.frameworks import Framework
    from kundun_contracts.toolchains import Toolchain

RULE_LANGUAGES = ("python",)


def load_parser() -> Parser:
    from kundun_lang_python.grammar import GRAMMAR

    return GRAMMAR


def load_notebook() -> Parser:
    from kundun_lang_python.notebooks import NOTEBOOK

    return NOTEBOOK


@hookimpl
def kundun_languages() -> Iterable[Language]:
    patterns = ("*.py", "*.pyi", "*.pyw")
    return [
        Language(name="python", patterns=patterns, interpreters=("python", "pypy")),
        Language(name="notebook", patterns=("*.ipynb",), family="python", part_of="python"),
    ]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [
        Extractor(language="python", version=3, load=load_parser),
        Extractor(language="notebook", version=1, load=load_notebook),
    ]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_python.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_python.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_python.toolchain import TOOLCHAIN

    return [TOOLCHAIN]


@hookimpl(optionalhook=True)
def kundun_frameworks() -> Iterable["Framework"]:
    from kundun_lang_python.frameworks import FRAMEWORKS
    from kundun_lang_python.frameworks.links import LINKS
    from kundun_lang_python.models import DJANGO_MODELS

    return [*FRAMEWORKS, DJANGO_MODELS, *LINKS]
