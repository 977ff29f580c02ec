"""SQL that is built from variables."""

from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import php
from kundun_lang_php.rules.taint import TAINT
from kundun_treesitter.rules import SQL, Injections

SQL_CONCAT = Injections("php", ("php",), GRAMMAR, TAINT).rule(
    SQL,
    "Write a placeholder and bind the value. Take table and column names from a fixed list.",
    flags=php(
        '$db->query("SELECT total FROM orders WHERE id = " . $id);',
        "$pdo->exec(\"DELETE FROM carts WHERE owner = '{$user->name}'\");",
        "$sql = \"update users set name = '$name' where id = 1\";",
        "$sql = 'SELECT a FROM t';\n$sql .= ' where b = ' . $_GET['b'];\nrun($sql);",
        "$sql = 'SELECT a FROM t'\n    . ' WHERE b = '\n    . $b;",
        "$sql = <<<SQL\n    SELECT a\n    FROM t WHERE b = $b\n    SQL;",
        "mysqli_query($link, sprintf(\"SELECT a FROM t WHERE b = '%s'\", $b));",
        "User::whereRaw('age > ' . $request->input('age'))->get();",
        "$order = $_GET['sort'];\n$rows = DB::select(\"SELECT a FROM t ORDER BY $order\");",
        "$db->query($_POST['sql']);",
        "$db->prepare('INSERT INTO t (a) VALUES (' . implode(',', $values) . ')');",
        "$db->query(\"SELECT a FROM t WHERE b = '\" . htmlspecialchars($_GET['b']) . \"'\");",
        'function rows($table) { return query("SELECT * FROM $table"); }',
        "$where = \"name = '$name'\";\n$db->query('SELECT a FROM t WHERE ' . $where);",
    ),
    allows=php(
        "$db->prepare('SELECT a FROM t ' . 'WHERE b = ?')->execute([$_GET['b']]);",
        "$db->query('SELECT a FROM t WHERE b = ' . (int) $_GET['b']);",
        "$id = intval($_GET['id']);\n$db->query(\"SELECT a FROM t WHERE id = $id\");",
        'function f(int $id) { return query("SELECT a FROM t WHERE id = $id"); }',
        "$db->query('SELECT a FROM t WHERE b = ' . $db->quote($b));",
        "$db->query(sprintf('SELECT a FROM t LIMIT %d', $n));",
        "$db->prepare('SELECT a FROM ' . self::TABLE . ' WHERE b = :b');",
        '$db->prepare("SELECT a FROM {$this->table} WHERE b = ?");',
        '$wpdb->get_row($wpdb->prepare("SELECT a FROM {$wpdb->posts} WHERE id = %d", $id));',
        "$in = implode(',', array_fill(0, count($ids), '?'));\n"
        '$db->prepare("SELECT a FROM t WHERE id IN ($in)");',
        "$in = implode(',', array_map('intval', $ids));\n"
        '$db->query("SELECT a FROM t WHERE id IN ($in)");',
        "$by = $_GET['by'] === 'date' ? 'created' : 'name';\n"
        '$db->query("SELECT a FROM t ORDER BY $by");',
        "if (!in_array($by, ['a', 'b'], true)) { exit; }\n"
        '$db->query("SELECT a FROM t ORDER BY $by");',
        "$sql = 'SELECT a FROM t';\nif ($b) { $sql .= ' WHERE b = ?'; }\n$db->prepare($sql);",
        "function zone(array $config) { $pdo->exec(\"set time zone '{$config['zone']}'\"); }",
        "echo 'Select a file from ' . $folder;",
        'throw new Exception("Update of $name failed, set it again");',
        "$xpath->query(\"//item[@id='$id']\");",
        "function run($sql) { return $this->pdo->query($sql); }",
        "$db->query('SELECT a FROM t WHERE b = $1');",
        '// $db->query("SELECT a FROM t WHERE b = $b");',
    ),
)
