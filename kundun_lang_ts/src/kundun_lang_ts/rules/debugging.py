"""Debugging statements and focused tests that were left behind."""

from kundun_lang_ts.grammar import GRAMMAR
from kundun_lang_ts.rules.syntax import LANGUAGES
from kundun_treesitter.rules import debug_call_rule

DEBUG_CALL = debug_call_rule(
    "js",
    LANGUAGES,
    GRAMMAR,
    r"(?<![\w.$-])(?:debugger(?=[ \t]*(?:[;}]|$))|(?:describe|it|test)\.only\(|page\.pause\(\))",
    flags=("function save() { debugger; }", "debugger\nsave()", "it.only('saves', () => {});"),
    allows=("// debugger;", "const word = 'debugger;';", "tools.debugger;", "it('saves', run);"),
)
