"""Python's sources, sinks and sanitisers: Django, DRF, Django Ninja, Flask and FastAPI."""

import re
from collections.abc import Iterator

from kundun_treesitter.rules import (
    CODE,
    HTML,
    PATH,
    RECEIVER,
    SHELL,
    SQL,
    Node,
    Parameter,
    Sink,
    Taint,
    Use,
    option_of,
)

REQUEST = r"(?:(?:self|flask)\.)?(?:req|(?:\w+\.)*\w*Request|request)"
ROUTE = re.compile(r"@[\w.]+\.(?:route|get|post|put|patch|delete|websocket|api_\w+)\(|@expose\(")
INJECTED = re.compile(r"Depends|Security|Request\b|Response\b|Session\b|Tasks\b|Dep\b|\bCurrent")
PLAIN_TYPE = re.compile(r"$|.*\b(?:str|Path|Body|Query|Form|File|Header|Cookie|UploadFile)\b")
FLASK = r"\.route\(|flask"
FILES = "open remove unlink rmdir rmtree listdir makedirs mkdir"


def _route_of(function: Node) -> str:
    decorators = (part.text for part in function.parent.parts if part.type == "decorator")
    return next(filter(ROUTE.match, decorators), "")


def _is_segment(parameter: Parameter) -> bool:
    segment = rf"[{{<](?:string:)?{re.escape(parameter.name)}[}}>]"
    return bool(re.search(segment, _route_of(parameter.function)))


def _is_input(parameter: Parameter, fields: tuple[str, ...]) -> bool:
    """Return whether a route of Flask, FastAPI or Django Ninja fills a parameter."""
    route = _route_of(parameter.function)
    if not route or parameter.name == "request" or INJECTED.search(parameter.node.text):
        return False
    if ".route(" in route or "<" in route:  # Flask fills only what the path names
        return bool(re.search(rf"<(?:(?:string|path):)?{re.escape(parameter.name)}>", route))
    is_of_a_model = fields and fields != ("value",)  # that would be an enum's
    return bool(is_of_a_model or PLAIN_TYPE.match(parameter.type))


def _may_be_input(parameter: Parameter) -> bool:
    """Django passes the parts of a URL after the request, but so does any helper its values."""
    takes_a_request = re.match(
        r"\(\s*(?:self,\s*)?request\b", parameter.function["parameters"].text
    )
    is_public = not parameter.function["name"].text.startswith("_")
    is_text = parameter.type in ("", "str")
    return bool(takes_a_request) and is_public and is_text and parameter.position > 0


def _imports(root: Node) -> dict[str, str]:
    names = {}
    for statement in root.find("import_statement", "import_from_statement"):
        module = statement["module_name"].text
        for name in (child for child in statement.children if child.role == "name"):
            imported = name["name"] or name
            names[(name["alias"] or name).text] = f"{module}.{imported.text}".lstrip(".")
    return names


def _asks_for_a_shell(call: Node) -> bool:
    return option_of(call, "shell").type == "true"


def _is_on_a_path(call: Node) -> bool:
    """Tell a `pathlib.Path` from an uploaded file or an image, which have such methods too."""
    return call.name != "open" or bool(re.search(r"(?i)path|/", call.receiver.text))


def _sends_html(call: Node) -> bool:
    kinds = (option_of(call, name).text for name in ("content_type", "mimetype", "media_type"))
    return "html" in ("".join(kinds) or "html")


def _returned_pages(root: Node) -> Iterator[Use]:
    """Flask sends the text that a view returns as HTML."""
    if not re.search(FLASK, root.source.document.text):
        return
    for statement in root.find("return_statement"):
        if _route_of(statement.enclosing("function_definition")):
            page = statement[0][0] if statement[0].type == "expression_list" else statement[0]
            if page.type in ("string", "binary_operator") or page.name == "format":
                yield Use(statement, page, Sink(HTML, "return"))


TAINT = Taint(
    sources=rf"""(?x) input(?:\..*)? | {REQUEST}\.
        (?: GET | POST | COOKIES | FILES | META\.(?:HTTP_\w+|QUERY_STRING|PATH_INFO) | body | data
          | query_params | path_params | args | form | values | json | get_json | get_data | files
          | cookies | headers | view_args | query_string | get_full_path | full_path | path )""",
    hints=r"req\.|[rR]equest\b|input\(|@[\w.]+\.(?:route|get|post|put|patch|delete|websocket|api_)|ed_data|\.kwargs|@expose",
    doubtful=r".*\.(?:cleaned|validated)_data|self\.kwargs",
    trusted=r"(?:\w+\.)*(?:settings|config)|sys\.executable|os\.environ|shlex\.join|__\w+__",
    is_input=_is_input,
    is_segment=_is_segment,
    may_be_input=_may_be_input,
    sinks=(
        Sink(SQL, "execute executemany executescript exec_driver_sql", distrusts="text"),
        Sink(SQL, "execute executemany", on=r"(?i).*(?:cur|cursor|conn|connection|db)"),
        Sink(SQL, "raw RawSQL read_sql read_sql_query"),
        Sink(SQL, "text literal_column", on=r"sa|db|sqlalchemy.*"),
        Sink(SQL, "extra", arguments=("where", "select", "order_by")),
        Sink(SHELL, "system popen", on="os", distrusts="any"),
        Sink(SHELL, "getoutput getstatusoutput create_subprocess_shell", distrusts="any"),
        Sink(
            SHELL,
            "run call check_call check_output Popen",
            arguments=(0, "args"),
            distrusts="any",
            when=_asks_for_a_shell,
        ),
        Sink(CODE, "eval exec", on="|builtins", distrusts="all"),
        Sink(CODE, "render_template_string from_string"),
        Sink(CODE, "loads", on="pickle|marshal"),
        Sink(PATH, FILES, on="|os|io|shutil|codecs|aiofiles"),
        Sink(PATH, "copy copyfile copytree move rename", on="os|shutil", arguments=(0, 1)),
        Sink(PATH, "send_file FileResponse send_from_directory", arguments=(0, "path")),
        Sink(PATH, "save", on=r".*\.files\b.*|.*(?:file|upload|image|photo)"),
        Sink(
            PATH,
            "open read_text read_bytes write_text write_bytes unlink",
            arguments=(RECEIVER,),
            when=_is_on_a_path,
        ),
        Sink(
            HTML,
            "HttpResponse HTMLResponse HttpResponseNotFound HttpResponseBadRequest",
            when=_sends_html,
        ),
        Sink(HTML, "make_response Response", distrusts="text", when=_sends_html),
        Sink(HTML, "mark_safe Markup SafeString", distrusts="built"),
    ),
    statements=_returned_pages,
    marks={HTML: FLASK},
    sanitisers={
        SQL: r"^(?:Identifier|Literal|Placeholder|SQL|qn)$",
        HTML: r"^(?:format_html\w*|render\w*|dumps|jsonify|url_for|reverse|clean)$",
        PATH: r"get_valid_filename",
    },
    carriers="joinpath PurePath",
    after_a_name=r"\s*(?:\(|as\b)",
    imports=_imports,
    has_free_variables=True,
)
