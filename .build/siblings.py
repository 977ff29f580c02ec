"""Compute the root distribution's requirements on its workspace siblings.

The siblings are on no package index. uv finds them through `[tool.uv.sources]`, which pip
does not read, so a pip build of a checkout gets direct references. Other builds get pins.
"""

import os
import subprocess
import tomllib
from pathlib import Path

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.requirements import Requirement

PIP_CLONE_PREFIXES = ("pip-req-build-", "pip-install-", "pip-wheel-", "pip-download-")


def read_manifest(folder: Path) -> dict:
    with (folder / "pyproject.toml").open("rb") as file:
        return tomllib.load(file)


class Checkout:
    """The workspace members on disk. An sdist has none."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.folders: dict[str, Path] = {}
        self.needs: dict[str, set[str]] = {}
        for pattern in read_manifest(root)["tool"]["uv"]["workspace"]["members"]:
            for manifest in root.glob(f"{pattern}/pyproject.toml"):
                project = read_manifest(manifest.parent)["project"]
                self.folders[project["name"]] = manifest.parent
                self.needs[project["name"]] = {Requirement(r).name for r in project["dependencies"]}

    def references(self, names: list[str]) -> list[str]:
        """Name every sibling that is needed, however indirectly, so pip never asks an index."""
        wanted: set[str] = set()
        pending = set(names)
        while pending:
            wanted |= pending
            pending = {n for name in pending for n in self.needs[name] if n in self.folders}
            pending -= wanted
        return [f"{name} @ {self.location(name)}" for name in sorted(wanted)]

    def location(self, name: str) -> str:
        folder = self.folders[name]
        if not self.is_pips_own_clone():
            return folder.as_uri()
        # That clone is deleted after the build, while the wheel may stay in pip's cache.
        repository = f"{self.git('remote', 'get-url', 'origin')}@{self.git('rev-parse', 'HEAD')}"
        return f"git+{repository}#subdirectory={folder.relative_to(self.root).as_posix()}"

    def is_pips_own_clone(self) -> bool:
        names = (self.root.name, self.root.parent.name)
        return (self.root / ".git").exists() and any(
            name.startswith(PIP_CLONE_PREFIXES) for name in names
        )

    def git(self, *arguments: str) -> str:
        return subprocess.check_output(["git", "-C", self.root, *arguments], text=True).strip()


class Siblings(MetadataHookInterface):
    def update(self, metadata: dict) -> None:
        checkout = Checkout(Path(self.root).resolve())
        direct = bool(checkout.folders) and "PIP_BUILD_TRACKER" in os.environ

        def require(names: list[str]) -> list[str]:
            if direct:
                return checkout.references(names)
            return [f"{name}=={metadata['version']}" for name in names]

        extras = {name: [f"kundun-lang-{name}"] for name in self.config["languages"]}
        extras["all"] = [pack for packs in extras.values() for pack in packs]
        extras |= {name: [f"kundun-{name}"] for name in self.config["features"]}
        metadata["dependencies"] = require(self.config["required"])
        metadata["optional-dependencies"] = {
            extra: require(names) + self.config["outside"].get(extra, [])
            for extra, names in extras.items()
        }
