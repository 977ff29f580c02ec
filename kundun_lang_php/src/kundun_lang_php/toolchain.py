"""The commands that test and lint a PHP project."""

from collections.abc import Iterator

from kundun_contracts.toolchains import CHECK_SCRIPTS, Package, Toolchain

# A word in the name of the package that brings each command.
PHP_TOOLS = {
    "stan": "vendor/bin/phpstan analyse",
    "psalm": "vendor/bin/psalm",
    "php-cs-fixer": "vendor/bin/php-cs-fixer fix --dry-run",
}


def commands(package: Package) -> Iterator[str]:
    required = [*package.table("composer.json", "require-dev")]
    used = [
        command
        for word, command in PHP_TOOLS.items()
        if any(name.endswith(word) for name in required)
    ]
    yield from used or PHP_TOOLS.values()
    scripts = package.table("composer.json", "scripts")
    yield from (f"composer {name}" for name in CHECK_SCRIPTS if name in scripts)


TOOLCHAIN = Toolchain(("php",), "composer.json", commands)
