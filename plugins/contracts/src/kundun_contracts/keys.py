"""Readers for the files that define translation, config and environment keys."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from kundun.api import Document
from kundun_contracts.frameworks import Use
from kundun_contracts.links import Key, Keys

TRANSLATION = "translation key"
CONFIG = "config key"
ENVIRONMENT = "environment key"
ALWAYS = ""
"""The `has_fallback` of keys whose absence proves nothing."""
KEY = r"""(?P<quote>["'`])(?P<name>(?:(?!(?P=quote))[^\n\\${}]){1,300})(?P=quote)(?=\s*[,)\]])"""
"""The pattern of a key that is written out as a whole argument."""
JSON_TOKEN = re.compile(r'("(?:[^"\\\n]|\\.)*+")(\s*:)?|//[^\n]*|[{}\n]')
PROPERTY = re.compile(r"\s*(?:\[(?P<section>[\w.-]+)\]|(?P<key>\w[\w.-]*)\s*[=:])")
VARIABLE = re.compile(r"""\s*(?:-\s*(?:name:\s*)?|ENV\s+)?["']?([A-Z][A-Z\d_]+)["']?(?:[=: ]|$)""")
MESSAGE_ID = re.compile(r'^msgid(?:_plural)?((?:\s*".*")+)', re.MULTILINE)
MAX_KEYS = 100_000  # a YAML alias can repeat a mapping without end
key_use = partial(Use, reference_kind="use")
"""Returns the `Use` of a key, which is read and not called."""


def json_keys(document: Document) -> Iterator[Key]:
    """Yield the dotted path of each member. `json` itself tells no lines."""
    path: list[str] = []
    line, last = 1, ""
    for token in JSON_TOKEN.finditer(document.text):
        if token[2]:
            last = json.loads(token[1], strict=False) if "\\" in token[1] else token[1][1:-1]
            yield Key(".".join([*path[1:], last]), line)
        elif token[0] == "{":
            path.append(last)
        elif token[0] == "}" and path:
            last = path.pop()
        line += token[0].count("\n")


def yaml_keys(document: Document) -> Iterator[Key]:
    """Yield the dotted path of each entry. A file that is not YAML may hold any key."""
    import yaml  # type: ignore[import-untyped]

    def keys_in(node: Any, prefix: str, outer: tuple[Any, ...]) -> Iterator[Key]:
        is_mapping = isinstance(node, yaml.MappingNode) and node not in outer
        for key, value in node.value if is_mapping else ():
            if key.value == "<<":
                merged = value.value if isinstance(value, yaml.SequenceNode) else [value]
                for mapping in merged:
                    yield from keys_in(mapping, prefix, (*outer, node))
            elif isinstance(key.value, str):
                yield Key(prefix + key.value, key.start_mark.line + 1)
                yield from keys_in(value, f"{prefix}{key.value}.", (*outer, node))

    try:
        for root in yaml.compose_all(document.text, getattr(yaml, "CSafeLoader", yaml.SafeLoader)):
            yield from islice(keys_in(root, "", ()), MAX_KEYS)
    except yaml.YAMLError:
        yield Key("", 1, is_open=True)


def property_keys(document: Document) -> Iterator[Key]:
    """Yield the keys of a `.properties` or `.ini` file, each after its section's name."""
    section = ""
    for line, text in enumerate(document.text.split("\n"), 1):
        if (match := PROPERTY.match(text)) and match["section"]:
            section = f"{match['section']}."
        elif match:
            yield Key(section + match["key"], line)


def data_keys(document: Document) -> Iterator[Key]:
    """Yield a file's keys, going by its ending."""
    ending = document.path.rpartition(".")[2].lower()
    readers = {"json": json_keys, "yml": yaml_keys, "yaml": yaml_keys}
    return readers.get(ending, property_keys)(document)


def _messages(document: Document) -> Iterator[Key]:
    line, position = 1, 0
    for match in MESSAGE_ID.finditer(document.text):
        line += document.text.count("\n", position, match.start())
        position = match.start()
        if message := "".join(re.findall(r'"(.*)"', match[1])):
            yield Key(re.sub(r'\\(["\\])', r"\1", message), line)


def _variables(document: Document) -> Iterator[Key]:
    for line, text in enumerate(document.text.split("\n"), 1):
        match = VARIABLE.match(text)
        if match and ("Dockerfile" not in document.path or text.startswith(("ENV", " ", "\t"))):
            yield Key(match[1], line)


GETTEXT = Keys(TRANSLATION, r"\.pot?$", _messages, ALWAYS)
VARIABLES = Keys(
    ENVIRONMENT,
    r"(?:compose[^/]*|(?:workflows|k8s|kubernetes|deploy\w*)/.*)\.ya?ml$|Dockerfile[^/]*$"
    r"|(?:^|/)env\.(?:example|sample|template|dist)$",
    _variables,
    ALWAYS,
)
"""The environment as containers and workflows set it. `.env` files are never indexed."""
