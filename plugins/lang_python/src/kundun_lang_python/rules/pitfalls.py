"""Python that does not do what it seems to."""

from kundun.api import Rule
from kundun_lang_python.grammar import GRAMMAR
from kundun_treesitter.rules import Flagged, Node, finder

MUTABLE_LITERALS = {
    *("list", "dictionary", "set"),
    *("list_comprehension", "dictionary_comprehension", "set_comprehension"),
}
MUTABLE_TYPES = {
    *("list", "dict", "set", "bytearray"),
    *("defaultdict", "deque", "OrderedDict", "Counter"),
}
# A signature, up to a default that starts like a mutable one.
MAY_BE_MUTABLE = rf"""(?x) \b(?:def|lambda)\b (?:[^:]|:(?!\n)){{0,4000}}?
    =\s*(?:[\[{{]|(?:\w+\.)?(?:{"|".join(MUTABLE_TYPES)})\()"""
READ_ONLY_TYPES = {"Sequence", "Mapping", "Iterable", "Collection", "AbstractSet"}


def find_bare_excepts(root: Node) -> Flagged:
    for clause in root.find("except_clause"):
        raises_again = any(not statement.children for statement in clause.find("raise_statement"))
        if clause[0].type == "block" and not raises_again:
            yield clause


def find_mutable_defaults(root: Node) -> Flagged:
    for parameter in root.find("default_parameter", "typed_default_parameter"):
        value = parameter["value"]
        is_mutable = value.type in MUTABLE_LITERALS or (
            value.is_call and value.name in MUTABLE_TYPES
        )
        if is_mutable and READ_ONLY_TYPES.isdisjoint(
            name.text for name in parameter["type"].find("identifier")
        ):
            yield parameter


BARE_EXCEPT = Rule(
    code="py/bare-except",
    languages=("python",),
    severity="warning",
    message="A bare `except` catches everything. Consider naming the exceptions.",
    reason="It hides programming errors, and swallows Ctrl-C and sys.exit().",
    fix="Name what can be handled here, or write `except Exception`.",
    find=finder(GRAMMAR, find_bare_excepts, needs=r"\bexcept\s*:"),
    flags=("try:\n    load()\nexcept:\n    pass", "try: load()\nexcept :  # any\n    log()"),
    allows=(
        "try:\n    load()\nexcept OSError:\n    pass",
        "try:\n    load()\nexcept:\n    undo()\n    raise",
        'note = "except: nothing"',
    ),
)
MUTABLE_DEFAULT = Rule(
    code="py/mutable-default",
    languages=("python",),
    severity="warning",
    message="This default is shared by all calls. Consider None, or an immutable value.",
    reason="A default is made once, so what one call adds to it is there in the next.",
    fix="Default to None and make the value in the body.",
    find=finder(GRAMMAR, find_mutable_defaults, needs=MAY_BE_MUTABLE),
    flags=(
        "def add(item, items=[]): ...",
        "async def get(url, *, headers: dict = {}): ...",
        "def count(seen=set()): ...",
        "group = lambda into=collections.defaultdict(list): into",
    ),
    allows=(
        "def add(item, items=None, skip=(), kinds=frozenset()): ...",
        "def get(headers: Mapping[str, str] = {}): ...",
        "add(1, items=[])",
    ),
)
