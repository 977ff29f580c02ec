"""PHP's definitions and callers, as the graph's operations report them."""

import pytest

SHOP = r"""<?php
namespace Shop\Billing;

const RATE = 2;
define('CURRENCY', 'EUR');
$registry = [];

interface Payable { public function settle(): void; }
trait Stamps { public function stamp() {} }

enum Status: string
{
    case Open = 'o';
    public function settle() {}
}

/** An invoice. */
#[Entity]
class Invoice implements Payable
{
    use Stamps;

    public const LIMIT = 9, FLOOR = 1;
    public static ?Invoice $latest = null;
    /** @var Invoice[] */
    public array $parts;
    public $copy;

    public function __construct(public readonly ?Invoice $origin = null)
    {
        $this->copy = new Invoice();
    }
    public static function draft(): static { return new static(); }
    /** @return $this */
    public function origin() { return $this; }
    public function settle(): void {}
}

function issue(): Invoice { $ghost = 'function ghost() {}'; }
"""
RIVAL = r"<?php namespace Other; class Invoice { function settle() {} function stamp() {} }"
PROJECT = {"src/Billing.php": SHOP, "src/Other.php": RIVAL}


def beside(code):
    return {**PROJECT, "app/use.php": f"<?php\nnamespace App;\n{code}\n"}


@pytest.mark.parametrize(
    ("name", "kind", "parent", "line"),
    [
        ("RATE", "constant", None, 4),
        ("CURRENCY", "constant", None, 5),
        ("registry", "variable", None, 6),
        ("Payable", "interface", None, 8),
        ("Stamps", "trait", None, 9),
        ("Open", "case", "Status", 13),
        ("Invoice", "class", None, 19),
        ("FLOOR", "constant", "Invoice", 23),
        ("latest", "field", "Invoice", 24),
        ("origin", "field", "Invoice", 29),
        ("draft", "method", "Invoice", 33),
        ("issue", "function", None, 39),
    ],
)
def test_a_definition_has_its_kind_parent_and_line(make_sandbox, name, kind, parent, line):
    [found] = make_sandbox({"a.php": SHOP}).call("find_symbol", name=name, kind=kind)["results"]
    assert (found.get("parentSymbol"), found["startLine"]) == (parent, line)


def test_a_class_is_read_with_its_doc_block_and_attributes(make_sandbox):
    box = make_sandbox({"a.php": SHOP})
    assert "/** An invoice. */\n#[Entity]" in box.call("read_symbol", target="Invoice")["source"]
    assert box.call("find_symbol", name="ghost")["results"] == []


@pytest.mark.parametrize(
    "code",
    [
        "function run(?Invoice $i) { $i?->settle(); }",
        "function run(Invoice ...$all) { $all[0]->settle(); }",
        "function run() { $i = new Invoice; array_map(fn () => $i->SETTLE(), []); }",
        "function run() { Invoice::draft()->origin()->settle(); }",
        "function run() { Invoice::$latest->origin->settle(); }",
        "function run(Invoice $i) { $i->copy->settle(); }",
        "function run(Invoice $i) { foreach ($i->parts as $k => $part) { $part->settle(); } }",
        "function run() { \\Shop\\Billing\\issue()->settle(); }",
        "function run() { app(Invoice::class)->settle(); }",
        "/** @param Invoice|null $i */\nfunction run($i) { $i->settle(); }",
        "function run() { /** @var Invoice $i */ $i = load(); $i->settle(); }",
        "function run() { try {} catch (Invoice $i) { $i->settle(); } }",
    ],
)
def test_an_evident_receiver_names_one_method(callers, make_sandbox, code):
    box = make_sandbox(beside(f"use Shop\\Billing\\Invoice;\n{code}"))
    assert callers(box, "Billing.php::Invoice.settle") == {"run": "exact"}
    assert callers(box, "Other.php::settle") == {}


@pytest.mark.parametrize(
    ("code", "target"),
    [
        (r"use Shop\Billing\Invoice as Bill; function run() { Bill::draft(); }", "draft"),
        (r"use Shop\Billing\{Status, Invoice as B}; function run() { B::draft(); }", "draft"),
        (r"use Shop\Billing; function run() { Billing\Invoice::draft(); }", "draft"),
        (r"use function Shop\Billing\issue as make; function run() { make(); }", "issue"),
        (r"function run() { \Shop\Billing\Status::Open->settle(); }", "Status.settle"),
        (r"function run(\Shop\Billing\Invoice $i) { $i->stamp(); }", "Stamps.stamp"),
    ],
)
def test_a_name_is_found_through_namespaces_and_aliases(callers, make_sandbox, code, target):
    assert callers(make_sandbox(beside(code)), target) == {"run": "exact"}


def test_a_subclass_reaches_its_parent_and_an_interface_its_classes(callers, make_sandbox):
    code = r"""
        use Shop\Billing\{Invoice, Payable};
        class Refund extends Invoice {
            function __construct() { parent::__construct(); }
            function pay(Payable $p) { $p->settle(); }
            function later() { return [$this, 'settle']; }
        }
    """
    box = make_sandbox(beside(code))
    assert callers(box, "Billing.php::Invoice.settle") == {"Refund.pay": "likely"}
    assert callers(box, "Billing.php::Invoice.settle", "use") == {"Refund.later": "exact"}
    assert callers(box, "Billing.php::Invoice", "inherit") == {"Refund": "exact"}
    assert {"Refund.__construct", "Invoice.draft"} <= set(callers(box, "Invoice.__construct"))


@pytest.mark.parametrize(
    "path",
    [
        "__DIR__ . '/../../lib/tools.php'",
        "dirname(dirname(__DIR__)) . '/lib/tools.php'",
        "dirname(__DIR__, 2) . '/lib/tools.php'",
        "dirname(__FILE__, 3) . '/lib/tools.php'",
        "'lib/tools.php'",
    ],
)
def test_an_include_chooses_between_global_functions(callers, make_sandbox, path):
    tools = "<?php function tidy() {}"
    user = f"<?php namespace App; require_once {path}; function run() {{ tidy(); }}"
    box = make_sandbox({"lib/tools.php": tools, "app/lib/tools.php": tools, "app/web/a.php": user})
    assert callers(box, "lib/tools.php:1") == {"run": "exact"}
    assert callers(box, "app/lib/tools.php:1") == {}


@pytest.mark.parametrize("typed", ["$x = ", "if ($x) {", "call($a,", "$this->", "$x = [1,"])
def test_half_typed_code_keeps_the_rest_of_its_file(callers, make_sandbox, typed):
    source = f"""<?php
class Cart
{{
    public function first() {{}}

    public function half()
    {{
        {typed}
    }}

    public function last()
    {{
        $this->first();
    }}
}}
"""
    assert callers(make_sandbox({"a.php": source}), "first") == {"Cart.last": "exact"}


@pytest.mark.parametrize("typed", ["public $x =", "const X = [", "public function half() {"])
def test_a_half_typed_member_keeps_the_next(make_sandbox, typed):
    box = make_sandbox({"a.php": f"<?php\nclass A {{\n  {typed}\n  function last() {{}}\n}}\n"})
    [found] = box.call("find_symbol", name="last")["results"]
    assert found["parentSymbol"] == "A"


def test_impact_suggests_phpunit(make_sandbox):
    test = r"<?php class IssueTest { function testIt() { \Shop\Billing\issue(); } }"
    box = make_sandbox({**PROJECT, "tests/IssueTest.php": test})
    command = box.call("analyze_impact", target="issue")["testCommand"]
    assert command == "vendor/bin/phpunit tests/IssueTest.php"
