"""The commands that test and lint a Go project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import Package, Toolchain


def commands(_: Package) -> Iterator[str]:
    yield from ("go test ./...", "go test -race ./...", "go vet ./...", "golangci-lint run")


TOOLCHAIN = Toolchain(("go",), "go.mod", commands)
