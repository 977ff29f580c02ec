"""What is sure to fail in PHP."""

import posixpath
import re

from kundun.api import File, Index, Proofs, Symbol

OF_ENUMS = ("cases", "from", "tryfrom", "name", "value")


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    is_marked = "abstract" in member.signature.partition("function")[0]
    return member.kind == "method" and (holder.kind == "interface" or is_marked)


def is_abstract(symbol: Symbol) -> bool:
    return symbol.kind not in ("class", "enum") or bool(re.search("abstract ", symbol.signature))


def has_anyway(index: Index, file: File, name: str) -> bool:
    return name.lower() in (*OF_ENUMS, "class") or name.startswith("__")


def module_places(index: Index, file: File, path: str) -> list[str]:
    is_relative = path.startswith(("./", "../")) and "vendor/" not in path
    is_sure = is_relative and any(
        "__DIR__" in line and path[2:] in line for line in index.lines(file)
    )
    return [posixpath.join(posixpath.dirname(file.path), path)] if is_sure else []


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=has_anyway,
    plain_bases=("JsonSerializable", "Stringable", "Countable", "ArrayAccess", "IteratorAggregate"),
    checks_calls=True,
    takes_extra_arguments=True,
    makes_members=r"@(?:method|property|mixin)\b|\$this->[{$]|AllowDynamicProperties|\binsteadof\b"
    r"|\buse [\w\\, ]+\{",
    sets_member=r"""->\{["']NAME["']\}""",
    sets_any_member=r"(?<!\$this)->(?:\$\w+|\{[^}\n]+\})\s*(?:\?\?)?=(?![=>])|\bFETCH_(?:CLASS|INTO)\b"
    r"|fetch_?[oO]bject\([^)]",
    guards=r"\binstanceof\b|\b(?:method_exists|property_exists|is_callable|is_a|isset|empty)\("
    r"|@var\b|\?\?|expectException|[mM]ock|createStub|->bindTo|Closure::bind|@phpstan-ignore",
    module_places=module_places,
    generated_types=r"Base\w+|\w+(?:Proxy|Query|Factory|Interceptor)",
    library_names={
        "blade": r"::",
        "twig": r"^@|^bundles/|_layout\.html\.twig$|^form_",
        "inertia page": r"::",
        "route": r"^(?:login|logout|register|_|api_"
        r"|(?:password|verification|two-factor|user-[\w-]+|profile|teams|api-tokens"
        r"|filament|nova|horizon|telescope|livewire|passport|sanctum|cashier|storage)\.)",
        "translation key": r"::|^(?:auth|pagination|passwords|validation)\.",
    },
)
