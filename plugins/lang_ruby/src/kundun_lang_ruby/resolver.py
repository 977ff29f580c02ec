"""How Ruby's `require` maps to files, and what else the call graph must know of Ruby."""

import posixpath
import shlex
from collections.abc import Sequence

from kundun.api import File, Index, Location, Resolver
from kundun_contracts.imports import (
    beside,
    files_ending,
    first_file,
    nearest,
)
from kundun_contracts.keywords import word_set
from kundun_lang_ruby.proofs import PROOFS

LOAD_FOLDERS = ("", "lib", "test", "spec", "app", "src", "vendor_ruby")
LIBRARY_METHODS = """
    to_s to_str to_i to_f to_a to_h to_sym to_json to_proc inspect class dup clone freeze hash eql?
    nil? is_a? respond_to? send tap then call each each_with_index each_with_object each_pair map
    flat_map collect select filter reject find detect reduce inject sum min max sort sort_by
    group_by any? all? none? empty? include? key? count size length first last push pop shift
    unshift insert concat append prepend delete clear fetch dig store merge merge! update keys
    values slice compact flatten uniq reverse join split strip chomp sub gsub match match? scan
    start_with? end_with? downcase upcase index replace read write close open puts print flush
    rewind name message path add synchronize present? blank? debug info warn error
"""


def resolve(index: Index, file: File, module: str) -> list[File]:
    """Return the nearest required file: beside this one, or under a usual load path folder."""
    path = module.removesuffix(".rb") + ".rb"
    if path.startswith("."):
        return first_file(index, beside(file, path))
    loadable = [
        candidate
        for candidate in files_ending(index, path)
        if posixpath.basename(candidate.path[: -len(path)].rstrip("/")) in LOAD_FOLDERS
    ]
    return nearest(file, loadable)


def test_command(index: Index, files: Sequence[File]) -> str:
    paths = [file.path for file in files]
    if any(path.endswith("_spec.rb") for path in paths):
        return shlex.join(["bundle", "exec", "rspec", *paths])
    if index.file("bin/rails"):
        return shlex.join(["bin/rails", "test", *paths])
    return shlex.join(["ruby", "-Ilib", "-Itest", *(f"-r./{path}" for path in paths), "-e", ""])


def is_public(index: Index, location: Location) -> bool:
    """Return whether a definition is in a gem's `lib` folder, or reopens another library's class.

    A class that is not named after its file is taken to be reopened.
    """
    own = posixpath.basename(location.file.path).partition(".")[0].replace("_", "")
    holders = location.symbol.qualified_name.lower().split(".") if location.symbol else []
    if len(holders) > 1 and own not in holders:
        return True
    gem, found, _ = f"/{location.file.path}".partition("/lib/")
    specs = index.derived(
        __name__, lambda: [path for path in index.paths().values() if path.endswith(".gemspec")]
    )
    return bool(found) and any(posixpath.dirname(spec) == gem.lstrip("/") for spec in specs)


RESOLVER = Resolver(
    family="ruby",
    resolve=resolve,
    scope="project",
    implicit_self=True,
    open_types=True,
    constructors=("initialize",),
    dynamic_members=("method_missing",),
    common_methods=word_set(LIBRARY_METHODS),
    item_methods=word_set("first last find fetch pop shift sample"),
    collection_methods=word_set("select reject sort sort_by uniq reverse"),
    proofs=PROOFS,
    test_command=test_command,
    entry_points=r"initialize\w*|method_missing|respond_to_missing\?|(?:inherit|includ|extend|prepend)ed"
    r"|to_\w+|(?:as|en|de)_\w+|inspect|hash|eql\?|each|call|coerce|const_missing|marshal_\w+",
    is_public=is_public,
    keywords_as_map=True,
)
