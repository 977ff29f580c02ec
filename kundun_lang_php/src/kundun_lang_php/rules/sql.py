"""SQL that is built from variables."""

from collections.abc import Iterator

from kundun.api import Rule
from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import (
    CALLS,
    PHP,
    PROPERTIES,
    argument,
    function_of,
    name_of,
    php,
    receiver_of,
)
from kundun_lang_php.rules.values import SQL, is_request_data, is_variable, pieces_of
from kundun_treesitter.rules import Flagged, Node, Strings, finder, flag, sql_holes, words_of

# The position of the query among each function's arguments.
QUERY_FUNCTIONS = {
    **dict.fromkeys(("mysqli_query", "mysqli_multi_query", "mysqli_real_query"), 1),
    **dict.fromkeys(("mysqli_prepare", "sqlsrv_query", "odbc_exec", "oci_parse"), 1),
    "mysql_query": 0,
    "pg_query": -1,
}
QUERY_METHODS = {
    *("query", "exec", "execute", "prepare", "select", "statement", "unprepared", "insert"),
    *("update", "delete", "raw", "get_results", "get_row", "get_var", "get_col", "multi_query"),
}
ALWAYS_SQL = {"createquery", "createnativequery", "executequery", "executestatement", "andwhere"}
DATABASES = {"db", "dbh", "pdo", "mysqli", "wpdb", "conn", "connection", "database"}
STRINGS = Strings(
    builders=(
        *("string", "encapsed_string", "heredoc", "binary_expression"),
        *("augmented_assignment_expression", "function_call_expression"),
    ),
    pieces=pieces_of,
    parts=SQL.parts,
)


def _queries(root: Node) -> Iterator[Node]:
    for call in root.find(*CALLS):
        name = name_of(call)
        if function_of(call):
            if name in QUERY_FUNCTIONS:
                yield argument(call, QUERY_FUNCTIONS[name])
        elif name in ALWAYS_SQL or name.endswith(("whereraw", "byraw", "selectraw", "havingraw")):
            yield argument(call)
        elif name in QUERY_METHODS:
            receiver = receiver_of(call)
            if words_of((receiver.field("name") or receiver).text) & DATABASES:
                yield argument(call)


def find_built_sql(root: Node) -> Flagged:
    queries = list(_queries(root))
    for query in queries:
        if not SQL.is_built(query) and any(map(is_request_data, SQL.origins(query))):
            yield query
    for builder, expression, is_value in sql_holes(root, PHP.flow(root), STRINGS, queries):
        if not is_value and SQL.is_built(expression):
            continue  # a part of the query, which is judged where it is built
        origins = SQL.origins(expression)
        if any(map(is_request_data, origins)):
            yield builder
        elif any(map(is_variable, origins)):
            yield flag(builder, certain=is_value)
        elif is_value and any(origin.type in (*CALLS, *PROPERTIES) for origin in origins):
            yield flag(builder, certain=False)


SQL_CONCAT = Rule(
    code="php/sql-concat",
    languages=("php",),
    severity="error",
    message="This SQL seems to be built from a variable. Consider a bound parameter.",
    reason="Whoever controls the value can change the statement and read or alter any data.",
    fix="Write a placeholder and bind the value. Take table and column names from a fixed list.",
    find=finder(GRAMMAR, find_built_sql),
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
