"""What an extractor finds in one file.

A scan makes these by the million, so they are msgspec structs rather than attrs classes.
Changing a field changes the stored form: raise `INDEX_FORMAT` with it.

A file alone cannot tell what `shop.cart().total` is, so it records an *expression*, which is
worked out when a question is asked. An expression is a head and its steps, joined by dots, and
`|` joins alternatives. A head is a name as the file sees it, and a step is a member's name. The
other heads and steps are the constants of `Reference`. Local variables are already replaced by
what they hold:

    cart = open_cart(); cart.total()      open_cart.()
    def pay(cart: shop.Cart | Gift)       shop.Cart.<a>|Gift.<a>
    for line in self.lines: line.price()  <self>.lines.<each>

Some steps take expressions as arguments, separated by commas and each with an optional `label=`.
Inside one, `·` and `¦` stand for `.` and `|`, so that splitting a whole expression stays simple:

    Repository<Cart> carts                Repository.<of:Cart·<a>>.<a>
    find(cart.id, 2)                      find.(cart·id,!int)

Types also flow inwards. The receiver of a key says what the place of its literal expects:

    pay({ total: 1 })                     pay.().<argument:0>.<keys>
    order: Order = {"total": 1}           Order.<a>.<keys:TypedDict>, if it has that base
    Order(total=1)                        Order.<keyword:total>
"""

from typing import ClassVar, Literal

from msgspec import Struct

ReferenceKind = Literal["call", "import", "inherit", "use"]
Passing = Literal["any", "position", "keyword", "receiver"]
FUNCTION_KINDS = frozenset(("function", "method", "constructor"))
TYPE_KINDS = frozenset(
    ("class", "struct", "interface", "trait", "enum", "record", "union", "module", "object", "type")
)


class FormalParameter(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A function's parameter, or a type parameter.

    name:     by which a caller may pass it.
    type:     an expression for its value or, for a type parameter, for its bound.
    spelling: its type as it is written, without qualifiers and spaces.
    is_rest:  it takes any number of arguments.
    passing:  how it gets its argument. A `receiver` gets the object that a method is called on.
    """

    name: str
    type: str = ""
    spelling: str = ""
    is_optional: bool = False
    is_rest: bool = False
    passing: Passing = "any"


class Symbol(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A definition. Lines count from 1 and include both ends.

    start_line: holds the name.
    first_line: where its decorators or doc comment begin.
    start_byte, end_byte: its place in the parsed source, for `Parser.tokens`.
    parent:     the dotted names of what holds it, such as `Outer.Inner`, without a namespace.
    type:       an expression for what it holds or, if it is callable, for what it returns.
    bases:      expressions for the types that it extends, implements, embeds or mixes in. A
                method of an anonymous class has that class's.
    namespace:  the dotted name of the namespace that it lies in.
    extends:    for an extension method, an expression for the values that it is called on.
    has_body:   false for a prototype, which only declares what is defined elsewhere.
    parameters: None where the pack does not record them.
    base_types: the bases that have type arguments, as expressions for their instances.
    is_static:  it is called on its type. Needed only where an instance's member may share a name.
    is_file_local: no other file can name it, in a language whose names are otherwise global.
    results:    how many values it returns, in a language where a caller must take each.
    is_assigned: a field that nothing declares, at the first place where a method assigns it.
    """

    name: str
    kind: str
    start_line: int
    end_line: int
    first_line: int
    start_byte: int = 0
    end_byte: int = 0
    signature: str = ""
    parent: str = ""
    doc: str = ""
    type: str = ""
    bases: tuple[str, ...] = ()
    namespace: str = ""
    extends: str = ""
    has_body: bool = False
    parameters: tuple[FormalParameter, ...] | None = None
    type_parameters: tuple[FormalParameter, ...] = ()
    base_types: tuple[str, ...] = ()
    is_static: bool = False
    is_file_local: bool = False
    results: int | None = None
    is_assigned: bool = False

    @property
    def qualified_name(self) -> str:
        return f"{self.parent}.{self.name}" if self.parent else self.name


class Import(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A name that a file takes from a module.

    module: as `Resolver.resolve` takes it, or the dotted name of a namespace or a type.
    line:   holds the name.
    member: what is taken: empty for the module itself, `*` for all that it offers.
    alias:  the name that it has in this file, if it gets one.
    """

    module: str
    line: int
    member: str = ""
    alias: str = ""


class Reference(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A use of a name, not yet resolved.

    owner:     the position in `Facts.symbols` of the nearest named definition, or -1.
    receiver:  an expression for what the name is looked up on; empty for a bare name.
    arguments: a call's, as expressions, in a language that has overloads.
    is_held:   the name is that of a local variable, which holds the member of the same name.
    """

    SELF: ClassVar[str] = "<self>"  # head: the enclosing type, or an instance of it
    SUPER: ClassVar[str] = "<super>"  # head: the bases of the enclosing type
    ROOT: ClassVar[str] = "<root>"  # head: the outermost namespace
    UNKNOWN: ClassVar[str] = "?"  # head: any value. The variable's name may follow, as in `?app`.
    BUILTIN: ClassVar[str] = "!"  # head: a value of the language's own. A type may follow: `!int`.
    CALL: ClassVar[str] = "()"  # step: what calling or constructing it gives. May hold arguments.
    BARE_CALL: ClassVar[str] = "(-)"  # step: a call that is known to have no arguments
    INSTANCE: ClassVar[str] = "<a>"  # step: a value of this type, or of a subtype
    MANY: ClassVar[str] = "<many>"  # step: a built-in collection of such values
    ITEM: ClassVar[str] = "<item>"  # step: an element of this collection, as indexing gives it
    CLASS: ClassVar[str] = "<class>"  # step: the type of this value
    EACH: ClassVar[str] = "<each>"  # step: what a loop over this collection gives
    KEYS: ClassVar[str] = "<keys>"  # last step: a literal of this type, if that is surely known
    IMPLIED: ClassVar[str] = "<implied>"  # last step: a name that this lacks is a bare constant
    # Steps that take arguments, as in `<at:1>`
    OF: ClassVar[str] = "<of>"  # type arguments, for the instance or the call that follows
    MAP: ClassVar[str] = "<map>"  # a built-in map from the argument to such values
    TUPLE: ClassVar[str] = "<tuple>"  # after `!`: a tuple or, with labels, an anonymous struct
    AT: ClassVar[str] = "<at>"  # the part of a tuple at a position
    FUNCTION: ClassVar[str] = "<fn>"  # a function that takes the arguments and gives such values
    CALLBACK: ClassVar[str] = "<callback>"  # after a call: `i,j` is parameter j of its argument i
    ARGUMENT: ClassVar[str] = "<argument>"  # after a call: what it expects at this position
    KEYWORD: ClassVar[str] = "<keyword>"  # what calling it makes, if this keyword sets a field
    DEFAULT: ClassVar[str] = "default"  # the member that stands for a module as a whole

    name: str
    kind: ReferenceKind
    line: int
    owner: int = -1
    receiver: str = ""
    arguments: tuple[str, ...] | None = None
    is_held: bool = False


class Invocation(Struct, frozen=True, kw_only=True):
    """What a call passes and takes. These are read on demand, and not by a scan.

    line:      holds the name.
    labels:    for each argument its keyword, which is empty for one that goes by position.
    trailing:  how many functions follow the brackets, as in `each(items) { ... }`.
    is_spread: some argument stands for any number of them.
    results:   how many variables take its results, where that must match `Symbol.results`.
    """

    name: str
    line: int
    labels: tuple[str, ...] = ()
    trailing: int = 0
    is_spread: bool = False
    results: int | None = None


class Facts(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One file's definitions in source order, and what it takes from other files.

    namespace: the dotted name of the first namespace that it declares.
    bindings:  expressions for what has a name but no definition: `Cart.lines` for an attribute
               that a method assigns, `default` or another name for an export, and `Cart.<super>`
               for bases that a type gets outside its definition.
    """

    symbols: list[Symbol] = []
    imports: list[Import] = []
    references: list[Reference] = []
    namespace: str = ""
    bindings: dict[str, str] = {}

    def mentions(self) -> set[str]:
        """Return the names by which `Index.files_mentioning` finds this file."""
        names = {reference.name for reference in self.references}
        for taken in self.imports:
            names.update((taken.module, taken.member or Reference.DEFAULT))
        return names.union(name for name in self.bindings if name.endswith(Reference.SUPER))
