"""How includes map to files, and what else the call graph must know of C and C++."""

import posixpath
from collections.abc import Sequence

from kundun.api import File, Index, Location, Reference, Resolver

ITEM_METHODS = "at back begin cbegin find front lower_bound rbegin top upper_bound"
LIBRARY_METHODS = """
    append assign at back begin c_str capacity clear close compare contains count data emplace
    emplace_back empty end erase find first flush front get insert join length load lock open pop
    pop_back pop_front push push_back push_front rbegin read release rend replace reserve reset
    resize second size store str substr swap top unlock value wait what write
"""


def resolve(index: Index, file: File, header: str) -> list[File]:
    """Return the header beside the file or else, as include paths are unknown, the nearest of its
    name.
    """
    path = header.replace("\\", "/")
    beside = index.file(posixpath.normpath(posixpath.join(posixpath.dirname(file.path), path)))
    if beside:
        return [beside]
    others = index.files_ending(path.lstrip("./"))
    return sorted(others, key=lambda header: -len(posixpath.commonpath([header.path, file.path])))[
        :1
    ]


def test_command(index: Index, files: Sequence[File]) -> str:
    if index.file("CMakeLists.txt"):
        return "ctest --test-dir build"
    return "meson test -C build" if index.file("meson.build") else ""


def is_public(index: Index, location: Location) -> bool:
    """Return whether other translation units can link to a definition, or include it."""
    file, symbol = location
    is_static = bool(symbol and symbol.signature.startswith("static") and not symbol.parent)
    return not is_static or not file.path.lower().endswith((".c", ".cc", ".cpp", ".cxx"))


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
    test_command=test_command,
    is_public=is_public,
)
