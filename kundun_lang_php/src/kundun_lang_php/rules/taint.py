"""PHP's sources, sinks and sanitisers: plain PHP, Laravel, Symfony, PSR-7 and WordPress."""

import re
from collections.abc import Iterator

from kundun_treesitter.rules import (
    CODE,
    HTML,
    PATH,
    SHELL,
    SQL,
    UPLOAD,
    Node,
    Parameter,
    Sink,
    Taint,
    Use,
)

RAW_SOURCES = r"""(?x) \$_(?:GET|POST|REQUEST|COOKIE|FILES) | file_get_contents\.php://input
    | \$_SERVER\.(?:HTTP_\w+|REQUEST_URI|QUERY_STRING|PHP_SELF|PATH_INFO|PHP_AUTH\w+)"""
REQUEST = r"(?i:\$(?:this\.)?(?:req|request)|\$this\.input|\w*request(?:interface)?|input)"
# Any other property of a Laravel request is an input of that name.
NOT_INPUT = r"""(?: user | session | validated? | safe | integer | float | boolean | date | enum
    | files? | method | ip | server | attributes | has | filled )$"""
SERVER_FILE_KEY = r"\$_FILES\.[^.]+\.(?:tmp_name|size|error)"
DATABASE = r"(?i)(?:.*[$._])?\w*(?:db|dbh|pdo|mysqli|conn|connection|database|sqlite3)(?:\.\*)?"
INCLUDES = (
    *("include_expression", "include_once_expression"),
    *("require_expression", "require_once_expression"),
)
MARKUP = r"</?[a-zA-Z][\w-]*[\s>/]"
NO_PAGE = r"(?i)content-type:\s*(?:text/(?:plain|csv)|application/(?:json|pdf|octet-stream))"
TESTS_AN_UPLOAD = r"(?i)PATHINFO_EXTENSION|getimagesize|finfo|mime_content_type|exif_imagetype"


def _is_input(parameter: Parameter, fields: tuple[str, ...]) -> bool:
    """Return whether Symfony fills a parameter from the query, the body or the route."""
    if re.search(r"Map(?:Query|RequestPayload)", parameter.annotations):
        return True
    route = parameter.function["attributes"].text
    is_in_the_path = f"{{{parameter.name.lstrip('$')}}}" in route and "requirements" not in route
    return is_in_the_path and parameter.type in ("", "string", "?string")


def _may_be_input(parameter: Parameter) -> bool:
    """Laravel gives the parts of a URL to an action, by position."""
    controller = parameter.function.enclosing("class_declaration")["name"].text
    is_public = parameter.function.child("visibility_modifier").text in ("", "public")
    return controller.endswith("Controller") and is_public and parameter.type in ("", "string")


def _statements(root: Node) -> Iterator[Use]:
    for node in root.find("shell_command_expression"):
        yield Use(node, node, Sink(SHELL, "`", distrusts="any"))
    for node in root.find(*INCLUDES):
        yield Use(node, node[0], Sink(PATH, "include", distrusts="any"))
    for call in root.find("function_call_expression"):
        if call["function"].type in ("variable_name", "subscript_expression"):
            yield Use(call, call["function"], Sink(CODE, "a variable function"))
    is_template = any(re.search(MARKUP, text.text) for text in root.find("text"))
    echo = Sink(HTML, "echo", distrusts="any" if is_template else "built")
    after_a_tag = {tag.end for tag in root.find("php_tag") if tag.text == "<?="}
    for node in root.find(
        "echo_statement", "print_intrinsic", "exit_statement", "expression_statement"
    ):
        is_output = node.type != "expression_statement" or node.order in after_a_tag
        if is_output and writes_a_page(node):
            yield Use(node, node[0], echo)


def writes_a_page(output: Node) -> bool:
    """Return whether no header on the way to an output has declared another type than HTML."""
    return not any(
        header.order < output.order and header.scope("compound_statement").holds(output)
        for header in output.root.memo(_other_content_types)
    )


def _other_content_types(root: Node) -> list[Node]:
    calls = root.find("function_call_expression")
    return [call for call in calls if call.name == "header" and re.search(NO_PAGE, call.text)]


def _prints_a_page(call: Node) -> bool:
    return _takes_no_list(call) and writes_a_page(call)


def _takes_no_list(call: Node) -> bool:
    """A list of arguments needs no shell, and a framework sends a list as JSON."""
    return call[0].type != "array_creation_expression"


def _accepts_any_upload(call: Node) -> bool:
    return not re.search(TESTS_AN_UPLOAD, call.source.document.text)


TAINT = Taint(
    sources=rf"""{RAW_SOURCES} | (?:request|filter_input)\.\* | {REQUEST}\.(?!{NOT_INPUT})[a-z_]+
        | .*\.getClientOriginalName
        | {REQUEST}(?:\.(?:query|request|cookies|headers|attributes|getPayload))?\.
          (?: input | get | query | post | all | only | except | cookie | header | json | route
            | get(?:String|Content|QueryParams|ParsedBody|Param|Post|Get|Var|Query|Data) )""",
    hints=r"\$_[A-Z]|[rR]equest|\$req\b|[iI]nput|Route|Controller|getClientOriginalName",
    after_a_name=r"\s*\((?!\s*(?:'[^'\n]*')?\s*\))",
    doubtful=rf"{REQUEST}\.validated?",
    trusted=rf"{SERVER_FILE_KEY}|\$(?:wpdb|config|settings|_SERVER|_ENV|_SESSION)|{REQUEST}",
    is_input=_is_input,
    may_be_input=_may_be_input,
    sinks=(
        Sink(
            SQL, "mysqli_query mysqli_multi_query mysqli_real_query mysqli_prepare", arguments=(1,)
        ),
        Sink(SQL, "sqlsrv_query odbc_exec oci_parse", arguments=(1,)),
        Sink(SQL, "pg_query", arguments=(-1,)),
        Sink(SQL, "mysql_query createQuery createNativeQuery executeQuery executeStatement"),
        Sink(SQL, "whereRaw orWhereRaw orderByRaw groupByRaw selectRaw havingRaw fromRaw andWhere"),
        Sink(
            SQL,
            "query exec execute prepare select statement unprepared raw",
            on=DATABASE,
            when=_takes_no_list,
        ),
        Sink(SQL, "insert update delete multi_query querySingle", on=DATABASE, when=_takes_no_list),
        Sink(SQL, "get_results get_row get_var get_col fetchAllAssociative fetchOne", on=DATABASE),
        Sink(
            SHELL,
            "exec system shell_exec passthru popen proc_open pcntl_exec",
            on="",
            distrusts="any",
            when=_takes_no_list,
        ),
        Sink(SHELL, "fromShellCommandline", distrusts="any"),
        Sink(CODE, "eval create_function", on="", arguments=(-1,), distrusts="any"),
        Sink(CODE, "unserialize call_user_func call_user_func_array assert", on=""),
        Sink(PATH, "unlink rmdir file_put_contents chmod chown", on="", distrusts="any"),
        Sink(
            PATH,
            "rename copy symlink move_uploaded_file",
            on="",
            arguments=(0, 1),
            distrusts="built",
        ),
        Sink(
            PATH,
            "fopen file_get_contents readfile file mkdir touch opendir scandir glob"
            " parse_ini_file highlight_file show_source simplexml_load_file",
            on="",
            distrusts="built",
        ),
        Sink(PATH, "download file", on="response|Response"),
        Sink(PATH, "BinaryFileResponse", on=""),
        Sink(PATH, "get put delete", on="File"),
        Sink(UPLOAD, "move_uploaded_file", on="", arguments=(1,), when=_accepts_any_upload),
        Sink(HTML, "printf vprintf", on="", arguments=None, distrusts="built", when=writes_a_page),
        Sink(
            HTML,
            "print_r die exit response Response",
            on="",
            distrusts="built",
            when=_prints_a_page,
        ),
        Sink(HTML, "HtmlString", on=""),
    ),
    statements=_statements,
    marks={
        SHELL: r"`[^`\n]*\$",
        PATH: r"\b(?:include|require)(?:_once)?\b[^;]{0,200}?\$",
        CODE: r"\$\w+(?:\[[^\]\n]*\])?\(",
        HTML: r"\b(?:echo|print)\b|<\?=",
    },
    sanitisers={
        HTML: r"^(?:htmlspecialchars|htmlentities|json_encode|view|render\w*|route|url)$|kses",
        SQL: r"^prepare$|^wrap",
        PATH: r"^tempnam$",
        CODE: r"^var_export$",
    },
    carriers="""
        ucfirst ucwords substr mb_substr nl2br stripslashes addslashes strtr base64_decode
        json_decode implode explode str_replace str_ireplace preg_replace str_pad array_merge
        array_keys array_values array_filter array_unique html_entity_decode wp_unslash filter_var
        htmlspecialchars_decode idn_to_ascii storage_path public_path base_path
    """,
    has_free_variables=True,
)
