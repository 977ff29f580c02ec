"""Request data that is used as it came, or written into a page."""

import re
from collections.abc import Iterator
from itertools import islice

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import CALLS, name_of, php
from kundun_lang_php.rules.taint import INCLUDES, RAW_SOURCES, TAINT, writes_a_page
from kundun_treesitter.rules import (
    ANYWHERE,
    HTML,
    Flagged,
    Node,
    Tracer,
    finder,
    flag,
    program_of,
    taint_finder,
)

SAFE_CONSUMERS = (
    r"^(?:is_|ctype_|password_|filter_|bind|execute$|str_(?:contains|(?:starts|ends)_with)$)"
    r"|valid|verify|^(?:in_array|array_key_exists|preg_match|hash_equals)$"
)
SENSITIVE_CALLS = r"""(?x) query | redirect | ^(?: header | extract | parse_str | mail | setcookie
    | curl_init | session_id | unserialize | eval | (?:shell_)?exec | system | passthru | unlink
    | fopen | readfile | file_(?:get|put)_contents | move_uploaded_file | ldap_\w+ )$"""
FOLLOWED_VARIABLES = 3
USERS = 20


def find_raw_input(root: Node) -> Flagged:
    program = program_of(root, TAINT)
    tracer = Tracer(program, ANYWHERE)
    for node in root.find("variable_name", "subscript_expression", "function_call_expression"):
        if node.text.startswith(("$_", "file_get")) and program.is_spelled(node, RAW_SOURCES):
            is_server_set = program.is_spelled(node.parent.parent, TAINT.trusted)
            if is_server_set or _is_wrapped(node):
                continue
            if users := list(islice(_raw_users(node, tracer, FOLLOWED_VARIABLES), USERS)):
                yield flag(node, certain=any(map(_is_sensitive, users)))


def _is_sensitive(user: Node) -> bool:
    """Return whether a raw value does harm here. Elsewhere that depends on code out of sight."""
    if user.type in CALLS:
        return bool(re.search(SENSITIVE_CALLS, name_of(user)))
    is_output = user.type in ("echo_statement", "print_intrinsic", "exit_statement")
    return user.type in INCLUDES or (is_output and writes_a_page(user))


def _is_wrapped(node: Node) -> bool:
    """Return whether a whole superglobal goes into a request object, whose readers check it."""
    if node.parent.type == "argument":
        return "request" in name_of(node.parent.parent.parent)
    return node.role == "right" and node.parent["left"].text.startswith(("$this->", "self::"))


def _raw_users(node: Node, tracer: Tracer, hops: int) -> Iterator[Node]:
    """Yield what gets a value that is not only tested, converted or escaped on its way."""
    while not tracer.is_checked(node):
        user = node.parent.parent.parent if node.parent.type == "argument" else node.parent
        is_tested = node.role == "condition" and user.type != "conditional_expression"
        if is_tested or (user.type in CALLS and re.search(SAFE_CONSUMERS, name_of(user))):
            return
        if user.type == "assignment_expression":
            if node.role != "right":
                return
            uses = node.root.memo(_uses).get(user["left"], []) if hops else []
            if not uses:
                yield user
            for use in uses[:USERS]:
                yield from _raw_users(use, tracer, hops - 1)
            return
        carried = tracer.carried(user)
        if carried is None and user.type != "unset_statement":
            yield user
        if not any(part.holds(node) or node.holds(part) for part in carried or ()):
            return
        node = user


def _uses(root: Node) -> dict[Node, list[Node]]:
    """Return, for each assigned variable, the places that may see its value."""
    uses: dict[Node, list[Node]] = {}
    flow = program_of(root, TAINT).flow
    for use in root.find("variable_name"):
        for binding in flow.bindings(use):
            uses.setdefault(binding.variable, []).append(use)
    return uses


RAW_INPUT = Rule(
    code="php/raw-input",
    languages=("php",),
    severity="warning",
    message="Request input seems to be used as it came. Consider validating it first.",
    reason="The client chooses the content and even the type of every superglobal.",
    fix="Cast it, pass it through filter_input() or a validator, or match it against a list.",
    find=finder(GRAMMAR, find_raw_input, needs=r"\$_[A-Z]|php://input"),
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
        "class Form { function __construct() { $this->fields = $_POST; } }",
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
    find=taint_finder(GRAMMAR, TAINT, HTML),
    faults=(HTML,),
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
        "<a href='#<?= $note['id'] ?>'>open</a>",
        "<main><?= $content ?></main>",
        "header('Content-Type: text/plain');\necho $_GET['challenge'];",
        "echo json_encode(['q' => $_GET['q']]);",
        "printf('<b>%d</b>', $_GET['n']);",
        "echo isset($_GET['ok']) ? 'yes' : 'no';",
        'echo "Processed $file\\n";',
        "return response(['q' => $request->input('q')]);",
        "echo '<code>$_GET[q]</code>';",
    ),
)
