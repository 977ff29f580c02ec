"""What is sure to fail in TypeScript and JavaScript."""

import re

from kundun.api import File, Index, Proofs, Symbol

OF_OBJECTS = """
    constructor prototype __proto__ hasOwnProperty isPrototypeOf propertyIsEnumerable toString
    toLocaleString valueOf name length call apply bind should then catch finally next return throw
"""
# JSX gives these to every component, whatever its own props are.
OF_COMPONENTS = re.compile(r"key|ref|children|css|sx|tw|slot|\w+[-:].*")


def has_anyway(index: Index, file: File, name: str) -> bool:
    return name in OF_OBJECTS.split() or bool(OF_COMPONENTS.fullmatch(name))


def is_required(holder: Symbol, member: Symbol, source: str) -> bool:
    head = re.match(rf"([a-z ]*){re.escape(member.name)}(\s*\?)?", member.signature)
    if head is None or head[2] or member.name in ("[key]", "constructor", "new"):
        return False
    return holder.kind in ("interface", "type") or "abstract" in head[1].split()


def is_abstract(symbol: Symbol) -> bool:
    return symbol.kind != "class" or bool(re.search(r"\b(?:abstract|declare) ", symbol.signature))


PROOFS = Proofs(
    is_required=is_required,
    is_abstract=is_abstract,
    has_anyway=has_anyway,
    has_plain_enums=True,
    checks_calls=True,
    rewrites=r"(?m)^\s*@(?!(?:Injectable|Component|Controller|Directive|Pipe|Service)\b)"
    # A variable's declared type counts, and not that of its value.
    r"|\b(?:const|let|var) \w+\s*:"
    # An argument whose type is, or may be, `void` can be left out.
    r"|[:|] void\s*[,)|]|\w\(\w+: T\w?\)",
    makes_members=r"Object\.(?:assign|define\w+|setPrototypeOf)|\bthis\[|\bProxy\b|[(,]\s*this\s*,"
    r"|\bextends [\w.]+\(|\bin keyof\b|\[\w+ in "
    r"|(?m:^\s*(?:export )?type [^{]*(?:[|&<]|\{[^;]*\}\s*[|&]))",
    makes_names=r"\bexports\s*=\s*(?:[^{\s]|\{[\s\S]*?(?:\.\.\.|\]\s*:))|\bexports\s*[\[,)]"
    r"|\bexport\s*=|\bdeclare (?:module|global)\b",
    patches=r"\bNAME\.prototype\b|(?:[mM]ixins?|Object\.\w+)\(\s*NAME\b"
    r"|declare module [\"'][^\n]*\bNAME[\"']",
    sets_member=r"""\[["']NAME["']\]\s*=|(?:defineProperty|Reflect\.set)\([^,]+,\s*["']NAME["']""",
    sets_any_member=r"\b(?:Object\.(?:assign|define\w+)|Reflect\.set|[_$]\.(?:extend|assign\w*|merge))"
    r"\(\s*(?!this\b)\w"
    # Only what may be a function: a copied member, or one that is written there.
    r"|(?<!this)\[(\w+)\] = (?:[\w.]+\[\1\]|async\b|function\b|\(?[\w, .]*\)? =>"
    r"|(?:fn|func|method|handler|value)\b)",
    guards=r"\b(?:instanceof|typeof)\b|\bas (?!const)|<any>|[\"'] in |@ts-|toThrow|\bthrows\b"
    r"|\b(?:is|has|assert)[A-Z]\w*\(\w|: any\b|\?\.\(|\bfunction ?\(",
    generated_modules=r"[._](?:pb|gen)\b|\b(?:paraglide|prisma/client|aws-exports|wailsjs|pkg)\b",
    library_names={
        "translation key": r":|^\$|^ra\.",
    },
)
