"""Install and uninstall. All edits are planned first, so one bad file leaves all untouched."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from kundun.api import (
    Host,
    InvalidArgument,
    KundunError,
    Project,
    is_marked,
    own_command,
    user_folder,
    write_atomically,
)
from kundun_agents.clients import CLIENTS, Setup
from kundun_agents.edits import ITS_FOLDER, Edit, Hooks, Instructions, Leftover
from kundun_agents.launcher import launcher_for
from kundun_agents.parameters import InstallParameters, Report, UninstallParameters
from kundun_agents.settings_file import SettingsFile
from kundun_contracts.sources import OtherTools


class Plan:
    def __init__(self, root: Path | None) -> None:
        self._root = root
        self._manifest_file = user_folder() / "installed.json"
        self._manifest: dict[str, list[str]] = {}
        with suppress(OSError, ValueError):
            self._manifest = json.loads(self._manifest_file.read_bytes())
        self._files: dict[Path, SettingsFile] = {}

    def file(self, edit: Edit) -> SettingsFile:
        """Return the file that an edit changes. Links are followed, but not out of the project."""
        path = Path(os.path.realpath(edit.path))
        root = self._root
        if root and edit.path.is_relative_to(root) and not _is_project_file(path, root):
            raise KundunError(
                f"{edit.path} is a link that leaves the project.",
                "Replace the link, or edit that file yourself. No file was changed.",
                code="unsafe_path",
            )
        if path not in self._files:
            added = set(self._manifest.get(str(path), ())) if path.exists() else set()
            above = enumerate(path.parents, 1)
            added.update(ITS_FOLDER * level for level, folder in above if not folder.exists())
            self._files[path] = SettingsFile(path, added)
        return self._files[path]

    def edited(self, edit: Edit, *, adding: bool) -> str:
        file = self.file(edit)
        try:
            return edit.add(file.text, file.added) if adding else edit.remove(file.text, file.added)
        except (ValueError, RecursionError) as error:
            raise file.unreadable(error) from None

    def has(self, edit: Edit) -> bool:
        with suppress(KundunError):
            return self.edited(edit, adding=False) != self.file(edit).text
        return False

    @property
    def changed(self) -> list[SettingsFile]:
        return [file for file in self._files.values() if file.is_changed]

    def save(self) -> None:
        for file in self.changed:
            file.save()
            self._manifest[str(file.path)] = sorted(file.added)
            kept = {path: added for path, added in self._manifest.items() if added}
            write_atomically(self._manifest_file, json.dumps(kept, indent=2))


def _is_project_file(path: Path, root: Path) -> bool:
    """Whether a path is in the project and not in `.git`, whose files can run commands."""
    return path.is_relative_to(root) and ".git" not in map(str.lower, path.relative_to(root).parts)


def set_up(host: Host, given: UninstallParameters) -> Report:
    """Install or, given no `InstallParameters`, uninstall."""
    adding = isinstance(given, InstallParameters)
    options = given if isinstance(given, InstallParameters) else InstallParameters()
    project = host.project() if given.scope == "project" else None
    launcher = launcher_for(project.root) if project and not options.portable else None
    program = ["kundun"] if options.portable else own_command()
    setup = Setup(
        project.root if project else None,
        [str(launcher.path)] if launcher else program,
        ["--tools", options.tools, "--replies", options.replies],
    )
    plan = Plan(setup.root)
    edits = {name: client.edits(setup) for name, client in CLIENTS.items()}
    names: Sequence[str] = given.client
    if not names:
        found = [
            n
            for n, client in CLIENTS.items()
            if (client.is_present() if adding else plan.has(edits[n][0]))
        ]
        names = _ask(found, given, adding)
    notes = []
    for name in names:
        for edit in edits[name]:
            others = (edits[other] for other in edits if other not in names)
            if adding or not any(_is_needed(plan, edit, theirs) for theirs in others):
                plan.file(edit).text = plan.edited(edit, adding=adding)
        if adding and setup.root and not edits[name][0].path.is_relative_to(setup.root):
            notes.append(
                f"{name} has no project settings, so it now serves this project everywhere."
            )
        if adding and not given.dry_run and plan.changed:
            notes.append(CLIENTS[name].next_step)
    if adding and names and project and (tools := project.service(OtherTools)):
        notes += tools.suggest_imports()
    files = [file.describe(with_diff=given.dry_run) for file in plan.changed]
    if not given.dry_run:
        plan.save()
        if adding and names and project:
            _mark_root(project)
            if launcher:
                launcher.save()
    return Report(list(names), given.dry_run, files, notes)


def _is_needed(plan: Plan, edit: Edit, clients_edits: Sequence[Edit]) -> bool:
    """Whether another client is installed, and has the same instructions or hooks."""
    entry = edit.edit if isinstance(edit, Leftover) else edit
    is_shared = isinstance(entry, Instructions | Hooks) and entry in clients_edits
    return is_shared and plan.has(clients_edits[0])


def _mark_root(project: Project) -> None:
    """Give a root that was only named a data folder, by which the server and hooks find it."""
    if not is_marked(project.root):
        project.data_path()


def _ask(found: list[str], given: UninstallParameters, adding: bool) -> list[str]:
    if not found and adding:
        raise InvalidArgument("No client was found.", f"Name one of: {', '.join(CLIENTS)}.")
    if given.yes or given.dry_run or not found:
        return found
    if not sys.stdin.isatty():
        raise InvalidArgument(
            f"There is no terminal to ask on. Found: {', '.join(found)}.",
            "Name the clients, or pass --yes for all of these.",
        )
    verb = "Set up" if adding else "Remove Kundun from"
    return [name for name in found if click.confirm(f"{verb} {name}?", default=True, err=True)]
