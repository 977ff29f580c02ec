"""What the tree-sitter language packs share. `kundun_lang_python` is a worked example.

A pack declares a `Grammar`, which is a parser's language with a query, and returns it from its
extractor's `load`. It imports this package there, never at the top of its `__init__`. For several
grammars in one language, `load` returns a `ByPath`. What spans files is the pack's `Resolver`.

Each pattern of the query states one fact. Where several patterns capture the same name, the first
in the query decides what it is, and the later ones only add the parts that it lacks. So write
definitions first, then locals, calls and uses. Captures that start with `_` are the pack's own.

`@definition.KIND` is a whole definition, with these parts:
    @name     its name. `(#set! name "default")` names one that has none.
    @type     its declared type, or what it is declared to return.
    @value    its initial value. For an alias of a type, capture that type as `@alias`.
    @body     where its signature ends. The default is the field `body`.
    @doc      its doc string. The default is the `@comment`s right above it.
    @parent   the type that it belongs to, where it is written outside that type.
    @extends  the type of an extension method's receiver.
    @parameters  its list of parameters, or the bracket that opens it. `check`, overloads,
              callbacks and inferred type arguments need it.
    @static   any node, if it is called on its type and an instance's member may share its name.
  A `function` in a type becomes a `method`, and a `variable` there a `field`. A `variable` or
  `constant` in a function or a `@scope` becomes a local. The kinds that are types are class,
  struct, interface, trait, enum, record, union, module, object and type.
`@base`       a type that the enclosing definition or container extends, embeds or mixes in.
              Type arguments that lie outside it are its `@arguments`.
`@anonymous`  the body of an anonymous class, whose bases are `@parent`.
`@container`  a block that adds members to the type `@parent`, and is no definition itself.
`@namespace`  a namespace called `@name`. Without a `@body` it lasts to the end of the file.
`@scope`      an anonymous function or a block, whose locals end with it. Bare names in it may
              also be members of `@implied`.
`@local`      a parameter or variable, with its `@type`, its `@value`, or the collection that it is
              an `@item` of. It holds from the end of these, or from the start of `@from`. With
              `@part` it takes the part of a tuple that this node's place in its list says. With
              `@callback` it is a parameter of an anonymous function that this call is given. If
              the call's value is read as something else, capture what it calls as `@receiver`.
              With `@rest`, any node, it holds any number of values of its `@type`.
              With `@outer`, any node, this only assigns: a name that is no local is the file's.
              `(#set! name "it")` names one that is implicit.
`@narrowed`   a block in which the local `@name` has a narrower `@type`. If the name is also
              its `@value`, it keeps what was known of it.
              Without a `@type`, it may also hold the `@value`.
`@guard`      a statement after which that holds for the rest of its block, as an early return.
`@type_parameter`  the name of one, with its bound as `@type`.
`@attribute`  a member that a method gives its object, with `@type` or `@value`.
`@export`     a name under which the file offers `@value`. With `(#set! name "default")`, any node.
`@return`     a returned value, which types a function that declares no type.
`@import`     a node that `Grammar.imports` reads.
`@call`, `@use`  a name, with the `@receiver` that it is looked up on. A qualified name is split,
              and type arguments are dropped. Names of locals are left out. Where the language has
              overloads, capture the list of `@arguments` too.
`@key`        a member's name in a `@literal`, or in a pattern that takes a value apart.
              `Grammar.places` gives its receiver. Other patterns may capture the same name.
`@keyword`    an argument's keyword, which may set a field of the type that `@receiver` constructs.
`@constructor`  the keyword of `this(...)` or `super(...)`, with its `@arguments`.
`@reference`  a call if `(` follows it, else a use. One pattern for both is quicker than two.
`@ignore`     a name that later patterns must leave alone.
`@comment`, `@decorator`  what may stand above a definition and belong to it.

Values and receivers become the expressions of `Reference` by `Grammar.shapes`. Types are read
from their text by `Grammar.types`. Diagnostics rules get their trees from `Grammar.tree`.

A second query, `Grammar.calls`, tells `check` what each call passes. It is run only on demand.
`@callee`     what is called, whose last name counts, with the list of its `@arguments`, any
              `@trailing` functions after that, and the list of variables that take its `@results`.
`@labelled`   an argument that is passed by its `@label`.
`@spread`     an argument, or a whole list, that stands for any number of them.
`@ignore`     what stands among the arguments and is none.

Rules and frameworks read a file as `Node`s. `Code` finds calls and annotations in any language,
and `Embedded` gives the code inside a template to a grammar. The module `values` turns nodes into
the expressions that the call graph evaluates across files.
"""

from kundun_treesitter.blanking import blank, blank_text
from kundun_treesitter.code import Code
from kundun_treesitter.conditionals import Preprocessed, code_reader, extract_branches, merge
from kundun_treesitter.embedded import (
    Embedded,
    Lines,
    Region,
    bracketed,
    closing_bracket,
    is_whole,
    member_references,
)
from kundun_treesitter.expressions import (
    ARGUMENT,
    AT,
    BUILTIN,
    CALL,
    CALLBACK,
    CLASS,
    EACH,
    FUNCTION,
    IMPLIED,
    INSTANCE,
    ITEM,
    KEYS,
    MANY,
    ROOT,
    SELF,
    SUPER,
    UNKNOWN,
    either,
    follow,
    name_parts,
    tuple_of,
    with_arguments,
)
from kundun_treesitter.grammar import ByPath, Grammar, query_beside
from kundun_treesitter.headings import Headings, Note
from kundun_treesitter.nodes import NOTHING, Node
from kundun_treesitter.parsing import ParseTimeout, text_of
from kundun_treesitter.positions import position_in_list
from kundun_treesitter.recovery import with_brackets_closed
from kundun_treesitter.shapes import (
    LAMBDA,
    LITERAL,
    NAME,
    VARIABLE,
    Reader,
    Shape,
    Shapes,
    literals,
    operation,
)
from kundun_treesitter.types import Types
from kundun_treesitter.unfinished import without_unfinished_lines

__all__ = [
    "ARGUMENT",
    "AT",
    "BUILTIN",
    "CALL",
    "CALLBACK",
    "CLASS",
    "EACH",
    "FUNCTION",
    "IMPLIED",
    "INSTANCE",
    "ITEM",
    "KEYS",
    "LAMBDA",
    "LITERAL",
    "MANY",
    "NAME",
    "NOTHING",
    "ROOT",
    "SELF",
    "SUPER",
    "UNKNOWN",
    "VARIABLE",
    "ByPath",
    "Code",
    "Embedded",
    "Grammar",
    "Headings",
    "Lines",
    "Node",
    "Note",
    "ParseTimeout",
    "Preprocessed",
    "Reader",
    "Region",
    "Shape",
    "Shapes",
    "Types",
    "blank",
    "blank_text",
    "bracketed",
    "closing_bracket",
    "code_reader",
    "either",
    "extract_branches",
    "follow",
    "is_whole",
    "literals",
    "member_references",
    "merge",
    "name_parts",
    "operation",
    "position_in_list",
    "query_beside",
    "text_of",
    "tuple_of",
    "with_arguments",
    "with_brackets_closed",
    "without_unfinished_lines",
]
