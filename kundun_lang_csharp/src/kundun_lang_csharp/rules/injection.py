"""Values that reach SQL, a shell, a path or a page, from ASP.NET."""

import re

from kundun_lang_csharp.grammar import GRAMMAR
from kundun_lang_csharp.rules.syntax import TYPES, has_modifier, members, name_of
from kundun_treesitter.rules import HTML, PATH, SHELL, SQL, Injections, Node, Parameter, Sink, Taint

BOUND = re.compile(r"\bFrom(?:Query|Route|Body|Form|Header|Uri)\b")
PLAIN_TYPE = re.compile(r"(?i)string|IFormFile|\w*(?:Dto|Model|Resource|(?<!Http)Request)\??$")
MAPS_A_ROUTE = re.compile("Map(?:Get|Post|Put|Patch|Delete|Methods)$")


def _is_input(parameter: Parameter, fields: tuple[str, ...]) -> bool:
    """Return whether a controller's action or a minimal API gets a parameter from the request."""
    function = parameter.function
    if BOUND.search(parameter.annotations):
        return True
    if "FromServices" in parameter.annotations or not PLAIN_TYPE.match(parameter.type):
        return False
    if function.type == "lambda_expression":
        return bool(MAPS_A_ROUTE.match(name_of(function.parent.parent.parent)))
    is_in_a_controller = function.enclosing(*TYPES)["name"].text.endswith("Controller")
    is_method = function.type == "method_declaration" and has_modifier(function, "public")
    return (
        is_in_a_controller
        and is_method
        and "NonAction" not in function.child("attribute_list").text
    )


def _runs_a_shell(node: Node) -> bool:
    around = node.scope("block").text
    return bool(re.search(r'(?i)"(?:/\w+)*/?(?:cmd|sh|bash|powershell|pwsh)(?:\.exe)?"', around))


def _sends_html(call: Node) -> bool:
    return "html" in call[1].text.lower()


TAINT = Taint(
    sources=r"""(?x) (?:(?:.*\.)?Request|HttpRequest)\.
        (?: Query | QueryString | Form | Headers | Cookies | RouteValues | Path | Params | Body )
        | (?:ZipArchiveEntry|.*\.Entries)\.FullName""",
    hints=r"Request|Controller|\[From|\.Map[A-Z]|Zip",
    is_input=_is_input,
    sinks=(
        Sink(SQL, "SqlCommand SqliteCommand SQLiteCommand NpgsqlCommand MySqlCommand CommandText="),
        Sink(SQL, "FromSqlRaw ExecuteSqlRaw ExecuteSqlRawAsync SqlQueryRaw SqlDataAdapter"),
        Sink(
            SQL,
            "Query QueryAsync Execute ExecuteAsync ExecuteScalar",
            on=r"(?i).*(?:conn\w*|db)",
            distrusts="text",
        ),
        Sink(
            SHELL,
            "Start ProcessStartInfo",
            on="|(?:.*\\.)?Process",
            arguments=(1,),
            distrusts="any",
            when=_runs_a_shell,
        ),
        Sink(SHELL, "Arguments=", distrusts="any", when=_runs_a_shell),
        Sink(SHELL, "Start ProcessStartInfo", on=r"|(?:.*\.)?Process"),
        Sink(
            PATH,
            "ReadAllText ReadAllBytes ReadAllLines WriteAllText WriteAllBytes ReadAllTextAsync"
            " ReadAllBytesAsync WriteAllTextAsync WriteAllBytesAsync Open OpenRead OpenWrite Create"
            " Delete Move Copy GetFiles",
            on=r"(?:.*\.)?(?:File|Directory)",
        ),
        Sink(PATH, "FileStream PhysicalFile ExtractToFile"),
        Sink(HTML, "Content", when=_sends_html),
        Sink(HTML, "Write WriteAsync", on=r"(?:.*\.)?Response", distrusts="text"),
        Sink(HTML, "Raw HtmlString MarkupString", on="|Html", distrusts="built"),
    ),
    binds="""
        FromSql FromSqlInterpolated SqlQuery ExecuteSql ExecuteSqlAsync ExecuteSqlInterpolated
        ExecuteSqlInterpolatedAsync
    """,
    sanitisers={HTML: "^(?:Encode|Serialize)"},
)
INJECTIONS = Injections("cs", ("csharp",), GRAMMAR, TAINT)


def _actions(*bodies: str) -> tuple[str, ...]:
    return members(*(f"object Get([FromQuery] string name, int n) {{ {body} }}" for body in bodies))


SQL_CONCAT = INJECTIONS.rule(
    SQL,
    "Add a parameter to the command, or use FromSql with an interpolated string.",
    flags=_actions(
        'db.Users.FromSqlRaw($"SELECT a FROM t ORDER BY {name}");',
        'command.CommandText = "DELETE FROM t WHERE b = \'" + name + "\'";',
        'var sql = new StringBuilder("SELECT a FROM t"); sql.Append(" WHERE b = ").Append(name);',
    ),
    allows=_actions(
        'db.Users.FromSqlInterpolated($"SELECT a FROM t WHERE b = {name}");',
        'connection.Query("SELECT a FROM t WHERE b = @name", new { name });',
        'new SqlCommand($"SELECT a FROM t WHERE id = {n}");',
    ),
)
SHELL_INJECTION = INJECTIONS.rule(
    SHELL,
    "Start the program itself, and fill ProcessStartInfo.ArgumentList.",
    flags=_actions('Process.Start("cmd.exe", "/c ping " + name);'),
    allows=_actions('Process.Start("ping", name);', 'Process.Start("sh", $"-c sleep {n}");'),
)
PATH_TRAVERSAL = INJECTIONS.rule(
    PATH,
    "Keep only Path.GetFileName(), or test that the full path starts with the folder.",
    flags=_actions("return System.IO.File.ReadAllText(Path.Combine(root, name));"),
    allows=_actions(
        "return File.ReadAllText(Path.Combine(root, Path.GetFileName(name)));",
        "var path = Path.GetFullPath(Path.Combine(root, name));"
        " if (!path.StartsWith(root)) return null; return File.OpenRead(path);",
    ),
)
UNESCAPED_OUTPUT = INJECTIONS.rule(
    HTML,
    "Render a view, or use WebUtility.HtmlEncode().",
    flags=_actions('return Content($"No {name}", "text/html");'),
    allows=_actions(
        'return Content($"No {name}");',
        'return Content($"<p>{WebUtility.HtmlEncode(name)}</p>", "text/html");',
    ),
)
RULES = (SQL_CONCAT, SHELL_INJECTION, PATH_TRAVERSAL, UNESCAPED_OUTPUT)
