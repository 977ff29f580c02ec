"""Commands, includes and file operations on variable input."""

from collections.abc import Iterator
from typing import NamedTuple

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import CALLS, argument, arguments_of, function_of, name_of, php
from kundun_lang_php.rules.values import (
    CODE,
    PATH,
    SHELL,
    Destination,
    is_request_data,
    is_variable,
)
from kundun_treesitter.rules import Flagged, Node, finder, flag

COMMANDS = {"exec", "system", "shell_exec", "passthru", "popen", "proc_open", "pcntl_exec"}
INCLUDES = (
    *("include_expression", "include_once_expression"),
    *("require_expression", "require_once_expression"),
)
CHANGES_A_FILE = {"unlink", "rmdir", "file_put_contents", "chmod", "chown"}
CHANGES_TWO_FILES = {"rename", "copy", "symlink", "move_uploaded_file"}
OPENS_A_FILE = {
    *("fopen", "file_get_contents", "readfile", "file", "mkdir", "touch", "opendir", "scandir"),
    *("glob", "parse_ini_file", "highlight_file", "show_source", "simplexml_load_file"),
}
TAKES_CODE = {"unserialize", "call_user_func", "call_user_func_array", "assert"}


class Sink(NamedTuple):
    """A value that a call acts on. Request data there is always a finding.

    distrusts: what else is one: `any` variable, `nothing`, or a `built` value, which spares a
               parameter that is passed on as it came.
    """

    call: Node
    value: Node
    destination: Destination
    distrusts: str


def _sinks(root: Node) -> Iterator[Sink]:
    for node in root.find("shell_command_expression"):
        yield Sink(node, node, SHELL, "any")
    for node in root.find(*INCLUDES):
        yield Sink(node, node[0], PATH, "any")
    for call in root.find(*CALLS):
        function, first = function_of(call), argument(call)
        if function in COMMANDS or name_of(call) == "fromshellcommandline":
            if first.type != "array_creation_expression":  # a list of arguments needs no shell
                yield Sink(call, first, SHELL, "any")
        elif function in ("eval", "create_function"):
            yield Sink(call, argument(call, -1), CODE, "any")
        elif function in CHANGES_A_FILE:
            yield Sink(call, first, PATH, "any")
        elif function in CHANGES_TWO_FILES:
            yield from (Sink(call, path, PATH, "built") for path in arguments_of(call)[:2])
        elif function in OPENS_A_FILE:
            yield Sink(call, first, PATH, "built")
        elif function in TAKES_CODE:
            yield Sink(call, first, CODE, "nothing")
        elif call["function"].type in ("variable_name", "subscript_expression"):
            yield Sink(call, call["function"], CODE, "nothing")


def find_dangerous_calls(root: Node) -> Flagged:
    for call, value, destination, distrusts in _sinks(root):
        origins = destination.origins(value)
        if any(map(is_request_data, origins)):
            yield call
        elif distrusts != "nothing" and any(map(is_variable, origins)):
            is_built = destination.is_built(value)
            is_from_nowhere = any(origin.type == "variable_name" for origin in origins)
            if is_built or is_from_nowhere or distrusts == "any":
                yield flag(call, certain=is_built and destination is SHELL)
        elif any(map(destination.may_pass_request_data, origins)):
            yield flag(call, certain=False)


DANGEROUS_CALL = Rule(
    code="php/dangerous-call",
    languages=("php",),
    severity="critical",
    message="Variable input seems to choose a file, a command or code. Consider restricting it.",
    reason="A value such as `../../.env` or `; rm -r` reaches files and programs it should not.",
    fix="Choose from a fixed list. Use basename() for a file name, escapeshellarg() for a shell.",
    find=finder(GRAMMAR, find_dangerous_calls),
    flags=php(
        "unlink('files/' . $_POST['name']);",
        "$page = $_GET['page'];\ninclude \"pages/$page.php\";",
        "require_once($module . '.php');",
        "function archive($dir) { return shell_exec('tar c ' . $dir); }",
        "\\system($command);",
        "$out = `ping $host`;",
        "eval($code);",
        "readfile($file);",
        "unlink(upload_path($_GET['name']));",
        "$path = storage_path('app/' . $request->input('file'));\nreadfile($path);",
        "$handle = fopen($_REQUEST['f'], 'r');",
        "move_uploaded_file($_FILES['f']['tmp_name'], 'up/' . $_FILES['f']['name']);",
        'function save($name, $data) { file_put_contents("/srv/$name", $data); }',
        "$cart = unserialize($_COOKIE['cart']);",
        "$_GET['action']();",
    ),
    allows=php(
        "$pdo->exec($sql);\nCache::unlink($key);",
        "require __DIR__ . '/vendor/autoload.php';",
        "include $_SERVER['DOCUMENT_ROOT'] . '/menu.php';",
        "$file = BASE . '/config.php';\ninclude $file;",
        "unlink('files/' . basename($_POST['name']));",
        "exec('ls ' . escapeshellarg($_GET['dir']));",
        "exec('git status', $output, $status);",
        "proc_open(['convert', $_GET['f']], $spec, $pipes);",
        "$pages = ['a' => 'a.php'];\ninclude $pages[$_GET['page']];",
        "$p = $_GET['p'];\nif (in_array($p, ['a', 'b'], true)) { include \"$p.php\"; }",
        "$path = realpath(BASE . $_GET['f']);\n"
        "if (!str_starts_with($path, BASE)) { exit; }\nreadfile($path);",
        "$tmp = tempnam(sys_get_temp_dir(), 'x');\nunlink($tmp);",
        "file_put_contents('/var/log/app.log', $_GET['line']);",
        "file_put_contents($this->cacheFile, $data);",
        "function load($path) { return file_get_contents($path); }",
        "$body = file_get_contents('php://input');",
        "move_uploaded_file($_FILES['f']['tmp_name'], 'up/' . uniqid() . '.png');",
        "$note = 'never call exec($cmd)';",
    ),
)
