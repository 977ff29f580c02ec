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
from kundun_agents.clients import CLIENTS
from kundun_agents.edits import ITS_FOLDER, Edit, Hooks, Instructions, Leftover
from kundun_agents.launcher import Launcher, launcher_for
from kundun_agents.parameters import FileEdit, InstallParameters, Report, UninstallParameters
from kundun_agents.settings_file import SettingsFile
from kundun_agents.setup import Setup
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

    def carry_out(self, *, dry_run: bool) -> list[FileEdit]:
        """Save the changed files, or in a dry run return their differences."""
        described = [file.describe(with_diff=dry_run) for file in self.changed]
        if dry_run:
            return described
        for file in self.changed:
            file.save()
            self._manifest[str(file.path)] = sorted(file.added)
            kept = {path: added for path, added in self._manifest.items() if added}
            write_atomically(self._manifest_file, json.dumps(kept, indent=2))
        return described


def _is_project_file(path: Path, root: Path) -> bool:
    """Whether a path is in the project and not in `.git`, whose files can run commands."""
    return path.is_relative_to(root) and ".git" not in map(str.lower, path.relative_to(root).parts)


def install(host: Host, given: InstallParameters) -> Report:
    project = host.project() if given.scope == "project" else None
    setup, launcher = _setup_for(project, given)
    plan, notes = Plan(setup.root), []
    names = given.client or _ask("Set up", _present_clients(), given)
    for name in names:
        edits = CLIENTS[name].edits(setup)
        for edit in edits:
            plan.file(edit).text = plan.edited(edit, adding=True)
        if setup.root and not edits[0].path.is_relative_to(setup.root):
            notes.append(
                f"{name} has no project settings, so it now serves this project everywhere."
            )
        if plan.changed and not given.dry_run:
            notes.append(CLIENTS[name].next_step)
    if names and project and (tools := project.service(OtherTools)):
        notes += tools.suggest_imports()
    files = plan.carry_out(dry_run=given.dry_run)
    if names and project and not given.dry_run:
        _mark_root(project)
        if launcher:
            launcher.save()
    return Report(list(names), given.dry_run, files, notes)


def uninstall(host: Host, given: UninstallParameters) -> Report:
    setup, _ = _setup_for(host.project() if given.scope == "project" else None, InstallParameters())
    plan = Plan(setup.root)
    edits = {name: client.edits(setup) for name, client in CLIENTS.items()}
    names = given.client or _ask(
        "Remove Kundun from", [name for name in edits if plan.has(edits[name][0])], given
    )
    staying = [edits[other] for other in edits if other not in names]
    for name in names:
        for edit in edits[name]:
            if not any(_is_needed(plan, edit, theirs) for theirs in staying):
                plan.file(edit).text = plan.edited(edit, adding=False)
    return Report(list(names), given.dry_run, plan.carry_out(dry_run=given.dry_run), [])


def _setup_for(project: Project | None, given: InstallParameters) -> tuple[Setup, Launcher | None]:
    launcher = launcher_for(project.root) if project and not given.portable else None
    program = ["kundun"] if given.portable else own_command()
    options = ["--tools", given.tools, "--replies", given.replies]
    root = project.root if project else None
    return Setup(root, [str(launcher.path)] if launcher else program, options), launcher


def _present_clients() -> list[str]:
    if found := [name for name, client in CLIENTS.items() if client.is_present()]:
        return found
    raise InvalidArgument("No client was found.", f"Name one of: {', '.join(CLIENTS)}.")


def _is_needed(plan: Plan, edit: Edit, clients_edits: Sequence[Edit]) -> bool:
    """Whether another client is installed, and has the same instructions or hooks."""
    entry = edit.edit if isinstance(edit, Leftover) else edit
    is_shared = isinstance(entry, Instructions | Hooks) and entry in clients_edits
    return is_shared and plan.has(clients_edits[0])


def _mark_root(project: Project) -> None:
    """Give a root that was only named a data folder, by which the server and hooks find it."""
    if not is_marked(project.root):
        project.data_path()


def _ask(verb: str, found: list[str], given: UninstallParameters) -> list[str]:
    if given.yes or given.dry_run or not found:
        return found
    if not sys.stdin.isatty():
        raise InvalidArgument(
            f"There is no terminal to ask on. Found: {', '.join(found)}.",
            "Name the clients, or pass --yes for all of these.",
        )
    return [name for name in found if click.confirm(f"{verb} {name}?", default=True, err=True)]
