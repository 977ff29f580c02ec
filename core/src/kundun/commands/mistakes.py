"""Declarations that load, yet can never work. Finding them loads every grammar."""

from kundun.declarations.rules import Rule
from kundun.system.plugins import PluginFailure, Plugins
from kundun.values.errors import did_you_mean
from kundun.values.languages import CheckedParser, Extractor, Language


def find_mistakes(plugins: Plugins) -> list[PluginFailure]:
    """Return all that is wrong with the plugins, their failures to load included."""
    plugins.check()
    languages = {lang.name: lang for lang in plugins.collect("kundun_languages", Language)}

    def require_language(plugin: str, subject: str, name: str) -> None:
        if name not in languages:
            reason = f"No plugin declares the language `{name}`. {did_you_mean(name, languages)}"
            plugins.fail(plugin, subject, reason.strip())

    for plugin, rule in plugins.each("kundun_rules", Rule):
        for name in rule.languages:
            require_language(plugin, f"rule {rule.code}", name)
    for plugin, extractor in plugins.each("kundun_extractors", Extractor):
        subject = f"extractor {extractor.language}"
        require_language(plugin, subject, extractor.language)
        with plugins.isolated(plugin, subject):
            if mistakes := _parser_mistakes(extractor, languages.get(extractor.language)):
                plugins.fail(plugin, subject, " ".join(mistakes))
    return plugins.failures


def _parser_mistakes(extractor: Extractor, language: Language | None) -> list[str]:
    parser = extractor.load()
    if language is None or not isinstance(parser, CheckedParser):
        return []
    paths = (pattern.replace("*", "example") for pattern in language.patterns)
    return list(dict.fromkeys(mistake for path in paths for mistake in parser.mistakes(path)))
