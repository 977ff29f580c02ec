"""What a rename must know about each family of languages."""

from collections.abc import Mapping
from typing import NamedTuple

from kundun_graph.resolution.units import Unit

WORD = r"[^\W\d]\w*"
C_WORDS = """break case const continue default do else enum false for if return static switch true
    void while"""
PRIMITIVES = "char double float int long short"
OBJECT_WORDS = "catch class new private protected public this throw try"


class Dialect(NamedTuple):
    """Lists of words are separated by white space.

    name:           the pattern of a valid name.
    reserved:       the words that cannot be a name.
    frees_members:  a member may still be named by a reserved word.
    one_namespace:  a field and a method of one name are the same member, and override each other.
    marks_overrides: a method without the word `override` overrides no class's method.
    protocol:       the methods that the standard library calls by their name. Those that `+` joins
                    count only in a type that has them all.
    interfaces:     further methods by which a type may satisfy a library's interface unseen.
    plain_bases:    the library's types that call no other method of their subtypes.
    files:          how a type's name gives its file's, where a compiler or a loader needs that.
    shorthands:     the node types of `{ total }`, each with that of its long form `{ total: x }`.
    """

    name: str = WORD
    reserved: str = ""
    frees_members: bool = False
    one_namespace: bool = False
    marks_overrides: bool = False
    protocol: str = ""
    interfaces: str = ""
    plain_bases: str = ""
    files: str = ""
    shorthands: Mapping[str, str] = {}


JAVASCRIPT = Dialect(
    name=r"#?(?!\d)[\w$]+",
    reserved=f"""{C_WORDS} {OBJECT_WORDS} await debugger delete export extends finally function
        implements import in instanceof interface let null package super typeof var with yield""",
    frees_members=True,
    one_namespace=True,
    protocol="toString toJSON valueOf then",
    plain_bases="Error Omit Partial Pick Readonly Record Required",
    shorthands={
        "shorthand_property_identifier": "pair",
        "shorthand_property_identifier_pattern": "pair_pattern",
    },
)
C = Dialect(
    reserved=f"""{C_WORDS} {PRIMITIVES} {OBJECT_WORDS} and auto bool constexpr delete explicit
        extern friend goto inline mutable namespace noexcept not nullptr operator or register signed
        sizeof struct template typedef typename union unsigned using virtual volatile xor""",
)
DIALECTS = {
    "javascript": JAVASCRIPT,
    "cpp": C,
    "python": Dialect(
        reserved="""False None True and as assert async await break class continue def del elif else
            except finally for from global if import in is lambda nonlocal not or pass raise return
            try while with yield""",
        one_namespace=True,
        plain_bases="ABC Enum Exception Generic NamedTuple Protocol TypedDict object",
    ),
    "go": Dialect(
        reserved="""_ break case chan const continue default defer else fallthrough for func go goto
            if import interface map package range return select struct switch type var""",
        protocol="""Error GoString MarshalBinary MarshalJSON MarshalText MarshalXML MarshalYAML
            RoundTrip ServeHTTP String UnmarshalBinary UnmarshalJSON UnmarshalText UnmarshalXML
            UnmarshalYAML Unwrap Len+Less+Swap Len+Less+Swap+Push+Pop Scan+Value""",
        interfaces="""As Close Flush Format Hijack Is Lock Open Push Read ReadAt ReadByte ReadFrom
            Scan Seek Set Unlock Value Write WriteHeader WriteString WriteTo""",
        marks_overrides=True,  # embedding overrides nothing
    ),
    "java": Dialect(
        name=r"(?!\d)[\w$]+",
        reserved=f"""{C_WORDS} {PRIMITIVES} {OBJECT_WORDS} _ abstract assert boolean byte extends
            final finally goto implements import instanceof interface native null package strictfp
            super synchronized throws transient volatile""",
        protocol="clone equals finalize hashCode toString",
        plain_bases="Cloneable Object Serializable",
        files="same",
    ),
    "kotlin": Dialect(
        reserved="""as break class continue do else false for fun if in interface is null object
            package return super this throw true try typealias typeof val var when while""",
        marks_overrides=True,
    ),
    "csharp": Dialect(
        reserved=f"""{C_WORDS} {PRIMITIVES} {OBJECT_WORDS} abstract as base bool byte checked
            decimal delegate event explicit extern finally fixed foreach goto implicit in interface
            internal is lock namespace null object operator out override params readonly ref sbyte
            sealed sizeof stackalloc string struct typeof uint ulong unchecked unsafe ushort using
            virtual volatile""",
        protocol="CompareTo Deconstruct Dispose DisposeAsync GetAwaiter GetEnumerator",
    ),
    "php": Dialect(
        reserved="""abstract and array as break callable case catch class clone const continue
            declare default do echo else elseif empty eval exit extends final finally fn for foreach
            function global goto if implements include instanceof insteadof interface isset list
            match namespace new or print private protected public readonly require return static
            switch throw trait try unset use var while xor yield""",
        frees_members=True,
        protocol="getIterator jsonSerialize offsetExists offsetGet offsetSet offsetUnset",
        files="same",
    ),
    "ruby": Dialect(
        name=rf"{WORD}[?!]?",
        reserved="""alias and begin break case class def do else elsif end ensure false for if in
            module next nil not or redo rescue retry return self super then true undef unless until
            when while yield""",
        one_namespace=True,
        protocol="""as_json coerce eql? hash inspect method_missing respond_to_missing? to_a to_h
            to_param to_proc to_s to_str""",
        files="snake",
    ),
    "rust": Dialect(
        reserved="""Self _ as async await break const continue crate dyn else enum extern false fn
            for if impl in let loop match mod move mut pub ref return self static struct super trait
            true type unsafe use where while""",
        shorthands={
            "shorthand_field_initializer": "field_initializer",
            "shorthand_field_identifier": "field_pattern",
        },
    ),
    "swift": Dialect(
        reserved="""Self as break case catch class continue default defer deinit do else enum
            extension false for func guard if import in init inout is let nil operator protocol
            repeat return self static struct subscript super switch throw throws true try typealias
            var where while""",
    ),
    "sql": Dialect(
        reserved="""all and as by case check column constraint create default delete distinct drop
            else end from group having in insert into is join not null on or order primary
            references select set table then union unique update values when where with""",
    ),
    "shell": Dialect(
        name=r"[^\W\d][\w:.-]*",
        reserved="case do done elif else esac fi for function if in select then until while",
    ),
}


def dialect_of(unit: Unit) -> Dialect:
    return DIALECTS.get(unit.file.language or "") or DIALECTS.get(unit.rules.family, Dialect())
