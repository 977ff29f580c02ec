"""Errors that are thrown away."""

import re

from kundun.api import Rule
from kundun_lang_go.grammar import GRAMMAR
from kundun_lang_go.rules.syntax import declaration_of, function_called, go, name_of
from kundun_treesitter.rules import Flagged, Node, finder

# Calls whose last result is no error, or one that is never set or never of use.
NO_ERROR = r"""(?x)
    (?:.*\.)? (?: Load(?:OrStore|AndDelete)? | Swap | CompareAndSwap | LookupEnv | Cut\w*
                | Decode(?:Last)?Rune\w* | Caller | Deadline | \w*From\w*Context | BasicAuth
                | Close | Rollback | Date | Clock | ISOWeek | Zone | Size | Password | Func
                | GetQuery | GetPostForm | SetString | recover | len | cap | copy | append | make
                | new | (?:Is|Has|Must|is|has|must)[A-Z]\w* | String | Error )
  | (?:context|strings|bytes|math|bits|atomic|slices|maps|sort|utf8|utf16|reflect)\.\w+
  | fmt\.[FS]?[Pp]rint\w* | (?:path|filepath)\.Split | (?:\w*[cC]ache|[tT]ag)\.(?:Get|Lookup)
"""
IN_MEMORY = r"\b(?:strings\.Builder|bytes\.(?:New)?Buffer\w*|(?:sha\d+|md5|fnv|hmac)\.New\w*)\b"
# Calls that are known to return an error, even where a statement does not show it.
RETURNS_ERROR = r"""(?x)
    os\.(?:WriteFile|Remove|RemoveAll|Rename|Mkdir|MkdirAll|Chdir|Chmod|Chown|Symlink|Truncate)
  | ioutil\.WriteFile | (?:json|xml|yaml)\.Unmarshal | \w+\.NewDecoder\(.*\)\.Decode
  | io\.(?:Copy|ReadFull) | http\.ListenAndServe\w* | (?:rows?|.*QueryRow\w*\(.*\))\.Scan
  | (?:cmd|exec\.Command\w*\(.*\))\.(?:Run|Start)
  | (?:\w+\.)?(?:db|DB|tx|stmt)\.(?:Exec|ExecContext|Commit|Ping)
"""


def find_ignored_errors(root: Node) -> Flagged:
    for node in root.find("short_var_declaration", "assignment_statement", "var_spec"):
        names = node["left"].children or [child for child in node.children if child.role == "name"]
        values = (node["right"] or node["value"]).children
        if len(values) == 1 and names and names[-1].text == "_" and _may_be_an_error(values[0]):
            is_assertion = node.type == "var_spec" and len(names) == 1  # var _ T = value
            if not (is_assertion or node.enclosing("defer_statement")):
                yield node
    for statement in root.find("expression_statement"):
        is_call = statement[0].type == "call_expression"
        if (
            is_call
            and _returns_an_error(statement[0])
            and not statement.enclosing("defer_statement")
        ):
            yield statement


def _may_be_an_error(value: Node) -> bool:
    if value.type != "call_expression":
        return value.text == "err"
    if function_called(value):
        return _returns_an_error(value)
    function = value["function"]
    if results := value.root.memo(_declared_results).get(name_of(value)):
        return "error" in results and name_of(value) != "Close"
    receiver = declaration_of(function["operand"]).value.text
    if name_of(value).startswith("Write") and re.search(IN_MEMORY, receiver):
        return False
    if name_of(value) == "Get" and receiver.endswith("Context"):
        return False
    return function.type in ("identifier", "selector_expression") and not re.fullmatch(
        NO_ERROR, function.text, re.DOTALL
    )


def _declared_results(root: Node) -> dict[str, set[str]]:
    """Return the last result of this file's interface methods and function fields."""
    results: dict[str, set[str]] = {}
    for node in root.find("method_elem", "function_type"):
        name, result = node["name"] or node.parent["name"], node["result"]
        results.setdefault(name.text, set()).add((result[-1]["type"] or result).text)
    return results


def _returns_an_error(call: Node) -> bool:
    if function := function_called(call):
        result = function["result"]
        return (result[-1]["type"] or result).text == "error" and name_of(call).lower() != "close"
    return bool(re.fullmatch(RETURNS_ERROR, call["function"].text, re.DOTALL))


IGNORED_ERROR = Rule(
    code="go/ignored-error",
    languages=("go",),
    severity="info",
    message="An error seems to be discarded. Consider handling or returning it.",
    reason="The program goes on with a zero value, and the failure shows up far from its cause.",
    fix="Assign the error and test it. Where it cannot matter, say why in a comment.",
    find=finder(GRAMMAR, find_ignored_errors),
    flags=go(
        "n, _ := strconv.Atoi(text)",
        "res, _ = http.Get(\n\turl,\n)",
        "_ = json.Unmarshal(raw, &v)",
        "_, _ = file.Write(data)",
        "var pattern, _ = regexp.Compile(text)",
        'os.WriteFile("a", data, 0o600)',
        "json.NewDecoder(r.Body).Decode(&v)",
        "func save() error { return nil }\nfunc f() { save() }",
        "v, err := load()\n_ = err",
    ),
    allows=go(
        "for _, x := range items() { use(x) }",
        "for i, _ := range items() { use(i) }",
        "v, _ := cache[key]\ns, _ := v.(string)\nx, _ := <-events",
        "if _, err := load(); err != nil { return }",
        'home, _ := os.LookupEnv("HOME")\nname, _, _ := strings.Cut(home, "/")',
        "defer func() { _ = os.Remove(name) }()\n_ = file.Close()",
        "var _ io.Reader = (*T)(nil)",
        "func find() (int, bool) { return 0, false }\nfunc f() { n, _ := find(); use(n) }",
        'b := &strings.Builder{}\n_, _ = b.WriteString("a")\n_, _ = fmt.Println(b)',
        "_ = unused",
        "var s Set\ntype Set interface { Pick() (int, bool) }\nfunc f() { n, _ := s.Pick() }",
        'func f(c *gin.Context) { user, _ := c.Get("user") }',
        "ones, _ := network.Mask.Size()\nsecret, _ := address.User.Password()",
        "func (w *W) Flush() error { return nil }\nfunc f(out *csv.Writer) { out.Flush() }",
        "// n, _ := strconv.Atoi(text)",
    ),
)
