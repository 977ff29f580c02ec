"""Commands, includes and file operations on variable input."""

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import php
from kundun_lang_php.rules.taint import TAINT
from kundun_treesitter.rules import CODE, PATH, SHELL, UPLOAD, taint_finder

FAULTS = (SHELL, CODE, PATH, UPLOAD)

DANGEROUS_CALL = Rule(
    code="php/dangerous-call",
    languages=("php",),
    severity="critical",
    message="Variable input seems to choose a file, a command or code. Consider restricting it.",
    reason="A value such as `../../.env` or `; rm -r` reaches files and programs it should not.",
    fix="Choose from a fixed list. Use basename() for a file name, escapeshellarg() for a shell.",
    find=taint_finder(GRAMMAR, TAINT, *FAULTS),
    faults=FAULTS,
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
