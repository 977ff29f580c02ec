"""SQL support: PostgreSQL, MySQL, SQLite and T-SQL."""

from kundun.api import Extractor, Language, Parser, Resolver, Rule, hookimpl

RULE_LANGUAGES = ("sql",)


def load_parser() -> Parser:
    from kundun_lang_sql.parser import SqlParser

    return SqlParser()


@hookimpl
def kundun_languages() -> list[Language]:
    return [Language(name="sql", patterns=("*.sql", "*.psql", "*.pgsql", "*.tsql", "*.ddl"))]


@hookimpl
def kundun_extractors() -> list[Extractor]:
    return [Extractor(language="sql", version=2, load=load_parser)]


@hookimpl
def kundun_resolvers() -> list[Resolver]:
    from kundun_lang_sql.resolver import RESOLVER

    return [RESOLVER]


@hookimpl
def kundun_rules() -> tuple[Rule, ...]:
    from kundun_lang_sql.rules import RULES

    return RULES
