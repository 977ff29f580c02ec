"""What the call graph must know of JavaScript and TypeScript."""

import posixpath

import attrs

from kundun.api import Index, Location, Resolver
from kundun_contracts.keywords import word_set
from kundun_lang_ts import manifests
from kundun_lang_ts.languages import FAMILY
from kundun_lang_ts.modules import module_places, resolve
from kundun_lang_ts.proofs import PROOFS
from kundun_lang_ts.toolchain import test_command

COLLECTION_METHODS = "concat filter reverse slice sort splice toReversed toSorted values"
CALLBACK_METHODS = "every filter find findIndex findLast flatMap forEach map some sort toSorted"
LIBRARY_METHODS = """
    at concat entries every fill filter find findIndex flat flatMap forEach includes indexOf join
    keys lastIndexOf map pop push reduce reverse shift slice some sort splice unshift values length
    add clear delete get has set size charAt charCodeAt endsWith match matchAll normalize padEnd
    padStart repeat replace replaceAll search split startsWith substring substr toLowerCase
    toUpperCase trim trimEnd trimStart toFixed toString toJSON toISOString valueOf getTime test exec
    hasOwnProperty then catch finally call apply bind next log warn error info debug on once off
    emit removeListener addEventListener removeEventListener dispatchEvent preventDefault focus
    click append appendChild remove querySelector getAttribute setAttribute json text write read end
    pipe close open send abort
"""


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is exported, or a member, in a package that can be published."""
    file, symbol = location
    package = manifests.package_in(index, posixpath.dirname(file.path))
    if symbol is None or package is None or package.values.get("private"):
        return False
    if symbol.parent:
        return not symbol.signature.startswith(("private", "#"))
    is_library = not package.values.keys().isdisjoint(("main", "module", "exports"))
    return is_library and "export" in index.lines(file)[symbol.start_line - 1]


RESOLVER = Resolver(
    family=FAMILY,
    resolve=resolve,
    constructors=("constructor",),
    dynamic_members=("[key]",),
    common_methods=word_set(LIBRARY_METHODS),
    item_methods=word_set("get find findLast at pop shift"),
    collection_methods=word_set(COLLECTION_METHODS),
    adding_methods=word_set("push unshift add set"),
    keys_are_members=True,
    key_methods=word_set("keys"),
    entry_methods=word_set("entries"),
    folding_methods=word_set("reduce reduceRight"),
    callback_methods=word_set(CALLBACK_METHODS),
    passing_methods=word_set("then"),
    map_loops="entries",
    proofs=attrs.evolve(PROOFS, module_places=module_places),
    test_command=test_command,
    entry_points=r"default|constructor|to(?:JSON|String)|valueOf|then|(?:ng|component)[A-Z]\w+|on(?:Module|Application)\w+|\w+Callback",
    is_public=is_public,
    loose_arity=("javascript", "vue", "svelte"),
)
