"""`kundun init`."""

import json
import os
from pathlib import Path

import attrs

from kundun.config.settings import CoreSettings
from kundun.project.project import Project
from kundun.runtime.host import Command, Host
from kundun.system.files import write_atomically
from kundun.system.paths import CONFIG_FILE, ROOT_VARIABLE, NoProject
from kundun.values.parameters import param


@attrs.frozen(kw_only=True)
class InitParameters:
    name: str | None = param(None, help="The project's name.", max_length=200)
    force: bool = param(False, help="Replace the config with the defaults. Memories stay.")


@attrs.frozen(kw_only=True)
class Initialised:
    project_root: Path
    project_name: str
    config_path: Path
    database_path: Path
    config_written: bool


def init(host: Host, given: InitParameters) -> Initialised:
    project = _found_or_here(host)
    config_path = project.root / CONFIG_FILE
    fresh = given.force or not os.path.lexists(config_path)
    if fresh:
        defaults = CoreSettings()
        values = {
            "projectName": given.name or project.root.name,
            "include": defaults.include,
            "exclude": defaults.exclude,
            "maxFileSizeKb": defaults.max_file_size_kb,
        }
        write_atomically(config_path, json.dumps(values, indent=2, ensure_ascii=False) + "\n")
    elif given.name:
        project.update_config({"projectName": given.name})
    with project.scope(host.caller):
        database_path = Path(project.knowledge.db.filename)
    return Initialised(
        project_root=project.root,
        project_name=project.name,
        config_path=config_path,
        database_path=database_path,
        config_written=fresh or bool(given.name),
    )


def _found_or_here(host: Host) -> Project:
    try:
        return host.project()
    except NoProject:
        if host.named_root or os.environ.get(ROOT_VARIABLE):
            raise
        return host.project(Path.cwd())


def render(result: Initialised) -> str:
    kept = "" if result.config_written else " (kept; --force replaces it)"
    return (
        f"{result.project_name} is ready at {result.project_root}\n"
        f"Config: {result.config_path}{kept}\n"
        f"Store:  {result.database_path}"
    )


INIT = Command(
    command="init",
    summary="Write a config file and create the project's store.",
    details="Optional in a git repository. Outside any project, the current folder becomes one.",
    parameters=InitParameters,
    run=init,
    render=render,
)
