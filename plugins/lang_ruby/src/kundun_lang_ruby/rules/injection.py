"""Values that reach SQL, a shell, code, a path or a page, from Rails, Sinatra and Rack."""

from collections.abc import Iterator

from kundun_lang_ruby.grammar import GRAMMAR
from kundun_treesitter.rules import (
    CODE,
    HTML,
    PATH,
    RECEIVER,
    SHELL,
    SQL,
    Injections,
    Node,
    Sink,
    Taint,
    Use,
)


def _backticks(root: Node) -> Iterator[Use]:
    return (Use(node, node, Sink(SHELL, "`", distrusts="any")) for node in root.find("subshell"))


def _has_one_argument(call: Node) -> bool:
    """With more, no shell is started."""
    return len(call.items) == 1


def _takes_text(call: Node) -> bool:
    """A hash or a list is how Active Record binds values."""
    return call[0].type not in ("hash", "array")


TAINT = Taint(
    sources=r"""(?x) params | cookies | .*\.original_filename
        | request\.(?: params | \w+_parameters | headers | body | raw_post | referr?er | user_agent
                     | path | fullpath | query_string | GET | POST )""",
    hints=r"params|cookies|request\.|original_filename",
    trusted=r"params\..*\.(?:tempfile|path)|cookies\.(?:signed|encrypted)|.*\.table_name",
    sinks=(
        Sink(
            SQL,
            "where not having joins select from group find_by exists?",
            distrusts="text",
            when=_takes_text,
        ),
        Sink(SQL, "update_all delete_by destroy_by", distrusts="text", when=_takes_text),
        Sink(SQL, "order reorder pluck find_by_sql count_by_sql", when=_takes_text),
        Sink(
            SQL,
            "execute exec_query select_all select_rows select_value",
            on=r"(?i).*(?:conn|db)\w*",
        ),
        Sink(SQL, "sql", on="Arel"),
        Sink(
            SHELL,
            "system exec spawn",
            on="|Kernel|Process",
            distrusts="any",
            when=_has_one_argument,
        ),
        Sink(
            SHELL,
            "popen popen3 capture2 capture2e capture3",
            on="IO|Open3",
            distrusts="built",
            when=_has_one_argument,
        ),
        Sink(CODE, "eval instance_eval class_eval send public_send"),
        Sink(CODE, "constantize safe_constantize", arguments=(RECEIVER,)),
        Sink(CODE, "render", arguments=("inline",)),
        Sink(CODE, "load", on="Marshal"),
        Sink(PATH, "read binread write binwrite open new delete readlines", on="File|IO"),
        Sink(PATH, "rm rm_f rm_r rm_rf mkdir_p cp mv", on="FileUtils", arguments=(0, 1)),
        Sink(PATH, "send_file"),
        Sink(PATH, "render", arguments=("file",)),
        Sink(HTML, "raw", on="|helpers|h", distrusts="built"),
        Sink(HTML, "html_safe", arguments=(RECEIVER,), distrusts="built"),
    ),
    after_a_name=r"(?!\w)",
    escapes_markup=True,
    statements=_backticks,
    marks={SHELL: r"(?:`|%x)[^`\n]*#\{"},
    sanitisers={HTML: r"^(?:content_tag|link_to|render\w*|to_json|t)$", SHELL: "^shelljoin$"},
)
INJECTIONS = Injections("rb", ("ruby",), GRAMMAR, TAINT)

SQL_CONCAT = INJECTIONS.rule(
    SQL,
    "Pass a hash, or write `?` and pass the value beside it. Take names from a fixed list.",
    flags=(
        "User.where(\"name = '#{params[:name]}'\")",
        "User.order(params[:sort])",
        "def find(name)\n  run(<<~SQL)\n    SELECT a FROM t WHERE b = '#{name}'\n  SQL\nend",
    ),
    allows=(
        'User.where("name LIKE ?", "%#{params[:name]}%")',
        "User.where(name: params[:name]).order(:name)",
        'User.where("age > #{params[:age].to_i}")',
        "User.order(params[:sort]) if COLUMNS.include?(params[:sort])",
    ),
)
SHELL_INJECTION = INJECTIONS.rule(
    SHELL,
    "Give system the program and each argument, or use Shellwords.escape.",
    flags=('system("ping #{params[:host]}")', "def list(folder)\n  `ls #{folder}`\nend"),
    allows=('system("ping", params[:host])', "`ls #{params[:folder].shellescape}`"),
)
EVAL = INJECTIONS.rule(
    CODE,
    "Choose the method or the class from a fixed list.",
    flags=("eval(params[:formula])", "params[:kind].constantize.new", "user.send(params[:do])"),
    allows=("user.send(ACTIONS[params[:do]])", "mailer.send(:deliver, params[:to])"),
)
PATH_TRAVERSAL = INJECTIONS.rule(
    PATH,
    "Keep only File.basename, or test that the expanded path starts with the folder.",
    flags=('send_file Rails.root.join("files", params[:name])', 'File.read("a/#{params[:name]}")'),
    allows=(
        "send_file File.join(ROOT, File.basename(params[:name]))",
        "File.read(params[:a].path)",
    ),
)
UNESCAPED_OUTPUT = INJECTIONS.rule(
    HTML,
    "Leave the escaping to the template, or build the markup with tag helpers.",
    flags=(
        'render html: "No #{params[:q]}".html_safe',
        'def b(name)\n  raw("<b>#{name}</b>")\nend',
    ),
    allows=('render html: "<b>#{params[:q]}</b>"', 'raw("<b>#{h(params[:q])}</b>")'),
)
RULES = (SQL_CONCAT, SHELL_INJECTION, EVAL, PATH_TRAVERSAL, UNESCAPED_OUTPUT)
