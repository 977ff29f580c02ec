"""The commands that test and lint a .NET project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import Package, Toolchain


def commands(_: Package) -> Iterator[str]:
    yield from ("dotnet build", "dotnet test", "dotnet format --verify-no-changes")


TOOLCHAIN = Toolchain(("csharp",), None, commands)
