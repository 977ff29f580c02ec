"""How includes map to files, and what else the call graph must know of C and C++."""

from collections.abc import Sequence

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_contracts.imports import beside, files_ending, first_file, nearest
from kundun_contracts.keywords import modifiers_of, word_set
from kundun_lang_cpp.proofs import PROOFS

SOURCE_ENDINGS = (".c", ".cc", ".cpp", ".cxx", ".c++")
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
    return first_file(index, beside(file, path)) or nearest(
        file, files_ending(index, path.lstrip("./"))
    )


def test_command(index: Index, files: Sequence[File]) -> str:
    if index.file("CMakeLists.txt"):
        return "ctest --test-dir build"
    return "meson test -C build" if index.file("meson.build") else ""


def is_public(index: Index, location: Location) -> bool:
    """Return whether other translation units can link to a definition, or include it."""
    file, symbol = location
    is_local = symbol and not symbol.parent and "static" in modifiers_of(symbol)
    return not is_local or not file.path.lower().endswith(SOURCE_ENDINGS)


RESOLVER = Resolver(
    family="cpp",
    resolve=resolve,
    scope="project",
    implicit_self=True,
    overloads=True,
    open_types=True,
    common_methods=word_set(LIBRARY_METHODS),
    item_methods=word_set(ITEM_METHODS),
    map_loops="entries",
    operators={Reference.ITEM: "operator[]", Reference.CALL: "operator()", "->": "operator->"},
    proofs=PROOFS,
    test_command=test_command,
    is_public=is_public,
)
