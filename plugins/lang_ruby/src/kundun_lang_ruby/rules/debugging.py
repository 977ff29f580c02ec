"""Debugging calls that were left behind."""

from kundun_lang_ruby.grammar import GRAMMAR
from kundun_treesitter.rules import debug_call_rule

DEBUG_CALL = debug_call_rule(
    "rb",
    ("ruby",),
    GRAMMAR,
    r"(?<![\w.:@])(?<!def )(?:binding\.(?:pry|irb|break|b)\b"
    r"|(?:byebug|debugger|save_and_open_page)(?=[ \t]*(?:$|;|if |unless )))",
    flags=("def save\n  binding.pry\nend", "byebug if broken"),
    allows=("# binding.pry", "gem 'byebug'", "debugger = Tool.new", "config.debugger"),
)
