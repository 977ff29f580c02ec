"""Active Record's columns: the schema that has them, and the symbols and keys that name them."""

import re
from collections.abc import Iterator

from kundun.api import Document, Facts, Reference, Symbol
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.implied import COLUMN, Column, NamedFields, Schema, call_of
from kundun_lang_ruby.grammar import GRAMMAR
from kundun_treesitter import ITEM, SELF, UNKNOWN, Code, Node, follow

SCHEMA = r"(?:^|/)db/(?:\w*schema\.rb|\w*migrate/.*\.rb)$"
MODELS = r"(?:^|/)app/models/.*\.rb$"
TABLE = r"""\bself\.table_name\s*=\s*["':](\w+)"""
ON_TABLE = r"(?:add|remove|rename|change)_(?:columns?|column_\w+|reference|belongs_to|index)"
DECLARING = re.compile(
    r"validates(?:_\w+_of)?|enum|attribute|serialize|encrypts|normalizes|attr_readonly|store"
    r"|has_secure_token|alias_attribute"
)
TAKING_SYMBOLS = re.compile(
    r"(?:re)?order|pluck|pick|select|group|sum|average|minimum|maximum|touch"
    r"|(?:increment|decrement|toggle)!?|(?:update|read|write)_(?:attribute|column)"
)
TAKING_KEYS = re.compile(
    r"(?:re)?(?:where|order)|not|find_(?:or_\w+_)?by!?|exists\?|new|build|create!?|update!?"
    r"|update_(?:all|columns)|assign_attributes|(?:destroy|delete)_by"
)
CHAINED = re.compile(r"\.(?:all|where|not|order|includes|joins|limit|unscoped|distinct)\b.*")
GENERATED = ("{}", "{}?", "{}_changed?", "{}_was", "saved_change_to_{}?", "find_by_{}")


def columns(document: Document) -> Iterator[Column]:
    code = Code(GRAMMAR, document)
    for call in code.calls(r"\b(create_table)\b"):
        if call["id"].text != "false":
            yield Column(call[0].path, "id", call.line)
    for call in code.calls(r"^\s*\w+\.(\w+)\b"):
        blocks = [outer for outer in call.enclosing_calls if outer.name.endswith("_table")]
        if blocks and not call.name.endswith(("constraint", "foreign_key")):
            yield from _named(blocks[-1][0].path, call, call.items)
    for call in code.calls(rf"\b({ON_TABLE}|add_timestamps)\b"):
        yield from _named(call[0].path, call, call.items[1:])


def _named(table: str, call: Node, given: list[Node]) -> Iterator[Column]:
    if call.name.endswith("timestamps"):
        yield from (Column(table, name, call.line) for name in ("created_at", "updated_at"))
    # After a column's name comes its type or its default.
    has_one = re.search(r"^(?:add_|remove_|change_)?column(?!s)", call.name)
    suffix = "_id" if re.search("references?$|belongs_to", call.name) else ""
    for argument in given[:1] if has_one else given:
        named = (item for item in argument.items or [argument] if item.string)
        yield from (Column(table, f"{item.string}{suffix}", item.line) for item in named)


def named_columns(document: Document, facts: Facts, name: str) -> Iterator[Reference]:
    pattern = rf"(?<![\w:])(:{name}(?![\w?!])|{name}:(?!:))"
    for token in Code(GRAMMAR, document).tokens(pattern):
        if token.type.endswith("_symbol") and (record := _record_of(token, facts)):
            yield Reference(token.text.strip(":"), "use", token.line, receiver=record)


def _record_of(symbol: Node, facts: Facts) -> str | None:
    """Return an expression for the model whose column a symbol names, if it names one."""
    is_key = symbol.role == "key"
    listed = symbol.parent.parent if is_key or symbol.parent.type == "array" else symbol.parent
    call = listed.parent
    if listed.type == "element_reference" and listed.field("object").text == "self":
        return SELF
    if listed.type == "hash" and call.type == "pair":  # `where(users: { name: ... })`
        is_condition = call.parent.parent.name in ("where", "not")
        return UNKNOWN + call.field("key").text.strip(":") if is_condition else None
    if listed.type != "argument_list":
        return None
    if call.name == "permit":
        return UNKNOWN + call.receiver[0].path if call.receiver.name == "require" else None
    if not call.receiver and DECLARING.fullmatch(call.name):
        return SELF if not is_key or (call.name == "enum" and not call.items) else None
    if not (TAKING_KEYS if is_key else TAKING_SYMBOLS).fullmatch(call.name):
        return None
    if not call.receiver:  # a factory's `create(:user, name: ...)`, or the model's own query
        return UNKNOWN + call[0].path if is_key and call[0].string else SELF
    if call.name == "new":
        is_class = call.receiver.type in ("constant", "scope_resolution")
        return call.receiver.text.strip(":").replace("::", ".") if is_class else None
    called = call_of(facts, call.name, call.name_token.line)
    start = CHAINED.sub("", called.receiver.partition("|")[0]) if called else ""
    if start.startswith(UNKNOWN) or not start:
        return start or SELF
    return f"{start}|{follow(start, ITEM)}"


def generated_members(symbol: Symbol) -> list[str]:
    return [name.format(symbol.name) for name in GENERATED] if symbol.signature == COLUMN else []


ACTIVE_RECORD = Framework(
    name="Active Record",
    family="ruby",
    is_used=refers_to("ActiveRecord"),
    generates=generated_members,
    implied=[
        Schema(SCHEMA, columns, MODELS, TABLE),
        NamedFields(r"^(?!(?:.*/)?db/\w*migrate/).*\.(?:rb|rake)$", named_columns),
    ],
)
