"""The commands that test and lint a Python project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import Package, Toolchain

PYTHON_TOOLS = {"ruff": "ruff check .", "mypy": "mypy .", "pytest": "pytest"}


def commands(package: Package) -> Iterator[str]:
    settings = package.text("pyproject.toml")
    yield from (command for word, command in PYTHON_TOOLS.items() if word in settings)


TOOLCHAIN = Toolchain(("python",), "pyproject.toml", commands)
