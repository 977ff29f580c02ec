"""C and C++ support."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

if TYPE_CHECKING:
    from kundun_contracts.toolchains import Toolchain

CPP_EXTENSIONS = "cpp cc cxx c++ cppm ixx h hpp hh hxx h++ inl ipp tpp tcc ino"
RULE_LANGUAGES = ("c", "cpp")


def load_parser() -> Parser:
    from kundun_lang_cpp.grammar import GRAMMAR

    return GRAMMAR


@hookimpl
def kundun_languages() -> Iterable[Language]:
    return [
        Language(name="c", patterns=("*.c",), family="cpp", part_of="cpp"),
        Language(
            name="cpp", patterns=tuple(f"*.{extension}" for extension in CPP_EXTENSIONS.split())
        ),
    ]


@hookimpl
def kundun_extractors() -> Iterable[Extractor]:
    return [Extractor(language=name, version=2, load=load_parser) for name in ("c", "cpp")]


@hookimpl
def kundun_resolvers() -> Iterable[Resolver]:
    from kundun_lang_cpp.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> Iterable[Rule]:
    from kundun_lang_cpp.rules import RULES

    return RULES


@hookimpl(optionalhook=True)
def kundun_toolchains() -> Iterable["Toolchain"]:
    from kundun_lang_cpp.toolchain import TOOLCHAIN

    return [TOOLCHAIN]
