"""Django's models: their relations, and the members that it makes from their fields."""

import re
from collections.abc import Iterable

from kundun.api import Document, File, Index, Location, Symbol
from kundun_contracts.frameworks import Framework, MissingMember, refers_to
from kundun_contracts.implied import NamedFields, Relations
from kundun_lang_python.grammar import GRAMMAR
from kundun_lang_python.lookups import named_fields
from kundun_treesitter import INSTANCE, MANY, SELF, UNKNOWN, Code, follow

FIELD = re.compile(r"=\s*+(?!forms\.|serializers\.)[\w.]*(?:\wField|ForeignKey)\(")
RELATION = r"(ForeignKey|OneToOneField|ManyToManyField)\b"
# A migration's models have the fields of their day.
CURRENT_CODE = r"^(?!(?:.*/)?migrations/\d).*\.py$"


def is_field(symbol: Symbol) -> bool:
    return symbol.kind == "field" and bool(FIELD.search(symbol.signature))


def related_model(symbol: Symbol, source: str) -> str | None:
    """Return what a relation holds. A model in quotes becomes `?app/Model`, for `quoted_model`."""
    code = Code(GRAMMAR, Document("field.py", "python", source.lstrip()))
    for call in code.calls(RELATION) if symbol.kind == "field" else ():
        model = call["to"] or call[0]
        if model.string == "self":
            held = follow(symbol.parent, INSTANCE)
        elif model.string and re.fullmatch(r"[\w.]+", model.string):
            application, _, name = model.string.rpartition(".")
            held = f"{UNKNOWN}{application}/{name}"
        elif re.fullmatch(r"(?:\w+\.)*[A-Z]\w*", model.text) and not model.name.isupper():
            held = follow(model.text, INSTANCE)
        else:
            return None
        return follow(held, MANY) if call.name == "ManyToManyField" else held
    return None


def quoted_model(index: Index, file: File, label: str) -> Iterable[Location]:
    application, is_label, name = label.partition("/")
    if not is_label:
        return ()
    folder = f"/{application}" if application else f"/{file.path}".rpartition("/models")[0]
    classes = [m for m in index.definitions(name) if m.symbol and m.symbol.kind == "class"]
    beside = [model for model in classes if model.file == file and not application]
    return beside or [model for model in classes if f"{folder}/models" in f"/{model.file.path}"]


def generated_members(symbol: Symbol) -> list[str]:
    if not is_field(symbol):
        return []
    is_key = re.search(r"(?:ForeignKey|OneToOneField)\(", symbol.signature)
    return [f"{symbol.name}_id" if is_key else f"get_{symbol.name}_display"]


def generated_member(missing: MissingMember) -> str | None:
    name = re.sub(r"_id$|^get_(\w+)_display$", r"\1", missing.name)
    fields = missing.members(name) if name != missing.name else ()
    is_made = any(missing.name in generated_members(field) for field in fields)
    return f"{SELF}.{name}" if is_made else None


DJANGO_MODELS = Framework(
    name="Django models",
    family="python",
    is_used=refers_to("django"),
    generates=generated_members,
    forwards=generated_member,
    implied=[
        Relations(RELATION, related_model, quoted_model),
        NamedFields(CURRENT_CODE, named_fields, is_field, lambda name: name.removesuffix("_id")),
    ],
)
