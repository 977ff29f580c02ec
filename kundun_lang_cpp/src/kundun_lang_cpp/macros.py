"""Take out the macros that stand where the grammar allows no name.

Their definitions are in other files or on the compiler's command line, so a macro is known by
its spelling and its neighbours: `API int f()`, `void f() NOEXCEPT`, `BEGIN_NAMESPACE`.
"""

import re
import string

from kundun_treesitter import Preprocessed

SHAPE = rb"(?:_*[A-Z][A-Z0-9_]++|[A-Z]\w*?_[A-Z]{3,}+|\w+?API_\w++|__\w++|_[A-Z]\w*_)(?!\w)"
MACRO_SHAPED = re.compile(SHAPE)
CANDIDATE = re.compile(rb"(?<![\w.])" + SHAPE)
DECORATION = re.compile(
    rb"(?:API|APIENTRY|ATTR|ATTRIBUTE|CALL|CONSTEXPR\d*|DECL|DECLS|DEPRECATED|EXPLICIT|EXPORT"
    rb"|EXTERN|IMPORT|INLINE|NAMESPACE|NODISCARD|NORETURN|PUBLIC|UNUSED)_*\Z"
    rb"|_(?:BEGIN|END)(?:_|\Z)|\A_[A-Z]\w*_\Z"
)
CONVENTION = re.compile(rb"(?:API|APIENTRY|CALL|CALLBACK|EXPORT)\Z")
EXTENSIONS = frozenset((b"__attribute__", b"__attribute", b"__declspec", b"__extension__"))
ARGUMENTS = rb"\((?:[^()]|\([^()]*+\)){0,300}+\)"
TYPE_HEAD = re.compile(
    rb"(?:class|struct|union|enum(?:\s++class)?+)\s++((?:\w++\s*+(?:%b\s*+)?+){2,6}+)(?=[{<:])"
    % ARGUMENTS
)
HEAD_PART = re.compile(rb"(\w+)\s*(%b)?" % ARGUMENTS)
CLASS_NAME = re.compile(rb"(?:class|struct)\s++(\w++)\s*+(?:final\s*+)?[{:<]")
PARENTHESIS = re.compile(rb"[()]")
OPENING = re.compile(rb"\s*+\(")
NEXT = re.compile(rb"\s*+(\w++|::|->|\[\[|.|\Z)", re.DOTALL)
TYPE = rb"(?:::)?\w++(?:\s*+<[^;{}()]{0,300}>)?(?:::\w++(?:<[^;{}()]{0,300}>)?)*+"
TYPED_NAME = re.compile(
    rb"\s*+(?:(?:const|volatile)\b[\s*&]*+)*+%b(?:[\s*&]|const\b)++[A-Za-z_]" % TYPE
)
CONSTRUCTOR = re.compile(rb"\s*+(?:(\w++)(?:<[^;{}()]{0,300}>)?::)*+(~?)(\w++)\s*+\(")
LIST = re.compile(rb"[ \t]*+\n\s*+[A-Z]+_\w++\s*+[\w(}]")  # of macros, one a line
OPERATOR_ARGUMENT = re.compile(rb"[(,]\s*+[-+*/%<>=!&|^]++\s*+[,)]")
CONVERSION = re.compile(rb"\s*+operator\s+\w")
TYPE_ARGUMENT = re.compile(rb"[\w\s*&:<>]+")
DECLARED = re.compile(rb"\s*+\w++\s*+[(;=\[]")
STATEMENT_MARK = re.compile(rb"[;{}]")
WORD_BYTES = (string.ascii_letters + string.digits + "_").encode()
REACH = 2000  # bytes within which a neighbour is looked for


def _words(text: bytes) -> frozenset[bytes]:
    return frozenset(text.split())


BUILT_IN = _words(b"auto bool char double float int long short signed unsigned void")
SPECIFIERS = _words(b"""
    class const constexpr enum explicit extern friend inline mutable namespace register static
    struct template typedef typename union using virtual volatile
""")
STATEMENTS = _words(b"""
    break case co_await co_return co_yield continue delete do else for goto if new private protected
    public return sizeof static_assert switch throw try while
""")
OPERATOR_WORDS = _words(b"and not operator or requires xor")
KEYWORDS = BUILT_IN | SPECIFIERS | STATEMENTS | OPERATOR_WORDS
STARTERS = (BUILT_IN | SPECIFIERS | STATEMENTS | {b"~", b"[["}) - {b"const", b"volatile"}
BEFORE_PLAIN_NAME = STATEMENTS | OPERATOR_WORDS | _words(b"class enum namespace struct union ::")
QUALIFIERS = _words(b"const final noexcept override")
BOUNDARIES = frozenset((b"", b";", b"{", b"}"))


def hide_macros(file: Preprocessed) -> None:
    for head in TYPE_HEAD.finditer(bytes(file.code)):
        if not _is_word(file.code[head.start() - 1 : head.start()]):
            _hide_in_type_head(file, head)
    hider = _Hider(file)
    for candidate in CANDIDATE.finditer(bytes(file.code)):
        hider.consider(*candidate.span())


def _hide_in_type_head(file: Preprocessed, head: re.Match[bytes]) -> None:
    """Leave only the name of `class EXPORT Gear FINAL {`."""
    parts = [part for part in HEAD_PART.finditer(head.string, *head.span(1)) if part[1] != b"final"]
    plain = [part for part in parts if not MACRO_SHAPED.fullmatch(part[1])]
    if not parts or parts[-1][2]:  # `struct point origin(void) {`
        return
    if len(plain) > 1 and not DECORATION.search(plain[0][1].upper()):  # `struct point origin {`
        return
    name = (plain or parts)[-1]
    for part in parts:
        if part is not name:
            file.erase(*part.span())


def _is_word(token: bytes | bytearray) -> bool:
    return token[:1].isalpha() or token[:1] == b"_"


def _is_name(token: bytes) -> bool:
    return _is_word(token) and token not in KEYWORDS


class _Hider:
    def __init__(self, file: Preprocessed) -> None:
        self._file = file
        self._code = file.code
        self._partners = _pair_parentheses(file.code)
        self._classes = set(CLASS_NAME.findall(bytes(file.code)))

    def consider(self, start: int, name_end: int) -> None:
        name = bytes(self._code[start:name_end])
        if name.isspace():  # among the arguments of one that is hidden already
            return
        end = self._arguments_end(name_end)
        if name in EXTENSIONS or self._trails(start, end) or self._leads(name, start, end):
            self._file.erase(start, end)
        elif end > name_end:
            self._replace_with_type(start, name_end, end)

    def _leads(self, name: bytes, start: int, end: int) -> bool:
        """Return whether it stands before a declaration or a statement that is whole without it."""
        after, before = self._next(end), self._previous(start)[0]
        has_arguments = end > start + len(name)
        if before in BEFORE_PLAIN_NAME:
            is_export = before in (b"class", b"struct") and bool(DECORATION.search(name))
            return (is_export and _is_name(after)) or ((before, after) == (b"else", b"{"))
        if after in (b"", b"}", b"{"):
            is_alone = before in BOUNDARIES and not self._is_sole_item(start, after)
            return is_alone and not (has_arguments and after == b"{")
        follows_type = before in BUILT_IN or _is_name(before)
        if after in (b"*", b"&"):
            return follows_type and not has_arguments
        if not (_is_word(after) or after in STARTERS):
            return False
        if after in STARTERS or self._constructor_follows(end):
            return True
        if (follows_type or before in (b"*", b"&")) and not has_arguments:
            return _is_name(after) or after == b"operator"
        return self._precedes_declaration(name, end, has_arguments)

    def _is_sole_item(self, start: int, after: bytes) -> bool:
        """Return whether it is the only item of an enum or an initializer, and not of a struct."""
        before, brace = self._previous(start)
        keyword = self._previous(self._previous(brace)[1])[0]
        return (before, after) == (b"{", b"}") and keyword not in (b"class", b"struct", b"union")

    def _precedes_declaration(self, name: bytes, end: int, has_arguments: bool) -> bool:
        """Return whether a declaration follows the macro. In `DWORD count(void)` it is the type."""
        if not has_arguments and CONVENTION.search(self._next(end)) and not DECORATION.search(name):
            return False  # `DWORD WINAPI run(void)`
        if TYPED_NAME.match(self._code, end) or CONVERSION.match(self._code, end):
            return True
        if MACRO_SHAPED.fullmatch(self._next(end)):
            return has_arguments or bool(DECORATION.search(name) or LIST.match(self._code, end))
        return bool(DECORATION.search(name)) and not DECLARED.match(self._code, end)

    def _trails(self, start: int, end: int) -> bool:
        """Return whether it follows a declarator: `f() NOEXCEPT`, `int n GUARDED_BY(lock)`."""
        before, at = self._previous(start)
        for _ in QUALIFIERS:  # each may stand once
            if before in QUALIFIERS:
                before, at = self._previous(at)
        if before == b")":
            called = self._previous(self._partners.get(at, at))[0]
            is_head = _is_name(called) and not MACRO_SHAPED.fullmatch(called)
            return is_head or self._next(end) in (b"{", b"->")
        if not _is_name(before) or self._next(end) not in (b";", b"=", b",", b")"):
            return False
        earlier, earlier_at = self._previous(at)
        if earlier == b"const" and self._previous(earlier_at)[0] == b"*":
            return True
        ends_type = earlier in (b"*", b"&") or (earlier == b">" and not self._in_template_head(at))
        is_typed = ends_type or earlier in BUILT_IN or _is_name(earlier)
        return is_typed and self._previous(start)[0] == before

    def _replace_with_type(self, start: int, name_end: int, end: int) -> None:
        before, after = self._previous(start)[0], self._next(end)
        if before in (b",", b"<") and after == b">" and self._in_template_head(start):
            self._file.erase(start, end)  # `template <class T, ENABLE_IF(...)>`
            self._file.source[start] = self._code[start] = ord("T")
        elif before in BOUNDARIES and OPERATOR_ARGUMENT.search(self._code, name_end, end):
            self._file.erase(start, end)  # `DEFINE_COMPARISON(Less, <);`
        elif _is_name(after) and (before in BOUNDARIES or before in SPECIFIERS or before == b":"):
            opener = self._code.index(b"(", name_end)
            is_type = TYPE_ARGUMENT.fullmatch(self._code, opener + 1, end - 1)
            if is_type and DECLARED.match(self._code, end):  # `PUBLIC(char *) name(void)`
                self._file.erase(start, opener + 1)
                self._file.erase(end - 1, end)
            else:
                self._file.erase(start, end)

    def _in_template_head(self, at: int) -> bool:
        start = self._code.rfind(b"template", max(at - REACH, 0), at)
        return start >= 0 and not STATEMENT_MARK.search(self._code, start, at)

    def _constructor_follows(self, at: int) -> bool:
        call = CONSTRUCTOR.match(self._code, at)
        return bool(call and (call[2] or call[3] == call[1] or bytes(call[3]) in self._classes))

    def _next(self, at: int) -> bytes:
        match = NEXT.match(self._code, at)
        return bytes(match[1]) if match else b""

    def _previous(self, at: int) -> tuple[bytes, int]:
        """Return the token before a position, and where it starts."""
        window_start = max(at - REACH, 0)
        text = bytes(self._code[window_start:at]).rstrip()
        start = len(text.rstrip(WORD_BYTES))
        if start == len(text):
            start = max(start - (2 if text.endswith(b"::") else 1), 0)
        return text[start:], window_start + start

    def _arguments_end(self, name_end: int) -> int:
        opening = OPENING.match(self._code, name_end)
        closer = self._partners.get(opening.end() - 1) if opening else None
        return closer + 1 if closer else name_end


def _pair_parentheses(code: bytearray) -> dict[int, int]:
    """Return the position of each one's partner."""
    partners: dict[int, int] = {}
    waiting: list[int] = []
    for mark in PARENTHESIS.finditer(code):
        if mark[0] == b"(":
            waiting.append(mark.start())
        elif waiting and mark.start() - (opener := waiting.pop()) < REACH:
            partners[opener], partners[mark.start()] = mark.start(), opener
    return partners
