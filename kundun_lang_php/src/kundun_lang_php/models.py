"""Eloquent's columns: the migrations that make them, and the strings that name them."""

import re
from collections.abc import Iterator

from kundun.api import Document, Facts, Reference
from kundun_contracts.frameworks import Framework, refers_to
from kundun_contracts.implied import Column, NamedFields, Schema, call_of, column_names
from kundun_lang_php.grammar import GRAMMAR
from kundun_treesitter import CALL, ITEM, SELF, UNKNOWN, Code, Node, follow

MIGRATIONS = r"(?i)(?:^|/)migrations/.*\.php$"
MODELS = r"(?i)(?:^|/)(?:models?|entities)/.*\.php$|(?:^|/)app/\w+\.php$"
TABLE = r"""\$table\s*=\s*["'](\w+)"""
IMPLIED_COLUMNS = {
    "id": ["id"],
    "timestamps": ["created_at", "updated_at"],
    "timestampsTz": ["created_at", "updated_at"],
    "nullableTimestamps": ["created_at", "updated_at"],
    "softDeletes": ["deleted_at"],
    "softDeletesTz": ["deleted_at"],
    "rememberToken": ["remember_token"],
}
# These name an index or the table, unless they are given a list of columns.
NAMING_OTHERS = re.compile(r"drop(?!Column)|rename(?:Index)?$|comment|engine|charset|collation")
ATTRIBUTE_LISTS = ("attributes", "casts", "dates", "fillable", "guarded", "hidden", "visible")
TAKING_FIRST = re.compile(
    r"(?:or)?[wW]here(?!Has|Doesnt|Raw|Exists|Relation|Morph)\w*|firstWhere|having|orderBy(?:Desc)?"
    r"|latest|oldest|value|sum|avg|min|max|(?:in|de)crement|(?:sort|key)By(?:Desc)?"
    r"|[gs]etAttribute|getOriginal|getRawOriginal"
)
TAKING_ALL = re.compile(
    r"(?:addS|s)elect|groupBy|pluck|only|isDirty|isClean|wasChanged|make(?:Hidden|Visible)"
)
TAKING_LIST = ("get", "first", "all")
TAKING_KEYS = re.compile(
    r"(?:force)?(?:[cC]reate|[fF]ill)|update|insert|make|where|firstOr(?:Create|New)|updateOrCreate"
)
# A query leads to its model through any number of these.
CHAINED = re.compile(
    r"\.(?:(?:or)?[wW]here\w*|orderBy\w*|with\w*|select|(?:newQ|q)uery|factory|latest|limit|take)"
    r"\.\(.*"
)


def columns(document: Document) -> Iterator[Column]:
    for call in Code(GRAMMAR, document).calls(r"\$\w+\s*->\s*(\w+)\s*\("):
        blocks = [outer for outer in call.enclosing_calls if outer.name in ("create", "table")]
        if not blocks or not (table := blocks[-1][0].string):
            continue
        given = call.items if call.name in ("renameColumn", "dropColumn") else call.items[:1]
        if not given:
            yield from (
                Column(table, name, call.line) for name in IMPLIED_COLUMNS.get(call.name, ())
            )
        elif call.name == "foreignIdFor":
            model = re.sub(r"\B(?=[A-Z])", "_", call[0].name).lower()
            yield Column(table, call[1].string or f"{model}_id", call.line)
        elif call.name.lower().endswith("morphs"):
            yield from (
                Column(table, f"{call[0].string}_{end}", call.line) for end in ("id", "type")
            )
        elif given[0].items or not NAMING_OTHERS.match(call.name):
            named = (item for argument in given for item in argument.items or [argument])
            yield from (Column(table, item.string, item.line) for item in named if item.string)


def named_columns(document: Document, facts: Facts, name: str) -> Iterator[Reference]:
    for token in Code(GRAMMAR, document).tokens(rf"""["']((?:\w+\.)?{name})["']"""):
        if token.type == "string_content" and (record := _record_of(token.parent, facts)):
            table, _, column = token.text.rpartition(".")
            yield Reference(
                column, "use", token.line, receiver=UNKNOWN + table if table else record
            )


def _record_of(string: Node, facts: Facts) -> str | None:
    """Return an expression for the model whose column a string names, if it names one."""
    entry, value = string.parent, string
    is_key = False
    if entry.type == "array_element_initializer":
        if entry.parts[0] is not string:
            return None
        is_key, value = len(entry.parts) > 1, entry.parent
    holder = value.parent
    if holder.type == "property_element":
        return SELF if holder.name.lstrip("$") in ATTRIBUTE_LISTS else None
    if holder.type == "return_statement" and is_key:
        method, own = holder.enclosing("method_declaration").name, holder.enclosing_class.name
        if method == "definition" and own.endswith("Factory"):
            return UNKNOWN + own.removesuffix("Factory")
        return SELF if method == "casts" else None
    call = holder.parent.parent
    if holder.type != "argument" or not call.is_call:
        return None
    if is_key and call.type == "object_creation_expression":
        return follow(call.name, CALL)
    if is_key and call.name.startswith("assertDatabase"):
        return UNKNOWN + (call[0].string or call[0].name)
    if is_key:
        is_named = bool(TAKING_KEYS.fullmatch(call.name))
    else:
        is_first = call[0] is string and TAKING_FIRST.fullmatch(call.name)
        is_listed = value is not string and call.name in TAKING_LIST
        is_named = bool(is_first or is_listed or TAKING_ALL.fullmatch(call.name))
    return _queried(call, facts) if is_named else None


def _queried(call: Node, facts: Facts) -> str | None:
    first = call.chain[0]
    if first.name == "table" and (table := first[0].string):
        return UNKNOWN + table
    if call.enclosing("method_declaration").name.startswith("scope"):
        return SELF
    if not (called := call_of(facts, call.name, call.name_token.line)):
        return None
    start = CHAINED.sub("", called.receiver.partition("|")[0])
    if start.startswith(UNKNOWN):
        return start
    # A relation that is called gives a query for what it holds.
    relation = re.sub(r"\.\([^.]*\)$", "", start)
    return "|".join(dict.fromkeys((relation, follow(relation, ITEM), start)))


ELOQUENT = Framework(
    name="Eloquent",
    family="php",
    is_used=refers_to("Blueprint", "Schema"),
    generates=column_names,
    implied=[
        Schema(MIGRATIONS, columns, MODELS, TABLE),
        NamedFields(r"(?<!\.blade)\.php$", named_columns),
    ],
)
