"""What is sure to fail in Python."""

import re

from kundun.api import File, Index, Proofs, Symbol

PLAIN_DECORATORS = (
    "staticmethod|classmethod|property|cached_property|setter|deleter|abstract\\w+|overload"
    "|override|final|dataclass|define|frozen|total_ordering|unique|runtime_checkable|cache"
    "|lru_cache|contextmanager|asynccontextmanager|atomic"
)
# Those of a class, and of a generator, whose type is recorded as that of what it yields.
OF_OBJECTS = "mro register send throw close asend athrow aclose"
ABSTRACT = re.compile(r"(?m)^\s*@(?:abc\.)?abstract\w+")


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    """Without `ABCMeta`, the decorator is not enforced."""
    is_enforced = re.search(r"\b(?:ABC|ABCMeta|Protocol)\b", holder.signature)
    return bool(is_enforced and ABSTRACT.search(source.partition("def ")[0]))


def has_anyway(index: Index, file: File, name: str) -> bool:
    return name in OF_OBJECTS.split() or bool(re.fullmatch(r"__\w+__|_\w+__\w+", name))


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=lambda symbol: None,
    has_anyway=has_anyway,
    plain_bases=("object", "ABC", "Generic", "Protocol"),
    checks_calls=True,
    rewrites=rf"(?m)^\s*@(?!(?:\w+\.)*(?:{PLAIN_DECORATORS})\b)|metaclass=(?!(?:abc\.)?ABCMeta)",
    makes_members=r"setattr|__dict__|__slots__|__new__|__class__\s*=|__init_subclass__|\balias="
    r"|\b(?:vars|locals|exec)\(|class \w*Mixin"
    r"|def __(?:a?enter|get|await)__",
    makes_names=r"def __getattr__\(\w+(?:: str)?\)|(?m:^__getattr__)|\b(?:globals|locals|vars)\(\)"
    r"|sys\.modules|\bexec\(|__path__|global_enum",
    patches=r"\bsetattr\(\s*NAME\b|(?m:^NAME = \w[\w.]*\(NAME\b)|\bNAME\.__(?:dict|bases)__",
    sets_member=r"""(?:setattr(?:__)?\([^,\n]+,\s*|(?:__dict__|\bvars\(\w+\))\[)["']NAME["']""",
    sets_any_member=r"""setattr(?:__)?\(\s*(?!(?:self|cls),)[\w.]+,\s*(?!["']\w+["']\s*,)\S"""
    r"|(?:(?<!self)\.__dict__|\bvars\((?!self)\w+\))(?:\.update\(|\[\w+\] = | \|?= )"
    r"|\bparse_\w*args\(.*\bnamespace=",
    guards=r"\b(?:isinstance|issubclass|hasattr|getattr|type|cast)\(|(?m:^\s*match .*:$)|__class__"
    r"|(?:Attribute|Type|Import|ModuleNotFound)Error|[rR]aises|type: ignore|\b[mM]ock|\bpatch\b",
    generated_modules=r"(?:^|\.)(?:_[a-z]|ui_)\w*$|_(?:pb2\w*|rc|ui)$",
    library_names={
        "template": r"^[!@]|^(?:admin|registration|django|rest_framework|(?:social)?account|allauth"
        r"|mfa|wagtail\w*|bootstrap\w*|oauth2_provider|two_factor|security|flatpages|gis"
        r"|debug_toolbar)/",
        "route": r"^(?:admin|rest_framework|social|oauth2_provider|two_factor|djdt|security)[:.]"
        r"|^(?:log(?:in|out)|static|api-root|set_language)$"
        r"|^(?:password|(?:social)?account|mfa|wagtail\w*|rest|auth)_"
        r"|_(?:login|callback)$|-(?:list|detail)$|[./]",
    },
)
