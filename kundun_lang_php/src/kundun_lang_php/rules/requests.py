"""Request data that is used as it came, or written into a page."""

import re
from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import (
    CALLS,
    PHP,
    VALIDATORS,
    arguments_of,
    function_of,
    name_of,
    php,
)
from kundun_lang_php.rules.values import (
    ANYWHERE,
    HTML,
    is_raw_input,
    is_request_data,
    is_variable,
    pieces_of,
)
from kundun_treesitter.rules import Doubt, Flagged, Node, finder, words_of

SAFE_CONSUMERS = (
    r"^(?:is_|ctype_|password_|filter_|bind|execute$|str_(?:contains|ends_with)$)|valid|verify"
)
PRINTERS = {"print_r", "printf", "vprintf", "die", "exit", "response"}
MARKUP = r"</?[a-zA-Z][\w-]*[\s>/]"
# Names that announce ready markup or a number.
READY_WORDS = {
    *("html", "markup", "content", "output", "slot", "rendered", "escaped", "safe", "attributes"),
    *("id", "i", "n", "count", "total", "index", "number", "year"),
}
FOLLOWED_VARIABLES = 4


def find_raw_input(root: Node) -> Flagged:
    for node in root.find("variable_name", "subscript_expression", "function_call_expression"):
        if is_raw_input(node) and not _is_handled(node, FOLLOWED_VARIABLES):
            yield node


def _is_handled(node: Node, hops: int) -> bool:
    """Return whether a value is only tested, converted or escaped, here or by way of variables."""
    while not PHP.flow(node).is_checked(node):
        user = node.parent.parent.parent if node.parent.type == "argument" else node.parent
        if node.role == "condition" and user.type != "conditional_expression":
            return True
        if user.type == "assignment_expression":
            return node.role == "left" or _is_variable_handled(user["left"], hops)
        if user.type in CALLS and _consumes_safely(name_of(user)):
            return True
        parts = ANYWHERE.parts(user)
        if parts is None:
            return user.type == "unset_statement"
        if node not in parts:
            return True
        node = user
    return True


def _consumes_safely(name: str) -> bool:
    return name in VALIDATORS or bool(re.search(SAFE_CONSUMERS, name))


def _is_variable_handled(variable: Node, hops: int) -> bool:
    uses = variable.root.memo(_uses).get(variable, [])
    return bool(hops and uses) and all(_is_handled(use, hops - 1) for use in uses)


def _uses(root: Node) -> dict[Node, list[Node]]:
    """Return, for each assigned variable, the places that may see its value."""
    uses: dict[Node, list[Node]] = {}
    for use in root.find("variable_name"):
        for binding in PHP.flow(root).bindings(use):
            uses.setdefault(binding.variable, []).append(use)
    return uses


def _outputs(root: Node) -> Iterator[tuple[Node, Node]]:
    """Yield each statement that writes to the page, with what it writes."""
    for node in root.find("echo_statement", "print_intrinsic", "exit_statement"):
        yield node, node[0]
    for call in root.find("function_call_expression", "object_creation_expression"):
        if name_of(call) in PRINTERS and (function_of(call) or name_of(call) == "response"):
            values = (
                pieces_of(call) or arguments_of(call)[: None if "printf" in name_of(call) else 1]
            )
            yield from ((call, value) for value in values if isinstance(value, Node))
    statements = root.find("expression_statement")
    after = {tag.end for tag in root.find("php_tag") if tag.text == "<?="}
    yield from ((statement, statement[0]) for statement in statements if statement.order in after)


def find_unescaped_output(root: Node) -> Flagged:
    is_template = any(re.search(MARKUP, text.text) for text in root.find("text"))
    for output, value in _outputs(root):
        origins = HTML.origins(value)
        if value.type == "array_creation_expression":
            continue  # a framework sends it as JSON
        if any(map(is_request_data, origins)):
            yield output
        elif any(map(HTML.may_pass_request_data, origins)) or (
            any(map(_may_hold_text, origins)) and (is_template or re.search(MARKUP, output.text))
        ):
            yield Doubt(output)


def _may_hold_text(origin: Node) -> bool:
    return is_variable(origin) and not words_of(origin.text) & READY_WORDS


RAW_INPUT = Rule(
    code="php/raw-input",
    languages=("php",),
    severity="warning",
    message="Request input seems to be used as it came. Consider validating it first.",
    reason="The client chooses the content and even the type of every superglobal.",
    fix="Cast it, pass it through filter_input() or a validator, or match it against a list.",
    find=finder(GRAMMAR, find_raw_input),
    flags=php(
        "header('Location: ' . $_GET['to']);",
        "$name = $_POST['name'];",
        "$name = trim($_REQUEST['name'] ?? '');\n$user->rename($name);",
        "$tab = isset($_GET['tab']) ? $_GET['tab'] : 'home';\nshow($tab);",
        "log_line(\"seen {$_COOKIE['who']}\");",
        "extract($_POST);",
        "foreach ($_GET as $key => $value) { $settings[$key] = $value; }",
        "$order = new Order($_POST['item']);",
        "return json_decode(file_get_contents('php://input'));",
        "$link = 'https://' . $_SERVER['HTTP_HOST'];",
        "save($_FILES['photo']['name']);",
    ),
    allows=php(
        "$page = (int) ($_GET['page'] ?? 1);",
        "$id = intval($_POST['id']);",
        "$mail = filter_input(INPUT_POST, 'mail', FILTER_VALIDATE_EMAIL);",
        "$mail = filter_var($_POST['mail'], FILTER_VALIDATE_EMAIL);",
        "if (isset($_GET['debug']) && !empty($_POST)) { start(); }",
        "if ($_GET['mode'] === 'dark') { darken(); }",
        "$id = $_GET['id'];\nif (!ctype_digit($id)) { exit; }\nload($id);",
        "$n = $_GET['n'];\n$n = (int) $n;\nload($n);",
        "$sort = in_array($_GET['s'], ['a', 'b'], true) ? $_GET['s'] : 'a';",
        "$title = htmlspecialchars(trim($_POST['title']));",
        "$statement->execute([$_GET['id']]);",
        "password_verify($_POST['password'], $hash);",
        "$view = $views[$_GET['view']];",
        "$_GET['page'] = 1;\nunset($_COOKIE['old']);",
        "$method = $_SERVER['REQUEST_METHOD'];",
        "$size = $_FILES['photo']['size'];",
        "$help = 'read $_GET with care'; // or $_POST",
    ),
)
UNESCAPED_OUTPUT = Rule(
    code="php/unescaped-output",
    languages=("php",),
    severity="error",
    message="This output may hold unescaped input. Consider htmlspecialchars().",
    reason="Markup in the value runs as script in the browser of whoever sees the page.",
    fix="Escape the value where it is written, or use a template engine that does.",
    find=finder(GRAMMAR, find_unescaped_output),
    flags=php(
        "echo '<i>' . $_GET['q'] . '</i>';",
        "$name = trim($_POST['name']);\nprint \"Hello $name\";",
        "<p><?= $_GET['q'] ?></p>",
        "<?= $_COOKIE['who'] ?>",
        "<h1><?php echo $title; ?></h1>",
        "printf('<b>%s</b>', $_REQUEST['q']);",
        "echo htmlspecialchars($a), $_GET['b'];",
        "die('No such page: ' . $_SERVER['REQUEST_URI']);",
        "function show($request) { echo $request->input('q'); }",
        'function row($name) { echo "<td>$name</td>"; }',
        "return new Response('Hi ' . $request->query->get('name'));",
        "echo greeting($_GET['name']);",
        "foreach ($_POST as $value) { echo $value; }",
    ),
    allows=php(
        "echo '<i>' . htmlentities($_GET['q'], ENT_QUOTES) . '</i>';",
        "$q = htmlspecialchars($_GET['q']);\necho \"<i>$q</i>\";",
        "$q = $_GET['q'];\n$q = e($q);\necho $q;",
        "<p><?= htmlspecialchars($title) ?> <?= (int) $_GET['page'] ?></p>",
        "<main><?= $content ?></main>",
        "echo json_encode(['q' => $_GET['q']]);",
        "printf('<b>%d</b>', $_GET['n']);",
        "echo isset($_GET['ok']) ? 'yes' : 'no';",
        'echo "Processed $file\\n";',
        "return response(['q' => $request->input('q')]);",
        "echo '<code>$_GET[q]</code>';",
    ),
)
