"""Find the declarations that load, yet can never work. This loads every grammar."""

import inspect
from collections.abc import Callable, Sequence
from contextlib import suppress
from types import UnionType
from typing import Any, Union, get_args, get_origin

import attrs
import msgspec

from kundun.declarations.rules import Rule
from kundun.system.plugins import PluginFailure, Plugins
from kundun.values.errors import did_you_mean
from kundun.values.languages import CheckedParser, Extractor, Language
from kundun.values.lazy import lazy


def find_mistakes(plugins: Plugins) -> list[PluginFailure]:
    """Return all that is wrong with the plugins, their failures to load included."""
    plugins.check()
    for hook, specification in plugins.specifications().items():
        _check_declarations(plugins, hook, _declared_classes(specification))
    languages = {lang.name: lang for lang in plugins.collect("kundun_languages", Language)}

    def require_language(plugin: str, subject: str, name: str) -> None:
        if name not in languages:
            reason = f"No plugin declares the language `{name}`. {did_you_mean(name, languages)}"
            plugins.fail(plugin, subject, reason.strip())

    stated = plugins.constants("RULE_LANGUAGES")
    for plugin, rule in plugins.each("kundun_rules", Rule):
        for name in rule.languages:
            if plugin in stated and name not in stated[plugin]:
                plugins.fail(plugin, f"rule {rule.code}", f"`RULE_LANGUAGES` lacks `{name}`.")
            require_language(plugin, f"rule {rule.code}", name)
    for plugin, extractor in plugins.each("kundun_extractors", Extractor):
        subject = f"extractor {extractor.language}"
        require_language(plugin, subject, extractor.language)
        with plugins.isolated(plugin, subject):
            if mistakes := _parser_mistakes(extractor, languages.get(extractor.language)):
                plugins.fail(plugin, subject, " ".join(mistakes))
    return plugins.failures


def _declared_classes(specification: Callable[..., object]) -> tuple[type, ...]:
    """Return `A` and `B` for a hook that is to return `Iterable[A | B]`."""
    with suppress(NameError, KeyError, IndexError):  # another author's hook may lack annotations
        item = get_args(inspect.get_annotations(specification, eval_str=True)["return"])[0]
        options = get_args(item) if get_origin(item) in (Union, UnionType) else (item,)
        return tuple(get_origin(option) or option for option in options)
    return (object,)


def _check_declarations(plugins: Plugins, hook: str, classes: tuple[type, ...]) -> None:
    for plugin, declaration in plugins.each(hook, object):
        if not isinstance(declaration, classes):
            wanted = " or ".join(cls.__name__ for cls in classes)
            reason = f"It returns a {type(declaration).__name__}, where each must be a {wanted}."
            plugins.fail(plugin, hook, reason)
        for part in _parts(declaration):
            if isinstance(part, lazy):
                with plugins.isolated(plugin, part.name):
                    _ = part.function


def _parts(declaration: Any) -> Sequence[object]:
    if isinstance(declaration, msgspec.Struct):
        return msgspec.structs.astuple(declaration)
    if attrs.has(type(declaration)):
        return attrs.astuple(declaration, recurse=False)
    return declaration if isinstance(declaration, tuple) else [declaration]


def _parser_mistakes(extractor: Extractor, language: Language | None) -> list[str]:
    parser = extractor.load()
    if language is None or not isinstance(parser, CheckedParser):
        return []
    paths = (pattern.replace("*", "example") for pattern in language.patterns)
    return list(dict.fromkeys(mistake for path in paths for mistake in parser.mistakes(path)))
