"""Source as lines of classified text, which a template then escapes."""

from pygments.lexers import TextLexer, get_lexer_for_filename  # type: ignore[import-untyped]
from pygments.token import Token  # type: ignore[import-untyped]
from pygments.util import ClassNotFound  # type: ignore[import-untyped]

Line = list[tuple[str, str]]
STYLES = (
    (Token.Comment.Preproc, "keyword"),
    (Token.Comment, "comment"),
    (Token.Literal.String.Doc, "comment"),
    (Token.Literal.String, "string"),
    (Token.Literal.Number, "literal"),
    (Token.Keyword.Constant, "literal"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Name.Function, "defined"),
    (Token.Name.Class, "defined"),
    (Token.Name.Decorator, "literal"),
    (Token.Name.Builtin, "literal"),
    (Token.Name.Tag, "keyword"),
)


def highlighted(path: str, source: str) -> list[Line]:
    # A PHP definition comes without its file's opening tag.
    options = {"stripnl": False, "ensurenl": True, "startinline": "<?" not in source[:200]}
    try:
        lexer = get_lexer_for_filename(path, **options)
    except ClassNotFound:
        lexer = TextLexer(**options)
    lines: list[Line] = [[]]
    for token, text in lexer.get_tokens(source):
        style = next((style for kind, style in STYLES if token in kind), "")
        first, *rest = text.split("\n")
        lines[-1].append((style, first))
        lines += [[(style, part)] for part in rest]
    return lines[:-1]
