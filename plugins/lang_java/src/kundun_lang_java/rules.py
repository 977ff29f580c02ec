"""Values that reach SQL, a shell, a path or a page, from Spring, JAX-RS and servlets."""

import re

from kundun_lang_java.grammar import GRAMMAR
from kundun_treesitter.rules import HTML, PATH, SHELL, SQL, Injections, Node, Parameter, Sink, Taint

BOUND = re.compile(
    r"@(?:Request(?:Param|Body|Header|Part)|PathVariable|CookieValue|ModelAttribute"
    r"|(?:Query|Path|Form|Header)Param)\b"
)
MAPPING = re.compile(r"@(?:Get|Post|Put|Patch|Delete|Request)Mapping\b")
TEXT_TYPE = re.compile(r"String|MultipartFile|\w+<.*String")


def _is_input(parameter: Parameter, fields: tuple[str, ...]) -> bool:
    """Return whether a handler gets a parameter from the request. Any other type is an enum."""
    is_text = bool(TEXT_TYPE.match(parameter.type))
    if BOUND.search(parameter.annotations):
        return is_text or bool(fields)
    is_handler = MAPPING.search(parameter.function.child("modifiers").text)
    return bool(is_handler) and is_text and not parameter.annotations


def _runs_a_shell(call: Node) -> bool:
    return bool(re.search(r'"(?:-c|/c)"', call.text))


def _sends_html(call: Node) -> bool:
    return not re.search(r"(?i)json|text/plain", call.scope("method_declaration").text)


TAINT = Taint(
    sources=r"""(?x) (?:req|request|\w*(?:Servlet|Web)Request)\.get
        (?: Parameter\w* | Headers? | QueryString | Cookies | RequestUR[IL] | PathInfo | Part )
        | .*\.getOriginalFilename | (?:Zip|Jar|Tar)\w*Entry\.getName""",
    hints=r"[rR]eq|Mapping|Param|PathVariable|getOriginalFilename|Entry",
    is_input=_is_input,
    sinks=(
        Sink(SQL, "executeQuery executeUpdate prepareStatement prepareCall addBatch"),
        Sink(SQL, "createQuery createNativeQuery createSQLQuery"),
        Sink(
            SQL,
            "query queryForList queryForObject queryForMap update execute sql",
            on=r"(?i).*(?:jdbc\w*|statement|stmt)",
        ),
        Sink(SHELL, "exec", on=r"(?i).*runtime", distrusts="built"),
        Sink(SHELL, "ProcessBuilder command", arguments=(-1,), distrusts="any", when=_runs_a_shell),
        Sink(
            PATH,
            "File FileInputStream FileOutputStream FileReader FileWriter",
            on="",
            arguments=(0, 1),
        ),
        Sink(PATH, "FileSystemResource RandomAccessFile", on=""),
        Sink(
            PATH,
            "readAllBytes readString readAllLines write writeString delete deleteIfExists"
            " newInputStream newOutputStream list",
            on="Files",
        ),
        Sink(PATH, "copy move", on="Files", arguments=(1,)),
        Sink(PATH, "transferTo"),
        Sink(HTML, "write print println", on=r".*\.getWriter", when=_sends_html),
    ),
    trusted=r"FilenameUtils\.getName",
    sanitisers={HTML: "^forHtml"},
)
INJECTIONS = Injections("java", ("java",), GRAMMAR, TAINT)


def _handlers(*bodies: str) -> tuple[str, ...]:
    return tuple(
        f"class A {{ Object get(@RequestParam String name, @RequestParam int n) {{ {body} }} }}"
        for body in bodies
    )


SQL_CONCAT = INJECTIONS.rule(
    SQL,
    "Write a placeholder and bind the value. Take names from a fixed list.",
    flags=_handlers(
        'jdbc.queryForList("SELECT a FROM t ORDER BY " + name);',
        "em.createQuery(String.format(\"from User where name = '%s'\", name));",
    ),
    allows=_handlers(
        'jdbc.queryForList("SELECT a FROM t WHERE b = ?", name);',
        'jdbc.queryForList("SELECT a FROM t LIMIT " + n);',
        'jdbc.queryForList("SELECT a FROM t LIMIT " + Long.valueOf(name));',
    ),
)
SHELL_INJECTION = INJECTIONS.rule(
    SHELL,
    "Give ProcessBuilder the program and each argument, without `sh -c`.",
    flags=_handlers(
        'Runtime.getRuntime().exec("ping " + name);', 'new ProcessBuilder("sh", "-c", name);'
    ),
    allows=_handlers('new ProcessBuilder("ping", name);'),
)
PATH_TRAVERSAL = INJECTIONS.rule(
    PATH,
    "Normalise the path and test that it starts with the folder, or keep only the file's name.",
    flags=_handlers(
        "return Files.readString(root.resolve(name));", "new File(root, name).delete();"
    ),
    allows=_handlers(
        "Path path = root.resolve(name).normalize();"
        " if (!path.startsWith(root)) return null; return Files.readString(path);",
        "return Files.readString(root.resolve(FilenameUtils.getName(name)));",
    ),
)
UNESCAPED_OUTPUT = INJECTIONS.rule(
    HTML,
    "Render a template, or use HtmlUtils.htmlEscape().",
    flags=_handlers('return "<h1>" + name + "</h1>";', 'response.getWriter().print("No " + name);'),
    allows=_handlers('return "<h1>" + HtmlUtils.htmlEscape(name) + "</h1>";'),
)
RULES = (SQL_CONCAT, SHELL_INJECTION, PATH_TRAVERSAL, UNESCAPED_OUTPUT)
