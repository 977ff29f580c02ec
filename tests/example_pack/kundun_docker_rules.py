import re

from kundun.api import Place, Rule, hookimpl


def find_latest(document):
    for number, line in enumerate(document.text.split("\n"), 1):
        if match := re.match(r"(?i)\s*FROM\s.*(:latest)(?:\s|$)", line):
            yield Place(number, match.start(1) + 1)


@hookimpl
def kundun_rules():
    yield Rule(
        code="docker/latest-tag",
        languages=("dockerfile",),
        severity="warning",
        message="This image is not pinned. Consider naming a version.",
        reason="`latest` moves, so the same commit builds differently later.",
        fix="Name a version or a digest.",
        find=find_latest,
        flags=("FROM python:latest", "from node:latest AS build"),
        allows=("FROM python:3.13", "# FROM python:latest"),
    )
