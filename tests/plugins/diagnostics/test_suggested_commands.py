import json

import pytest


def manifest(**tables):
    return json.dumps({key.replace("_", "-"): table for key, table in tables.items()})


@pytest.mark.parametrize(
    ("files", "commands"),
    [
        ({"notes.md": "go test"}, []),
        ({"a.cs": ""}, ["dotnet build", "dotnet test", "dotnet format --verify-no-changes"]),
        (
            {"a.ts": "", "package.json": manifest(scripts={"lint": "eslint", "deploy": "x"})},
            ["npm run lint"],
        ),
        (
            {
                "my web/a.js": "",
                "my web/package.json": "\ufeff" + manifest(scripts={"test": "vitest"}),
                "pnpm-lock.yaml": "",
            },
            ["cd './my web' && pnpm run test"],
        ),
        ({"a.js": "", "package.json": manifest(scripts={"test": "echo no test specified"})}, []),
        ({"a.js": "", "package.json": '{"scripts": [1'}, []),
        (
            {
                "a.php": "",
                "composer.json": manifest(
                    require_dev={"larastan/larastan": "*"}, scripts={"test": "phpunit"}
                ),
                "package.json": manifest(scripts={"build": "vite"}),
            },
            ["vendor/bin/phpstan analyse", "composer test"],
        ),
    ],
)
def test_commands_fit_the_project(make_sandbox, files, commands):
    assert make_sandbox(files).call("run_diagnostics")["suggestedCommands"] == commands


def test_a_filter_narrows_the_commands(make_sandbox):
    sandbox = make_sandbox({"api/a.go": "package a", "native/a.c": ""})

    assert "go vet ./..." in sandbox.call("run_diagnostics", path="api")["suggestedCommands"]
    assert sandbox.call("run_diagnostics", language="c")["suggestedCommands"] == [
        "clang-tidy",
        "cppcheck",
    ]
