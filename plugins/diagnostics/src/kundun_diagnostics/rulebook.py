"""The rules in force: those that are installed, as the config adjusts them."""

import zlib
from collections.abc import Set
from functools import cache
from typing import NamedTuple, get_args

import attrs

from kundun.api import Document, Index, Project, Rule, Severity, did_you_mean
from kundun_diagnostics.dependencies import folders_using, may_use
from kundun_diagnostics.settings import Settings

SEVERITIES: tuple[Severity, ...] = get_args(Severity)  # the mildest first
DEBUG_CALL = "/debug-call"
HOOK = "kundun_rules"


class RuleFailure(NamedTuple):
    """A rule, or a whole plugin, that gave no answer. The path is one of the `files`."""

    code: str
    reason: str
    files: int = 0
    relative_path: str | None = None

    def sentence(self) -> str:
        more = f" and {self.files - 1:,} more" if self.files > 1 else ""
        where = f" on {self.relative_path}{more}" if self.relative_path else ""
        return f"{self.code} failed{where}, so findings may be missing: {self.reason}"


class Rulebook:
    """The installed rules. Those against debugging calls are in force only `for_change`.

    index:     a view to read in place of the project's, which a first use would bring up to date.
    languages: the only ones that will be checked, which spares the import of other packs' rules.
    """

    def __init__(
        self,
        project: Project,
        index: Index | None = None,
        *,
        for_change: bool = False,
        languages: Set[str] | None = None,
    ) -> None:
        self._project = project
        self._index = index
        self._plugins = project.plugins
        self.settings = project.settings(Settings).diagnostics
        self.installed: dict[str, Rule] = {}
        self.plugin_of: dict[str, str] = {}
        for plugin, rule in project.plugins.each(HOOK, Rule, only=_plugins_for(project, languages)):
            if rule.code in self.installed:
                project.plugins.fail(plugin, HOOK, f"Another rule has the code {rule.code}.")
            elif rule.severity not in SEVERITIES:
                choices = ", ".join(SEVERITIES)
                project.plugins.fail(plugin, HOOK, f"{rule.code} needs a severity of {choices}.")
            else:
                severity = self.settings.severities.get(rule.code, rule.severity)
                self.installed[rule.code] = attrs.evolve(rule, severity=severity)
                self.plugin_of[rule.code] = plugin
        self.by_language: dict[str, list[Rule]] = {}
        for rule in filter(self.is_on, self.installed.values()):
            if not for_change and rule.code.endswith(DEBUG_CALL):
                continue
            for language in filter(project.languages.is_on, rule.languages):
                if languages is None or language in languages:
                    self.by_language.setdefault(language, []).append(rule)
        self._releases = project.state(Releases)
        self.recipe = cache(self._recipe)

    def is_on(self, rule: Rule) -> bool:
        return self.settings.rules.get(rule.code, True)

    def rules_for(self, document: Document) -> list[Rule]:
        """Return the rules for a file, without those of frameworks that it does not use."""
        return [
            rule
            for rule in self.by_language.get(document.language, ())
            if not rule.packages or may_use(self._folders(rule), document.path)
        ]

    def _folders(self, rule: Rule) -> dict[str, bool]:
        if not rule.packages:
            return {}
        return folders_using(self._index or self._project.index, rule.packages)

    def release(self, rule: Rule) -> str | None:
        """Return a rule's distribution and version, or None if it comes from no installed one."""
        return self._releases[self.plugin_of[rule.code]]

    def _recipe(self, language: str) -> int:
        """Return a number that changes when this language's files would be checked differently."""
        parts = sorted(
            (rule.code, rule.version, rule.severity, rule.message, self.release(rule))
            for rule in self.by_language[language]
        )
        folders = [sorted(self._folders(rule).items()) for rule in self.by_language[language]]
        return zlib.crc32(repr((parts, folders)).encode())

    def broken_plugins(self) -> list[RuleFailure]:
        """Return the plugins whose rules are missing, or which may have some and did not load."""
        return [
            RuleFailure(f"plugin {failure.plugin}", failure.reason)
            for failure in self._plugins.failures
            if failure.during in (HOOK, "loading")
        ]

    def config_warnings(self) -> list[str]:
        named = {**self.settings.rules, **self.settings.severities}
        return [
            f"The config names `{code[:80]}`, which no installed rule has. "
            f"{did_you_mean(code, self.installed)}".strip()
            for code in [code for code in named if code not in self.installed][:20]
        ]


def _plugins_for(project: Project, languages: Set[str] | None) -> set[str]:
    """Return the plugins, but for those whose `RULE_LANGUAGES` have none of some languages."""
    plugins = set(project.plugins.names)
    if languages is None:
        return plugins
    stated = project.plugins.constants("RULE_LANGUAGES")
    return plugins - {plugin for plugin, own in stated.items() if languages.isdisjoint(own)}


class Releases(dict[str, str | None]):
    """Each plugin's distribution, read from the disk once."""

    def __init__(self, project: Project) -> None:
        self._plugins = project.plugins

    def __missing__(self, plugin: str) -> str | None:
        return self.setdefault(plugin, self._plugins.distribution(plugin))
