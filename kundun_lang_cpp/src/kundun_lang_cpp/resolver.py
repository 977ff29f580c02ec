"""How includes map to files, and what else the call graph must know of C and C++."""

import posixpath
import re
from collections.abc import Sequence

from kundun.api import File, Index, Location, Reference, Resolver, Symbol
from kundun_lang_cpp.proofs import PROOFS

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx")
STATIC = re.compile(r"(?:\w+\s+)*?static\s")
ITEM_METHODS = "at back begin cbegin find front lower_bound rbegin top upper_bound"
LIBRARY_METHODS = """
    append assign at back begin c_str capacity clear close compare contains count data emplace
    emplace_back empty end erase find first flush front get insert join length load lock open pop
    pop_back pop_front push push_back push_front rbegin read release rend replace reserve reset
    resize second size store str substr swap top unlock value wait what write
"""


def resolve(index: Index, file: File, header: str) -> list[File]:
    """Return the header beside the file, or else the nearest one: include paths are unknown."""
    path = header.replace("\\", "/")
    beside = index.file(posixpath.normpath(posixpath.join(posixpath.dirname(file.path), path)))
    if beside:
        return [beside]
    others = index.files_ending(path.lstrip("./"))
    return sorted(others, key=lambda other: -len(posixpath.commonpath([other.path, file.path])))[:1]


def test_command(index: Index, files: Sequence[File]) -> str:
    if index.file("CMakeLists.txt"):
        return "ctest --test-dir build"
    return "meson test -C build" if index.file("meson.build") else ""


def is_static(symbol: Symbol) -> bool:
    return bool(STATIC.match(symbol.signature))


def is_public(index: Index, location: Location) -> bool:
    """Return whether other translation units can link to a definition, or include it."""
    file, symbol = location
    is_local = symbol and not symbol.parent and is_static(symbol)
    return not is_local or not file.path.lower().endswith(SOURCE_ENDINGS)


RESOLVER = Resolver(
    family="cpp",
    resolve=resolve,
    scope="project",
    implicit_self=True,
    overloads=True,
    open_types=True,
    common_methods=frozenset(LIBRARY_METHODS.split()),
    item_methods=frozenset(ITEM_METHODS.split()),
    map_loops="entries",
    operators={Reference.ITEM: "operator[]", Reference.CALL: "operator()", "->": "operator->"},
    proofs=PROOFS,
    test_command=test_command,
    is_public=is_public,
)
