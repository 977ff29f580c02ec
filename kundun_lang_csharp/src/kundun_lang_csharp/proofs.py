"""What is sure to fail in C#."""

import re

from kundun.api import File, Index, Proofs, Symbol
from kundun_contracts.keywords import modifiers_of

OF_OBJECTS = """
    Equals GetHashCode GetType ToString MemberwiseClone ReferenceEquals Deconstruct HasFlag
    CompareTo GetTypeCode Value HasValue GetValueOrDefault Invoke BeginInvoke EndInvoke
    Result Wait ConfigureAwait GetAwaiter ContinueWith WaitAsync AsTask IsCompleted IsFaulted
    IsCompletedSuccessfully IsCanceled Exception Status IsValueCreated
"""
GLOBAL_USING = re.compile(r'(?:global using (?:static )?|<Using Include=")([\w.]+)')


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    if "abstract" in modifiers_of(member):
        return member.kind in ("method", "property", "event")
    has_default = re.search(r"=>|\b[gs]et\s*\{|\bstatic ", source)
    is_open = member.kind in ("property", "event") or (
        member.kind == "method" and not member.has_body
    )
    return holder.kind == "interface" and is_open and not has_default


def is_abstract(symbol: Symbol) -> bool:
    return symbol.kind not in ("class", "struct", "record") or "abstract " in symbol.signature


def has_anyway(index: Index, file: File, name: str) -> bool:
    """A library's namespace may bring an extension of every object. Those of `System` do not."""
    own = index.facts(file).namespace.partition(".")[0]
    used = [taken.module for taken in index.facts(file).imports]
    used += index.derived(__name__, lambda: _global_usings(index))
    return name in OF_OBJECTS.split() or any(
        module.partition(".")[0] not in ("System", own) for module in used
    )


def _global_usings(index: Index) -> list[str]:
    paths = (p for p in index.paths().values() if re.search(r"(?i)\.(?:csproj|props)$|using", p))
    files = filter(None, map(index.file, paths))
    return [module for file in files for module in GLOBAL_USING.findall(index.text(file))]


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=has_anyway,
    plain_bases=("ICloneable", "IComparable", "IEquatable"),
    is_compiled=True,
    marks_overrides=True,
    checks_calls=True,
    makes_members=r"\bpartial (?:class|struct|record|interface)\b|(?m:^\s*#if)",
    guards=r"\bdynamic\b|(?m:^\s*#if)",
    library_names={
        "razor view": r"_(?:Login|Validation|Status|Manage|Cookie)\w+",
    },
)
