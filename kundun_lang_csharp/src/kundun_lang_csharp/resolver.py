"""What the call graph must know of C#."""

import shlex
from collections.abc import Sequence
from pathlib import PurePosixPath

from kundun.api import File, Index, Location, Reference, Resolver
from kundun_contracts.keywords import modifiers_of, word_set
from kundun_lang_csharp.proofs import PROOFS

ITEM_METHODS = """
    Dequeue ElementAt Find FindAsync First FirstAsync FirstOrDefault FirstOrDefaultAsync
    GetOrAdd GetValueOrDefault Last LastOrDefault MaxBy MinBy Peek Pop Single SingleAsync
    SingleOrDefault SingleOrDefaultAsync
"""
COLLECTION_METHODS = """
    AsEnumerable AsNoTracking AsQueryable AsReadOnly Concat Distinct Except FindAll Include OrderBy
    OrderByDescending Reverse Skip Take ThenBy ThenByDescending ToArray ToArrayAsync ToHashSet
    ToList ToListAsync Union Values Where
"""
CALLBACK_METHODS = """
    All Any AnyAsync Average Count CountAsync Exists Find FindAll FindIndex First FirstAsync
    FirstOrDefault FirstOrDefaultAsync ForEach GroupBy Include Last LastOrDefault Max MaxBy Min
    MinBy OrderBy OrderByDescending RemoveAll Select SelectMany Single SingleAsync SingleOrDefault
    SingleOrDefaultAsync SkipWhile Sum TakeWhile ThenBy ThenByDescending ToDictionary ToLookup Where
"""
LIBRARY_METHODS = """
    Add AddRange All Any Append Cast Clear Clone Close CompareTo Concat Contains ContainsKey CopyTo
    Count Dequeue Dispose DisposeAsync Distinct EndsWith Enqueue Equals Find First FirstOrDefault
    Flush ForEach Format GetEnumerator GetHashCode GetType GetValue GroupBy IndexOf Insert Invoke
    Join Last Max Min MoveNext OrderBy Parse Peek Pop Push Read ReadAsync Remove RemoveAt Replace
    Reset Reverse Select SelectMany SetValue Single Skip Sort Split Start StartsWith Stop Substring
    Sum Take ToArray ToDictionary ToList ToLower ToString ToUpper Trim TryAdd TryGetValue TryParse
    Wait Where Write WriteAsync WriteLine
"""


def test_command(index: Index, files: Sequence[File]) -> str:
    """Return a `dotnet test` command, assuming that a test class is named after its file."""
    tests = (f"FullyQualifiedName~{PurePosixPath(file.path).stem}" for file in files)
    return shlex.join(["dotnet", "test", "--filter", "|".join(tests)])


def is_public(index: Index, location: Location) -> bool:
    modifiers = modifiers_of(location.symbol) if location.symbol else frozenset()
    return "public" in modifiers or ("protected" in modifiers and "private" not in modifiers)


RESOLVER = Resolver(
    family="csharp",
    scope="project",
    implicit_self=True,
    overloads=True,
    open_types=True,
    adding_methods=word_set("Add Enqueue Push"),
    common_methods=word_set(LIBRARY_METHODS),
    root_methods=("Equals",),
    item_methods=word_set(ITEM_METHODS),
    collection_methods=word_set(COLLECTION_METHODS),
    key_methods=word_set("Keys"),
    folding_methods=word_set("Aggregate"),
    callback_methods=word_set(CALLBACK_METHODS),
    map_loops="entries",
    operators={Reference.ITEM: "this"},
    proofs=PROOFS,
    test_command=test_command,
    entry_points=r"Main|Program|Deconstruct|Get(?:Awaiter|Enumerator)|\w+Attribute|ShouldSerialize\w+",
    is_public=is_public,
)
