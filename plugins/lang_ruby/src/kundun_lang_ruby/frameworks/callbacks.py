"""The callbacks that Rails runs around an action or a job, and when a record changes."""

import re
from collections.abc import Iterator, Sequence

from kundun.api import Document, forms
from kundun_contracts.links import Channel, Dispatch, Listener
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_lang_ruby.inflection import class_name, singular
from kundun_treesitter import Code, Node
from kundun_treesitter.values import expression, named

ACTION_CALLBACK = r"(?:prepend_|append_|skip_)?(?:before|after|around)_(?:action|filter|perform)"
BASE_CLASS = re.compile(r"^Application[A-Z]|Base(?:Controller|Mailer)$")  # it has only helpers
# `save` creates or updates, and all three validate first.
EVENTS_BY_STAGE = {
    "create": ("create", "save"),
    "update": ("update", "save"),
    "save": ("create", "update", "save"),
    "destroy": ("destroy",),
    "touch": ("touch",),
    "commit": ("create", "update", "save", "destroy", "touch"),
    "rollback": ("create", "update", "save", "destroy", "touch"),
    "validation": ("create", "update", "save", "validate"),
}
RECORD_CALLBACK = rf"(?:before|after|around)_(?:{'|'.join(EVENTS_BY_STAGE)})(?:_commit)?|validate"
EVENT_BY_METHOD = {
    **dict.fromkeys(
        ("create", "create_or_find_by", "find_or_create_by", "first_or_create"), "create"
    ),
    **dict.fromkeys(("update", "update_attribute", "update_attributes"), "update"),
    **dict.fromkeys(("destroy", "destroy_all", "destroy_by"), "destroy"),
    **dict.fromkeys(("valid", "invalid"), "validate"),
    "save": "save",
    "touch": "touch",
}


def _registrations(document: Document, names: str) -> Iterator[Node]:
    """Yield the calls that register callbacks in the body of a class, or of a concern."""
    for call in Code(GRAMMAR, document).calls(rf"^[ \t]*({names})\b"):
        if call.enclosing("class", "module", "method").type in ("class", "module"):
            yield call


def _listeners(call: Node, names: forms.Expression) -> Iterator[Listener]:
    """Yield the methods, lambdas and block that a call registers, and those of its conditions."""
    holder = named(call.enclosing("class", "module"))
    conditions = (call.option(key) for key in ("if", "unless"))
    listed = (item for condition in conditions for item in condition.items or [condition])
    for given in (*call.items, *listed, call.field("block")):
        if given.type == "simple_symbol":
            method = forms.Member(given.line, given.start_byte, holder, given.path)
            yield Listener(given.line, method, names, holder)
        elif given.is_function or given.role == "block":
            anonymous = forms.Function(given.line, given.start_byte, None, "")
            yield Listener(given.line, anonymous, names, holder, given.end_line)


def action_callbacks(document: Document) -> Iterator[Listener]:
    for call in _registrations(document, ACTION_CALLBACK):
        cancels = call.name.startswith("skip_")
        if cancels and (call.option("if") or call.option("unless")):  # it may still run
            continue
        only = call.option("only")
        excepted = None if only else expression(call.option("except"))
        for listener in _listeners(call, expression(only)):
            yield listener._replace(excepted=excepted, cancels=cancels)


def actions(document: Document) -> Iterator[Dispatch]:
    """Yield the public methods of a controller or a mailer, and a job's `perform`."""
    for holder in Code(GRAMMAR, document).tokens(r"^[ \t]*(class) "):
        if holder.type != "class" or BASE_CLASS.search(holder.name):
            continue
        for method in _public_methods(holder):
            is_action = method.name == "perform" or not holder.name.endswith("Job")
            if is_action and method.name.isidentifier() and method.name != "initialize":
                yield Dispatch(method.line, method.name, named(holder))


def _public_methods(holder: Node) -> Iterator[Node]:
    is_public = True
    for statement in holder.field("body").parts:
        if statement.type == "identifier" and statement.text in ("public", "protected", "private"):
            is_public = statement.text == "public"
        elif statement.type == "method" and is_public:
            yield statement


def record_callbacks(document: Document) -> Iterator[Listener]:
    for call in _registrations(document, RECORD_CALLBACK):
        for event in (events := _events(call)):
            is_sure = event != "save" or {"create", "update"} <= set(events)
            yield from (listener._replace(is_sure=is_sure) for listener in _listeners(call, event))


def _events(call: Node) -> Sequence[str]:
    """Return the events for which a call registers callbacks."""
    stage = "validation" if call.name == "validate" else call.name.split("_")[1]
    if not (limits := call.option("on").strings):
        return EVENTS_BY_STAGE[stage]
    # Any other word is a context of validation, which `save` and `valid?` may be given.
    allowed = {event for limit in limits for event in EVENTS_BY_STAGE.get(limit, ("save",))}
    return [event for event in EVENTS_BY_STAGE[stage] if event in (*allowed, "validate")]


def record_changes(document: Document) -> Iterator[Dispatch]:
    """Yield the calls that may change a record, with the model that the receiver is named after."""
    is_in_model = "app/models/" in document.path
    start = r"(?<![\w:@])" if is_in_model else r"\."  # elsewhere a bare `create` is a factory's
    pattern = rf"{start}({'|'.join(EVENT_BY_METHOD)})(?![\w:])"
    for token in Code(GRAMMAR, document).tokens(pattern):
        if token.type == "identifier" and token.role != "name":
            word = re.sub(r"^@*(?:current_|new_)?", "", token.parent.field("receiver").name)
            model = word if word[:1].isupper() else class_name(singular(word))
            guess = forms.Named(token.line, 0, model) if model else forms.Unknown(token.line, 0)
            yield Dispatch(token.line, EVENT_BY_METHOD[token.text.rstrip("!?")], guess, token.text)


CALLBACKS = (
    Channel(
        "Rails action",
        r"(?:^|/)app/(?:controllers|mailers|jobs)/.*\.rb$",
        action_callbacks,
        actions,
        has_callbacks=True,
    ),
    Channel("record", r"\.(?:rb|rake)$", record_callbacks, record_changes, has_callbacks=True),
)
