"""Signals, tasks, mocks and keys."""

import re
from collections.abc import Iterator

from kundun.api import Document
from kundun_contracts.clients import REQUEST_CALL, Clients
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.keys import (
    ALWAYS,
    CONFIG,
    ENVIRONMENT,
    GETTEXT,
    KEY,
    TRANSLATION,
    VARIABLES,
    key_use,
)
from kundun_contracts.links import Channel, Dispatch, Key, Keys, Listener, Mock, Mocks
from kundun_lang_python.frameworks.templates import PYTHON, TEMPLATE_FILES
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import Code
from kundun_treesitter.subjects import subject
from kundun_treesitter.urls import url_reader
from kundun_treesitter.values import expression, named, value_reader


def receivers(document: Document) -> Iterator[Listener]:
    code = Code(GRAMMAR, document)
    for function, calls in code.annotations(r"@(?:[\w.]+\.)?(receiver|connect\w*)\b").items():
        for call in calls:
            given = (call[0] or call["signal"]) if call.name == "receiver" else call.receiver
            for signal in given.items if given.type in ("list", "tuple") else [given]:
                yield Listener(call.line, named(function), subject=expression(signal))
    for call in code.calls(r"\.(connect)\(\s*(?:receiver=)?[\w.]+\s*[,)]"):
        function = call[0] or call["receiver"]
        if not call.parent.annotated:
            yield Listener(call.line, expression(function), subject=expression(call.receiver))


def sends(document: Document) -> Iterator[Dispatch]:
    for call in Code(GRAMMAR, document).calls(r"\.(a?send(?:_robust|_async)?)\("):
        yield Dispatch(call.name_token.line, subject=expression(call.receiver))


def tasks(document: Document) -> Iterator[Listener]:
    """Yield the tasks that are given a name. Any other goes by its dotted path."""
    code = Code(GRAMMAR, document)
    for function, calls in code.annotations(r"@(?:[\w.]+\.)?((?:shared_)?task)\(").items():
        if name := calls[0].option("name"):
            yield Listener(name.line, named(function), expression(name))


def task_names(document: Document) -> Iterator[Dispatch]:
    code = Code(GRAMMAR, document)
    for call in code.calls(r"\b(send_task|signature)\("):
        name = call[0] or call.option("name")
        yield Dispatch(name.line, expression(name))
    for token in code.tokens(r"""["']task["']\s*(:)"""):  # in a schedule
        if name := token.field("value"):
            yield Dispatch(name.line, expression(name))


def patches(document: Document) -> Iterator[Mock]:
    pattern = (
        r"(?:\bpatch\.|monkeypatch\.|mocker\.|\b(?=patch\())(patch|object|[sd]e[tl]attr|spy)\("
    )
    for call in Code(GRAMMAR, document).calls(pattern):
        is_required = call["create"].text != "True" and call["raising"].text != "False"
        target, name = call[0] or call["target"], call[1] or call["attribute"]
        path = expression(target)
        if isinstance(path, str) and re.fullmatch(r"\w+(?:\.\w+)+", path):
            holder, _, member = path.rpartition(".")
            yield Mock(target.line, holder, member, is_required)
        elif call.name != "patch" and name.string and not isinstance(path, str):
            yield Mock(name.line, subject(target), name.string, is_required)


def settings(document: Document) -> Iterator[Key]:
    for token in Code(GRAMMAR, document).tokens(r"^[ \t]*([A-Z][A-Z\d_]+)[ \t]*[:=]"):
        if token.parent.type == "assignment":
            yield Key(token.text, token.line)


LIBRARIES = Framework(
    name="Python's requests, mocks, signals, gettext and environment",
    family="python",
    readers=[value_reader(GRAMMAR, PYTHON)],
    links=[
        Clients(PYTHON, url_reader(GRAMMAR, REQUEST_CALL)),
        Mocks(PYTHON, patches),
        Channel("signal", PYTHON, receivers, sends),
        GETTEXT,
        VARIABLES,
    ],
    uses=[
        key_use(
            ENVIRONMENT, rf"\b(?:environ(?:\.get\(|\[)|getenv\(|env(?:\.\w+)?\()\s*{KEY}", PYTHON
        ),
        key_use(
            TRANSLATION, rf"(?<!\w)(?:_|gettext(?:_lazy)?)\(\s*{KEY}", f"{PYTHON}|{TEMPLATE_FILES}"
        ),
        key_use(
            TRANSLATION,
            r"""\{%\s*trans(?:late)?\s+(["'])(?P<name>[^\n]{1,300}?)\1""",
            TEMPLATE_FILES,
        ),
    ],
)
CELERY = Framework(
    name="Celery",
    family="python",
    is_used=refers_to("celery"),
    links=[Channel("task", PYTHON, tasks, task_names, needs_listener=True)],
)
DJANGO_SETTINGS = Framework(
    name="Django's settings",
    family="python",
    is_used=refers_to("django"),
    # Django and its applications have defaults for many.
    links=[Keys(CONFIG, r"settings(?:/\w+)?\.py$", settings, ALWAYS)],
    uses=[key_use(CONFIG, r"\bsettings\.(?P<name>[A-Z][A-Z\d_]+)\b", PYTHON)],
)
LINKS = (LIBRARIES, CELERY, DJANGO_SETTINGS)
