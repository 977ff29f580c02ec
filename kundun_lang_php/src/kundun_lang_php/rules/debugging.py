"""Debugging calls that were left behind."""

from kundun_lang_php.grammar import GRAMMAR
from kundun_lang_php.rules.syntax import php
from kundun_treesitter.rules import debug_call_rule

DEBUG_CALL = debug_call_rule(
    "php",
    ("php",),
    GRAMMAR,
    r"(?<![\w>:$])(?<!function )(?:ddd?|dump|var_dump|ray|xdebug_break|debug_zval_dump)\((?!\))"
    r"|(?<![\w>:$])(?<!function )dd\(\)|(?<=->)(?:dd|ddRawSql|dumpRawSql)\(\)"
    r"|(?<![\w>:$])(?<!function )print_r\([^,\n]*\);",
    flags=(
        *php("dd($title);", "if ($a) { \\var_dump($a); }", "$query->dd();", "print_r($rows);"),
        ("page.blade.php", "<p>@dump($page)</p>"),
    ),
    allows=php(
        "$yaml = Yaml::dump($rows);",
        "$dumper->dump($rows);",
        "function dump($value) {}",
        "$text = print_r($rows, true);",
        "// dd($title);",
        "$hint = 'call dd($x)';",
    ),
)
