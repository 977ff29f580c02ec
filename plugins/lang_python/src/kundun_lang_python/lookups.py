"""The strings and keywords by which Django code names a model's fields."""

import re
from collections.abc import Iterator

from kundun.api import Document, Facts, Reference
from kundun_contracts.implied import call_of
from kundun_contracts.keywords import word_set
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter import CALL, ITEM, SELF, SUPER, UNKNOWN, Code, Node, follow

TAKING_KEYWORDS = word_set(
    """
    acreate aget aget_or_create aupdate aupdate_or_create create exclude filter get get_list_or_404
    get_object_or_404 get_or_create update update_or_create
    """
)
TAKING_STRINGS = word_set(
    """
    bulk_update dates datetimes defer distinct earliest latest only order_by prefetch_related
    select_related values values_list
    """
)
QUERY_METHODS = TAKING_KEYWORDS | TAKING_STRINGS | word_set("aggregate alias all annotate using")
# Much else has methods of these names, so the receiver must look like a query set.
COMMON_METHODS = word_set("acreate aget aupdate create get update")
QUERY = re.compile(r"objects|_manager|_set\b|query_?set|\bqs\b|\.(?:all|exclude|filter)\.")
CONDITIONS = word_set("Q When")
EXPRESSIONS = word_set(
    """
    Avg Cast Coalesce Concat Count Extract F Greatest Least Length Lower Max Min OuterRef Prefetch
    SearchVector StdDev Substr Sum Trunc TruncDate TruncDay TruncMonth TruncYear Upper Variance
    """
)
LISTING_KEYWORDS = word_set("fields include unique_fields update_fields")
SAVING = word_set("asave refresh_from_db save")
CALLS_WITH_STRINGS = TAKING_STRINGS | EXPRESSIONS | SAVING | {"get_field"}
CALL_ENDINGS = ("Index", "Constraint", "_create", "bulk_update")
LISTS = word_set(
    """
    autocomplete_fields date_hierarchy exclude extra_kwargs fields fieldsets filter_horizontal
    filter_vertical filterset_fields get_latest_by help_texts labels list_display list_display_links
    list_editable list_filter list_select_related lookup_field order_with_respect_to ordering
    ordering_fields prepopulated_fields raw_id_fields read_only_fields readonly_fields search_fields
    slug_field unique_together widgets
    """
)
CONTAINERS = ("list", "tuple", "set", "binary_operator", "expression_list", "dictionary", "pair")
LOOKUP = re.compile(r"[-^=@$]?(\w+)")
MANAGER = re.compile(r"\.(?:objects|_default_manager|_base_manager|_meta)\b.*")
CHAINED = re.compile(rf"\.(?:{'|'.join(sorted(QUERY_METHODS))})\.\(.*")
MAX_STEPS = 4


def named_fields(document: Document, facts: Facts, name: str) -> Iterator[Reference]:
    # Only a step of a lookup, a quoted name and a keyword are worth parsing for.
    quoted = rf"""(?:(?<=["'])|(?<=["'][-^=@$])){name}(?=["'])"""
    quoted = quoted if _takes_strings(facts) else "(?!)"
    keyword = rf"(?<![\w.]){name}(?==[^=])" if _has_queries(facts) else "(?!)"
    step = rf"(?<=[^\W_]__){name}(?![^\W_])|(?<!\w){name}(?=__[^\W_])"
    pattern = rf"(?={name})({quoted}|{keyword}|{step})"
    for token in dict.fromkeys(Code(GRAMMAR, document).tokens(pattern)):
        lookup = LOOKUP.fullmatch(token.text)
        if lookup and (record := _record_of(token, facts)):
            for field in lookup[1].split("__")[:MAX_STEPS]:
                yield Reference(field, "use", token.line, receiver=record)
                related = follow(record, field)
                record = f"{related}|{follow(related, ITEM)}"


def _takes_strings(facts: Facts) -> bool:
    """Return whether a file has any of the calls or lists in which a string names a field."""
    return any(symbol.name in LISTS for symbol in facts.symbols) or any(
        reference.name in CALLS_WITH_STRINGS or reference.name.endswith(CALL_ENDINGS)
        for reference in facts.references
    )


def _has_queries(facts: Facts) -> bool:
    return any(
        reference.name in CONDITIONS or (reference.name in TAKING_KEYWORDS and _is_query(reference))
        for reference in facts.references
    )


def _is_query(call: Reference) -> bool:
    return call.name not in COMMON_METHODS or bool(QUERY.search(call.receiver))


def _record_of(token: Node, facts: Facts) -> str | None:
    """Return an expression for the model whose field a token names, if it names one."""
    if token.parent.type == "keyword_argument" and token.role == "name":
        call = token.parent.parent.parent
        if call.name in CONDITIONS:
            return _in_query(call, facts) if token.text != "then" else None
        return _queried(call, facts) if call.name in TAKING_KEYWORDS else None
    if token.type != "string_content":
        return None
    value = token.parent
    while value.parent.type in CONTAINERS:
        if value.type == "string" and value.role == "value" and value.parent.type == "pair":
            return None
        value = value.parent
    holder = value.parent
    if holder.type == "assignment":
        is_title = holder.variable.text == "fieldsets" and not token.enclosing("pair")
        return None if is_title else _listed_by(holder, token.text)
    if holder.type == "keyword_argument":
        return _by_keyword(holder.field("name").text, holder.parent.parent, facts)
    call = holder.parent
    if holder.type != "argument_list":
        return None
    if call.name in EXPRESSIONS:
        return UNKNOWN if call.name == "OuterRef" else _in_query(call, facts)
    is_field = call.name == "get_field" and call.receiver.name == "_meta"
    return _queried(call, facts) if call.name in TAKING_STRINGS or is_field else None


def _by_keyword(keyword: str, call: Node, facts: Facts) -> str | None:
    if keyword in ("defaults", "create_defaults") and call.name.endswith("_or_create"):
        return _queried(call, facts)
    if keyword not in LISTING_KEYWORDS:
        return None
    if call.name in SAVING:
        called = call_of(facts, call.name, call.name_token.line)
        return called.receiver.replace(SUPER, SELF) if called else None
    if call.name.endswith(("Index", "Constraint")):
        return _model_of(call.enclosing_class)
    return _queried(call, facts) if call.name.startswith("bulk_") else None


def _in_query(expression: Node, facts: Facts) -> str:
    """Return the model of the query or the constraint that holds a `Q`, an `F` or the like."""
    for call in reversed(expression.enclosing_calls):
        if call.name in QUERY_METHODS and (record := _queried(call, facts)):
            return record
    holder = expression.enclosing_class
    return (holder.name == "Meta" and _model_of(holder)) or UNKNOWN


def _queried(call: Node, facts: Facts) -> str | None:
    """Return the model of the query set that a method is called on."""
    if call.name.endswith("_or_404"):
        return _record_in(_dotted_start(call[0]), call)
    called = call_of(facts, call.name, call.name_token.line)
    if called is None or not called.receiver or not _is_query(called):
        return None
    return _record_in(called.receiver, call)


def _record_in(query: str, place: Node) -> str:
    query = CHAINED.sub("", query.partition("|")[0]).removesuffix(f".{CALL}")
    if MANAGER.search(query) or query.rpartition(".")[2][:1].isupper():
        return follow(MANAGER.sub("", query), CALL)
    if query in (SELF, SUPER) or re.search(r"query_?set$", query):
        holder = place.enclosing_class
        named_after = re.sub(r"(?:QuerySet|Manager)$", "", holder.name)
        return _model_of(holder) or UNKNOWN + named_after
    if query.endswith("_set"):
        return UNKNOWN + query.rpartition(".")[2].removesuffix("_set")
    return follow(query, ITEM)


def _listed_by(assignment: Node, name: str) -> str | None:
    """Return the model of a class attribute such as `ordering`, `fields` or `list_display`."""
    holder = assignment.enclosing("class_definition", "function_definition")
    if assignment.variable.text not in LISTS or holder.type != "class_definition":
        return None
    if not (record := _model_of(holder)):
        return None
    # A form or an admin may declare the name too.
    declaring = holder.enclosing_class if holder.name == "Meta" else holder
    own = follow(declaring.name, CALL)
    return f"{own}|{record}" if own != record and name in _attributes(declaring) else record


def _dotted_start(value: Node) -> str:
    """Return `Book.objects.all` for `Book.objects.all()`."""
    return start[0] if (start := re.match(r"[\w.]+", value.text)) else UNKNOWN


def _attributes(definition: Node) -> dict[str, Node]:
    """Return what a class's body assigns or defines, by name."""
    found = {}
    for statement in definition.field("body").parts:
        inner = statement.field("definition") or statement.child("assignment") or statement
        is_assigned = inner.type == "assignment"
        found[inner.variable.text if is_assigned else inner.name] = inner.field("right")
    return found


def _model_of(definition: Node) -> str | None:
    """Return the model that a `Meta`, a view or an admin class is about."""
    if not definition:
        return None
    attributes = _attributes(definition)
    if stated := attributes.get("model") or attributes.get("queryset"):
        return follow(MANAGER.sub("", _dotted_start(stated)), CALL)
    if definition.name == "Meta":
        outer = definition.enclosing_class
        return follow(outer.name, CALL) if outer else None
    decorators = [
        part.child("call") for part in definition.parent.parts if part.type == "decorator"
    ]
    for call in (*decorators, *definition.root.memo(_registrations).get(definition.name, ())):
        if call.name == "register":
            return follow(_dotted_start(call[0]), CALL)
    return None


def _registrations(root: Node) -> dict[str, list[Node]]:
    """Return the calls `admin.site.register(Book, BookAdmin)` by the admin class."""
    calls = (statement.child("call") for statement in root.parts)
    return {call[1].text: [call] for call in calls if call.name == "register"}
