"""`kundun plugins`."""

import attrs

from kundun.runtime.host import Command, Host
from kundun.system.plugins import PluginFailure
from kundun.values.parameters import NoParameters
from kundun.values.rendering import count_of

NAMING_FIELDS = ("code", "name", "command", "language", "family", "request", "__name__")
LISTED_NAMES = 6


@attrs.frozen(kw_only=True)
class LoadedPlugin:
    name: str
    distribution: str | None
    provides: dict[str, list[str]]


@attrs.frozen(kw_only=True)
class PluginReport:
    plugins: list[LoadedPlugin]
    failed: list[PluginFailure]
    disabled: list[str]


def list_plugins(host: Host, _: NoParameters) -> PluginReport:
    from kundun.commands.mistakes import find_mistakes

    plugins = host.enabled_plugins
    plugins.check()
    host.operations(plugins)  # reports names that two plugins claim

    def provided(plugin: str, hook: str) -> list[str]:
        return [_name(declared) for _, declared in plugins.each(hook, object, only=[plugin])]

    loaded = [
        LoadedPlugin(
            name=name,
            distribution=plugins.distribution(name),
            provides={
                hook.removeprefix("kundun_"): names
                for hook in plugins.hooks(name)
                if (names := provided(name, hook))
            },
        )
        for name in plugins.names
    ]
    return PluginReport(
        plugins=loaded, failed=find_mistakes(plugins), disabled=sorted(plugins.disabled)
    )


def _name(declaration: object) -> str:
    for field in NAMING_FIELDS:
        if value := getattr(declaration, field, None):
            return str(getattr(value, "__name__", value))
    return type(declaration).__name__


def render(report: PluginReport) -> str:
    lines = []
    for plugin in report.plugins:
        lines.append(f"{plugin.name} ({plugin.distribution or 'not installed as a distribution'})")
        for hook, names in plugin.provides.items():
            more = len(names) - LISTED_NAMES
            rest = f" and {count_of(more, 'other')}" if more > 0 else ""
            lines.append(f"  {hook}: {', '.join(names[:LISTED_NAMES])}{rest}")
    lines += [f"{name} (switched off in the config)" for name in report.disabled]
    lines += [f"FAILED {failure}" for failure in report.failed]
    return "\n".join(lines)


PLUGINS = Command(
    command="plugins",
    summary="Show which plugins are loaded, what each provides, and what failed.",
    parameters=NoParameters,
    run=list_plugins,
    render=render,
)
