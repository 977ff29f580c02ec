"""What `check` proves of new code and of implementers, and what it must let pass."""

import pytest

GO_MOD = {"go.mod": "module shop\n"}


@pytest.fixture
def faults_after(make_sandbox):
    """Return the proofs, as `place message`, once a committed project has some files rewritten."""

    def faults(files, edits):
        sandbox = make_sandbox(files, git=True)
        sandbox.commit("First")
        for path, text in edits.items():
            if text is None:
                (sandbox.root / path).unlink()
            else:
                sandbox.write(path, text)
        sandbox.git("add", "-A")
        reply = sandbox.call("check_changes", detailed=True)
        assert not reply["failedPlugins"], reply["notes"]
        proofs = (remark for remark in reply["remarks"] if remark["tier"] == "broken")
        return [f"{r['relativePath']}:{r['line']} {r['message']}" for r in proofs]

    return faults


def places(faults):
    return [fault.partition(" ")[0] for fault in faults]


# A type with `total(tax)`, and a user of it whose `%s` is a line of statements.
CARTS = {
    "py": (
        "class Cart:\n    def total(self, tax): ...\n",
        "from Cart import Cart\ndef run(cart: Cart):\n    %s\n",
    ),
    "ts": (
        "export class Cart { total(tax: number) {} }\n",
        "import { Cart } from './Cart';\nfunction run(cart: Cart) {\n%s\n}\n",
    ),
    "php": (
        "<?php\nclass Cart { function total($tax) {} }\n",
        "<?php\nfunction run(Cart $cart) {\n%s;\n}\n",
    ),
    "rb": ("class Cart\n  def total(tax)\n  end\nend\n", "def run\n  cart = Cart.new\n  %s\nend\n"),
    "go": (
        "package shop\ntype Cart struct{}\nfunc (c Cart) total(tax int) {}\n",
        "package shop\nfunc run(cart Cart) {\n%s\n}\n",
    ),
    "java": (
        "class Cart { void total(int tax) {} }\n",
        "class Run {\nvoid run(Cart cart) {\n%s;\n} }\n",
    ),
    "cs": (
        "class Cart { public void total(int tax) {} }\n",
        "class Run {\nvoid Go(Cart cart) {\n%s;\n} }\n",
    ),
    "kt": ("class Cart {\n  fun total(tax: Int) {}\n}\n", "\nfun go(cart: Cart) {\n%s\n}\n"),
    "swift": (
        "struct Cart {\n  func total(_ tax: Int) {}\n}\n",
        "\nfunc run(cart: Cart) {\n%s\n}\n",
    ),
    "hpp": ("struct Cart { void total(int tax); };\n", "\nvoid run(Cart cart) {\n%s;\n}\n"),
}


@pytest.mark.parametrize("ending", CARTS)
def test_an_invented_method_and_a_new_call_that_does_not_fit(faults_after, ending):
    cart, user = CARTS[ending]
    calls = {"a": "cart.total(1)", "b": "cart.totals(1)", "c": "cart.total()"}
    spelt = {n: c.replace("cart.", "$cart->") if ending == "php" else c for n, c in calls.items()}
    edits = {f"{name}.{ending}": user % call for name, call in spelt.items()}
    faults = sorted(faults_after({f"Cart.{ending}": cart}, edits))
    # In C and C++ a macro or a library may stand behind any call.
    assert places(faults) == [f"b.{ending}:3", f"c.{ending}:3"][: 1 if ending == "hpp" else 2]
    assert faults[0].endswith("does not have. Did you mean `total`?")


def test_rust_has_invented_methods_imports_and_missing_members_proved(faults_after):
    lib = "mod cart;\nmod user;\n"
    cart = "pub struct Cart;\nimpl Cart { pub fn total(&self) {} }\npub trait Pay {\n%s}\n"
    user = "use crate::cart::{Cart, Pay%s};\nstruct A;\nimpl Pay for A {}\nfn f(c: Cart) { %s }\n"
    files = {"src/lib.rs": lib, "src/cart.rs": cart % "", "src/user.rs": user % ("", "")}
    edits = {
        "src/cart.rs": cart % "fn pay(&self);\n",
        "src/user.rs": user % (", Carts", "c.totals(); c.clone();"),
    }
    assert sorted(places(faults_after(files, edits))) == [f"src/user.rs:{n}" for n in (1, 2, 4)]


PY_USER = CARTS["py"][1]
PY_CART = CARTS["py"][0]


@pytest.mark.parametrize(
    ("cart", "line"),
    [
        (PY_CART + "    def __getattr__(self, name): ...\n", "cart.more()"),
        (PY_CART + "    def fill(self, name): setattr(self, name, 1)\n", "cart.more()"),
        (PY_CART + "class Big(Cart):\n    def more(self): ...\n", "cart.more()"),
        ("import lib\n" + PY_CART.replace("Cart", "Cart(lib.Base)"), "cart.more()"),
        ("import lib\n@lib.extend\n" + PY_CART, "cart.more()"),
        (PY_CART + "def fill(any):\n    any.more = print\n", "cart.more()"),
        (PY_CART, "cart.more = 1"),
        (PY_CART, "hasattr(cart, 'more') and cart.more()"),
        (PY_CART, "with raises(TypeError): cart.total()"),
        (PY_CART.replace("    def", "    @inject\n    def"), "cart.total()"),
        (PY_CART + "class Big(Cart):\n    def total(self): ...\n", "cart.total()"),
    ],
)
def test_python_that_may_work_is_let_pass(faults_after, cart, line):
    assert faults_after({"Cart.py": cart}, {"a.py": PY_USER % line}) == []


@pytest.mark.parametrize(
    ("ending", "cart", "line"),
    [
        ("rb", "class Cart\n  counts :more\nend\n", "cart.more(1)"),
        ("rb", "class Cart\n  include Shop.helpers\nend\n", "cart.more(1)"),
        ("rb", "class String\n  def shout\n  end\nend\n", "String.new.upcase"),
        ("rb", CARTS["rb"][0], "cart.present? && cart.frozen?"),
        ("php", "<?php\n/** @method more() */\nclass Cart {}\n", "$cart->more()"),
        ("php", CARTS["php"][0], "$cart->total(1, 2)"),
        ("java", "@Data\nclass Cart { int tax; }\n", "cart.withTax(1)"),
        ("java", CARTS["java"][0], "cart.hashCode()"),
        ("cs", "partial class Cart {}\n", "cart.More()"),
        ("rb", CARTS["rb"][0] + "Cart.include(Lib::More)\n", "cart.more(1)"),
        ("java", CARTS["java"][0], "Cart.class.getName()"),
        ("java", CARTS["java"][0], "var kind = Cart.class; kind.getName()"),
        ("ts", "export class Cart { constructor(o) { Object.assign(this, o); } }", "cart.more()"),
    ],
)
def test_members_that_a_type_does_not_spell_out_are_let_pass(faults_after, ending, cart, line):
    assert faults_after({f"Cart.{ending}": cart}, {f"a.{ending}": CARTS[ending][1] % line}) == []


JS_CART = "export class Cart { total(tax) {} }\n"
JS_USER = "import { Cart } from './Cart';\nexport function run(row) {\n%s\n}\n"


@pytest.mark.parametrize(
    ("ending", "helper", "line"),
    [
        (
            "py",
            "def fill(item, row):\n    for key in row:\n        setattr(item, key, row[key])\n",
            "%s; cart.more()",
        ),
        ("py", "def fill(item, row):\n    item.__dict__.update(row)\n", "%s; cart.more"),
        (
            "php",
            "<?php\nfunction fill($item, $row) { foreach ($row as $k => $v) $item->$k = $v; }\n",
            "%s; echo $cart->more",
        ),
        (
            "rb",
            "def fill(item, key)\n  item.define_singleton_method(key) { 1 }\nend\n",
            "%s; cart.more(1)",
        ),
        (
            "js",
            "export function fill(item, row) { for (const k in row) item[k] = row[k]; }\n",
            "const cart = new Cart(); %s; cart.more()",
        ),
    ],
)
@pytest.mark.parametrize("is_called", [True, False])
def test_a_generic_setter_may_give_a_member(faults_after, ending, helper, line, is_called):
    cart, user = CARTS.get(ending, (JS_CART, JS_USER))
    call = "fill($cart, [])" if ending == "php" else "fill(cart, row)"
    files = {f"Cart.{ending}": cart, f"fill.{ending}": helper}
    edits = {f"a.{ending}": user % (line % (call if is_called else "1"))}
    assert len(faults_after(files, edits)) == (0 if is_called else 1)


def test_a_member_that_is_set_by_its_name_is_let_pass(faults_after):
    files = {"Cart.py": PY_CART, "setup.py": "def fill(item):\n    setattr(item, 'more', 1)\n"}
    assert faults_after(files, {"a.py": PY_USER % "cart.more"}) == []


def test_a_field_that_is_now_set_generically_is_not_proved_gone(faults_after):
    head = "class Cart:\n    def __init__(self, **row):\n        "
    files = {"Cart.py": head + "self.tax = row['tax']\n", "a.py": PY_USER % "cart.tax"}
    edits = {"Cart.py": head + "for key in row: setattr(self, key, row[key])\n"}
    assert faults_after(files, edits) == []


@pytest.mark.parametrize(
    ("name", "call", "other", "is_proved"),
    [
        ("Plugin", "on_start", "", False),
        ("BasePlugin", "on_start", "def load(plugin: BasePlugin): ...\n", False),
        ("Plugin", "runs", "", True),
        ("Plugin", "on_start", "Plugin().run()\n", True),
        ("BasePlugin", "on_start", "class Own(BasePlugin):\n    size = 1\n", True),
    ],
)
def test_a_hook_may_be_left_to_subclasses_elsewhere(faults_after, name, call, other, is_proved):
    text = f"class {name}:\n    def run(self):\n        %s\n{other}"
    faults = faults_after({"a.py": text % "pass"}, {"a.py": text % f"self.{call}()"})
    assert places(faults) == ["a.py:3"] * is_proved


KOTLIN = """package shop
interface Store {
  fun stow(key: Int, times: Int = 1)
}
class Disk : Store {
  override fun stow(key: Int, times: Int) {}
}
data class Tin(val size: Int)
fun Tin(a: Int, b: Int) = Tin(a + b)
class Box(vararg val tins: Tin)
fun Tin.open() {}
"""


@pytest.mark.parametrize(
    ("imported", "line", "is_proved"),
    [
        ("", "disk.stow(1); disk.stow(times = 2, key = 1)", False),
        ("", "Tin(1, 2).copy(size = 2).let { it.open() }; box.tins.toList()", False),
        ("", "if (disk is Lib) disk.flush()", False),
        ("", "server { this.port = 1; get(1, 2); disk.flush() }", False),
        ("import lib.flush", "disk.flush()", False),
        ("import lib.*", "disk.flush()", False),
        ("", "disk.flush()", True),
        ("", "listOf(1).forEach { disk.flush() }", True),
        ("", "disk.stow(1, count = 2)", True),
        ("", "get(1, 2)", False),
        ("", "fetch(1, 2)", True),
        ("", "server { Disk(1, 2, 3); Box(Tin(1)).weight }", True),
    ],
)
def test_kotlin_is_judged_where_nothing_unseen_may_answer(faults_after, imported, line, is_proved):
    user = f"package shop\n{imported}\nclass Job(val disk: Disk, val box: Box) {{\n"
    user += f"  fun get() {{}}\n  fun fetch() {{}}\n  fun go() {{\n    {line}\n  }}\n}}\n"
    assert set(places(faults_after({"Shop.kt": KOTLIN}, {"Job.kt": user}))) == (
        {"Job.kt:7"} if is_proved else set()
    )


def test_a_kotlin_base_or_delegate_that_is_not_read_whole_may_implement(faults_after):
    files = {
        "Store.kt": "interface Store {\n  val size: Int\n}\n",
        "Part.kt": "abstract class Part(\n    val name: String\n) : Store {\n\n"
        "    protected val id\n        @OptIn(Api::class)\n        get() = name.length\n\n"
        '    @Suppress("A")\n    abstract class Tag(val text: String)\n\n'
        "    override val size: Int = 1\n}\n",
    }
    edits = {
        "Disk.kt": 'class Disk : Part("disk")\n',
        "Cloud.kt": "class Cloud(val inner: Store) :\n    Store by inner\n",
    }
    assert faults_after(files, edits) == []


def test_code_that_is_not_read_or_not_followed_may_provide_a_thing(faults_after):
    go_cart, go_user = CARTS["go"]
    files = {
        **GO_MOD,
        ".gitignore": "*_gen.go\n",
        ".gitmodules": '[submodule "kit"]\n\tpath = kit\n',
        "cart.go": go_cart,
        "cart_gen.go": "package shop\nfunc (c Cart) more() {}\n",
        "Cart.py": PY_CART,
        "old.py": PY_USER % "cart.more(); cart.total()" + "from .built import a\n",
        "old_spec.rb": "describe 'a' do\n  def sign_in(user)\n  end\nend\n",
        "api.ts": "export const api: Api = { get() {} };\n"
        "export class Row { static find(this: Rows, id: number) {} }\n",
    }
    edits = {
        "a.go": go_user % "cart.more(); Cart.total(cart, 1)",
        "a.py": PY_USER % "cart.more(); cart.total()"
        + "from .built import b\nfrom .shop_pb2 import c\n",
        "a_spec.rb": "describe 'b' do\n  it { sign_in(1, 2) }\nend\n",
        "a.kt": "class Tin {\n  fun a() {}\n}\nfun f(vararg all: Tin) = all.toList()\n",
        "a.swift": "struct Tin {\n  func a() {}\n}\nfunc f(all: Tin...) {\n  all.sorted()\n}\n",
        "b.tsx": "interface P { id: number }\nconst Card = (p: P) => null;\n"
        "export const all = <Card key='a' id={1} data-x='b' />;\n",
        "a.rb": "class A\n  def fee(cents)\n  end\n  alias cost fee\nend\n",
        "a.ts": "import { api, Row } from './api';\nimport './kit/a';\napi.get(1);\nRow.find(1);\n",
        "A.java": "interface I { void a(); }\nclass A { <T extends I & J> void f(T t) { t.b(); } }",
    }
    assert faults_after(files, edits) == []


def test_a_helper_of_one_spec_is_not_what_another_spec_calls(faults_after):
    spec = "describe 'a' do\n%send\n"
    files = {
        "a_spec.rb": spec % "  def visit(a)\n  end\n",
        "b_spec.rb": spec % "  it { visit(1) }\n",
    }
    assert faults_after(files, {"a_spec.rb": spec % ""}) == []


def test_what_was_broken_before_is_not_reported(faults_after):
    before = "from Cart import Basket\n" + PY_USER % "cart.more(); cart.total()"
    after = before.replace("; ", "\n    ").replace("Basket", "(Basket)")
    assert faults_after({"Cart.py": PY_CART, "a.py": before}, {"a.py": after}) == []


def test_a_default_in_a_prototype_counts(faults_after):
    files = {
        "a.h": "int fee(int cents);\n",
        "a.cpp": '#include "a.h"\nint fee(int cents) { return 1; }\n',
        "b.cpp": '#include "a.h"\nint run() { return fee(1); }\n',
    }
    edits = {
        "a.h": "int fee(int cents, int tax = 0);\n",
        "a.cpp": files["a.cpp"].replace("cents", "cents, int tax"),
    }
    assert faults_after(files, edits) == []


@pytest.mark.parametrize(
    ("body", "edited", "is_proved"),
    [
        ("return super().save()", "    pass\n", False),
        ("return 1", "    pass\n", False),
        ("return 1", "    def keep(self): return 1\n", True),
    ],
)
def test_a_librarys_base_may_answer_for_a_removed_method(faults_after, body, edited, is_proved):
    head = "import lib\nclass Cart(lib.Model):\n"
    files = {"Cart.py": f"{head}    def save(self): {body}\n", "a.py": PY_USER % "cart.save()"}
    assert places(faults_after(files, {"Cart.py": head + edited})) == ["a.py:3"] * is_proved


MODULES = {
    **GO_MOD,
    ".gitignore": "local.py\n",
    "shop/__init__.py": "",
    "shop/fees.py": "def card_fee(): ...\nfor looped in (1,): ...\n",
    "shop/open.py": "from library import *\n",
    "web/fees.ts": "export function cardFee() {}\n",
    "web/all.ts": "export * from './fees';\n",
    "web/old.js": "function cardFee() {}\nmodule.exports = { cardFee };\n",
    "web/look.css": "a {}\n",
    "fees/fees.go": "package fees\nfunc CardFee() {}\n",
    "fees/export_test.go": "package fees\nfunc Reset() {}\n",
    "App/Models/Cart.php": "<?php\nnamespace App\\Models;\nclass Cart {}\n",
    "com/shop/Cart.java": "package com.shop;\npublic class Cart {}\n",
    "lib/fees.rb": "FEE = 1\n",
}


@pytest.mark.parametrize(
    ("path", "text", "offer"),
    [
        ("shop/a.py", "from shop.fees import card_fees", "card_fee"),
        ("shop/a.py", "from .fee import card_fee", "fees"),
        ("shop/a.py", "from shop import fees; fees.card_fees()", "card_fee"),
        ("web/a.ts", "import { cardFees } from './fees';", "cardFee"),
        ("web/a.ts", "import { cardFees } from './all';", "cardFee"),
        ("web/a.ts", "import './fee';", "fees"),
        ("web/a.js", "const { cardFees } = require('./old');", "cardFee"),
        ("a.go", 'package a; import "shop/fees"; func f() { fees.CardFees() }', "CardFee"),
        ("a.go", 'package a; import _ "shop/fee"', "fees"),
        ("App/A.php", "<?php namespace App; use App\\Models\\Carts; new Carts();", "Cart"),
        ("com/A.java", "package com.web; import com.shop.Carts; class A {}", "Cart"),
        ("lib/a.rb", "require_relative 'fee'", "fees"),
    ],
)
def test_an_invented_import_is_told_with_the_nearest_name(faults_after, path, text, offer):
    [fault] = faults_after(MODULES, {path: f"{text}\n"})
    assert fault.startswith(f"{path}:1 ")
    assert fault.endswith(f"Did you mean `{offer}`?")


def test_imports_that_may_work_are_let_pass(faults_after):
    edits = {
        "shop/a.py": "from . import fees, local\nfrom .open import any\nfrom .fees import looped\n"
        "from .local import KEY\nimport requests.auth\n"
        "try:\n    from .fast import fee\nexcept ImportError:\n    pass\n",
        "web/a.ts": "import './look.css';\nimport { cardFee } from './all.js';\n"
        "import('./fees').then(alert);\n"
        "import type { Data } from './$types';\nimport x from '@/x/y';\n",
        "fees/a_test.go": 'package fees_test\nimport "shop/fees"\nfunc f() { fees.Reset() }\n',
        "com/A.java": "package com.web; import com.shop.QCart; import org.lib.Any; class A {}\n",
    }
    assert faults_after(MODULES, edits) == []


def test_a_moved_file_is_judged_by_its_own_imports_and_its_importers(faults_after):
    moved = "import { cardFee } from './fees';\nimport './never';\nconsole.log(cardFee(), 1, 2);\n"
    files = {**MODULES, "web/a.ts": moved, "web/b.ts": "import './a';\n"}
    faults = faults_after(files, {"web/a.ts": None, "web/pages/a.ts": moved})
    assert sorted(places(faults)) == ["web/b.ts:1", "web/pages/a.ts:1"]


def test_a_name_that_is_no_longer_passed_on(faults_after):
    files = {
        **MODULES,
        "shop/__init__.py": "from .fees import card_fee\n",
        "a.py": "from shop import card_fee\n",
    }
    assert places(faults_after(files, {"shop/__init__.py": "X = 1\n"})) == ["a.py:1"]


# A base and an implementer, each with a place for a member; that member as each writes it; and
# one that no implementer needs.
STORES = {
    "py": (
        "from abc import ABC, abstractmethod\nclass Store(ABC):\n    x = 1\n%s",
        "from Store import Store\nclass Disk(Store):\n    y = 1\n%sDisk()\n",
        "    @abstractmethod\n    def erase(self): ...\n",
        "    def erase(self): ...\n",
        "    def count(self): ...\n",
    ),
    "ts": (
        "export interface Store {\n%s}\n",
        "import { Store } from './Store';\nclass Disk implements Store {\n%s}\n",
        "erase(): void;\n",
        "erase() {}\n",
        "count?(): number;\n",
    ),
    "php": (
        "<?php\ninterface Store {\n%s}\n",
        "<?php\nclass Disk implements Store {\n%s}\n",
        "function erase();\n",
        "function erase() {}\n",
        "const COUNT = 1;\n",
    ),
    "go": (
        "package shop\ntype Store interface {\n%s}\n",
        "package shop\ntype Disk struct{}\nfunc New() (Store, error) { return &Disk{}, nil }\n%s",
        "Erase()\n",
        "func (d *Disk) Erase() {}\n",
        "",
    ),
    "java": (
        "interface Store {\n%s}\n",
        "\nclass Disk implements Store {\n%s}\nabstract class Part implements Store {}\n",
        "void erase();\n",
        "public void erase() {}\n",
        "default void count() {}\n",
    ),
    "kt": (
        "interface Store {\n%s}\n",
        "\nclass Disk : Store {\n%s}\nclass Part(s: Store) : Store by s\n",
        "fun erase()\n",
        "override fun erase() {}\n",
        "val count: Int get() = 1\n",
    ),
    "cs": (
        "interface Store {\n%s}\n",
        "\nclass Disk : Store {\n%s}\n",
        "int Size { get; }\n",
        "public int Size => 1;\n",
        "int Count => 1;\n",
    ),
    "swift": (
        "protocol Store {\n%s}\nextension Store {\n  func count() {}\n}\n",
        "\nstruct Disk: Store {\n%s}\n",
        "func erase()\n",
        "func erase() {}\n",
        "func count()\n",
    ),
    "hpp": (
        "struct Store {\n%s};\n",
        "\nstruct Disk : Store {\n%s};\nStore* make() { return new Disk(); }\n",
        "virtual void erase() = 0;\n",
        "void erase() override {}\n",
        "virtual void count();\n",
    ),
}


@pytest.mark.parametrize("ending", STORES)
@pytest.mark.parametrize("is_removed", [False, True])
def test_an_implementer_lacks_a_member(faults_after, ending, is_removed):
    store, disk, declared, defined, optional = STORES[ending]
    cloud = disk.replace("Disk", "Cloud").replace("New", "Other")
    paths = [f"{name}.{ending}" for name in ("Store", "Disk", "Cloud")]
    whole, bare = cloud % defined.replace("Disk", "Cloud"), cloud % ""
    texts = (
        (store % declared, disk % defined, whole) if is_removed else (store % "", disk % "", bare)
    )
    edited = (store % (declared + optional), disk % "", whole)
    files, edits = (dict(zip(paths, each, strict=True)) for each in (texts, edited))
    assert places(faults_after(files | GO_MOD, edits)) == [f"Disk.{ending}:2"]


def test_a_new_implementer_lacks_a_member(faults_after):
    store, disk, declared, *_ = STORES["java"]
    edits = {"Disk.java": disk % "public void erase(int all) {}\n"}
    assert places(faults_after({"Store.java": store % declared}, edits)) == ["Disk.java:2"]


LARAVEL = {
    "artisan": "#!/usr/bin/env php\n",
    "app/Pages.php": "<?php\nuse Illuminate\\Http\\Request;\nclass Pages { function show() {} }\n",
    "routes/web.php": "<?php\nRoute::get('/pages', 'Pages@show')->name('pages.show');\n",
    "resources/views/pages/show.blade.php": "Hello\n",
    "resources/views/pages/list.twig": "Hello\n",
    "lang/en/pages.php": "<?php\nreturn ['title' => 'Pages'];\n",
}
DJANGO = {
    "urls.py": "from django.urls import path\nurlpatterns = [path('a/', id, name='cart-show')]\n",
    "templates/cart/show.html": "Hello\n",
}
RAILS = {
    "Gemfile": "gem 'rails'\n",
    "config/routes.rb": "Rails.application.routes.draw do\n  resources :pages\nend\n",
    "app/views/pages/show.html.erb": "Hello\n",
    "config/locales/en.yml": "en:\n  pages:\n    title: Pages\n",
}
SPRING = {
    "build.gradle": "implementation 'org.springframework.boot:spring-boot-starter-web'\n",
    "Pages.java": "import org.springframework.stereotype.Controller;\n@Controller class Pages {}\n",
    "src/main/resources/templates/parts/menu.html": "<nav th:fragment='top'></nav>\n",
}
SPRING_VIEW = "src/main/resources/templates/a.html"
RAILS_CODE = "app/controllers/pages_controller.rb"


@pytest.mark.parametrize(
    ("files", "path", "text", "offer"),
    [
        (LARAVEL, "app/a.php", "<?php view('pages.shows');", "pages.show"),
        (LARAVEL, "app/a.php", "<?php route('pages.view');", "pages.show"),
        (LARAVEL, "resources/views/a.blade.php", "{{ __('pages.titel') }}", "pages.title"),
        (LARAVEL, "app/a.php", "<?php view('mail::layout'); route('login'); __('Save it');", None),
        (LARAVEL, "app/a.php", "<?php view('pages.list');", None),
        (DJANGO, "a.py", "render(request, 'cart/shows.html')", "cart/show.html"),
        (DJANGO, "templates/a.html", "{% url 'cart-view' %}", "cart-show"),
        (DJANGO, "templates/a.html", "{% extends 'admin/base.html' %}{% url 'login' %}", None),
        (SPRING, SPRING_VIEW, '<p th:replace="~{parts/menus :: top}">', "parts/menu"),
        (SPRING, SPRING_VIEW, '<p th:replace="~{this :: a}"><p th:insert="${body}">', None),
        (RAILS, RAILS_CODE, "redirect_to edit_pages_path", "edit_page"),
        (RAILS, RAILS_CODE, "t('pages.titel')", "pages.title"),
        (RAILS, RAILS_CODE, "t('pages.titel',\n  default: 'Pages')", None),
        (RAILS, RAILS_CODE, "render 'pages/shown'", "pages/show"),
        (RAILS, RAILS_CODE, "pager_path = 1; puts pager_path, image_path(1)", None),
    ],
)
def test_an_invented_view_route_or_key(faults_after, files, path, text, offer):
    faults = faults_after(files, {path: f"{text}\n"})
    assert [fault.partition("Did you mean ")[2] for fault in faults] == [f"`{offer}`?"] * bool(
        offer
    )


@pytest.mark.parametrize("helper", ["t", "other"])
def test_a_projects_own_helper_may_scope_a_relative_key(faults_after, helper):
    files = RAILS | {"app/helpers/a.rb": f"module A\n  def {helper}(key)\n  end\nend\n"}
    faults = faults_after(files, {"app/views/pages/show.html.erb": "<%= t('.heading') %>\n"})
    assert len(faults) == (helper != "t")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.ts", "enum Kind { A }\nexport function f(k: Kind) { return Kind[k].slice(1); }\n"),
        ("a.rb", "class Rates\n  def self.[](key)\n  end\nend\nRates[:vat].round(2)\n"),
        ("a.rb", "class Cart < Base\n  def update(a)\n  end\nend\nCart.update(1, 2)\n"),
        (
            "a.rb",
            "module Signed\n  class_methods do\n    def digest(token)\n    end\n  end\n"
            "  def signed?\n    digest.present?\n  end\nend\n",
        ),
    ],
)
def test_what_belongs_to_a_type_itself_proves_nothing_of_its_values(faults_after, path, text):
    assert faults_after({"README": "A shop.\n"}, {path: text}) == []


def test_a_template_counts_as_judged_only_if_a_framework_reads_it(make_sandbox):
    sandbox = make_sandbox(DJANGO | {"templates/old.html": "Bye\n"}, git=True)
    sandbox.commit("First")
    (sandbox.root / "templates/old.html").unlink()
    for path in ("templates/cart/show.html", "mail.hbs", "logo.svg"):
        sandbox.write(path, "<a>{{ name }}</a>\n")
    assert [row["relativePath"] for row in sandbox.call("check_changes")["unjudged"]] == [
        "mail.hbs"
    ]


@pytest.mark.parametrize(
    ("before", "after", "user"),
    [
        ("utc = 1\n", "", "from datetime import timezone\ntimezone.utc\n"),
        ("utc = 1\n", None, "from datetime import timezone\ntimezone.utc\n"),
        ("E002 = 1\n", "", "from django.core import checks\nchecks.Error(id='timezone.E002')\n"),
        (
            "Old = 1\n",
            "def __getattr__(name):\n    return {'Old': 2}[name]\n",
            "from shop.utils import timezone\ntimezone.Old\n",
        ),
        (
            "class Zone:\n    name = None\n",
            "class Zone:\n    def load(self, row):\n        (self.name, self.hours) = row\n",
            "from shop.utils.timezone import Zone\nZone().name\n",
        ),
        (
            "import lib\nclass Zone(lib.Base):\n    def load(self): super().load()\n",
            "import lib\nclass Zone(lib.Base):\n    def other(self): ...\n",
            "from shop.utils.timezone import Zone\nZone().load()\n",
        ),
        (
            "class Zone:\n    def load(self): super().load()\n",
            "class Zone:\n    size = 1\n",
            "from shop.utils.timezone import Zone\ndef run(zone: Zone): zone.load()\n",
        ),
    ],
)
def test_a_removal_that_something_else_answers_for_is_no_proof(faults_after, before, after, user):
    files = {"shop/__init__.py": "", "shop/utils/__init__.py": "", "shop/a.py": user}
    path = "shop/utils/timezone.py"
    assert faults_after(files | {path: before}, {path: after}) == []


@pytest.mark.parametrize(
    ("macro", "column", "is_proved"),
    [("", "total", False), ("  delegate :total, to: :bill\n", "tax", False), ("", "tax", True)],
)
def test_a_column_or_a_macro_may_replace_a_method(faults_after, macro, column, is_proved):
    model = "class Cart < ApplicationRecord\n%s  def %s\n  end\n  def show\n    total\n  end\nend\n"
    schema = 'ActiveRecord::Schema.define do\n  create_table "carts" do |t|\n%s  end\nend\n'
    files = {
        "config/routes.rb": "Rails.application.routes.draw do\nend\n",
        "app/models/cart.rb": model % ("", "total"),
        "db/schema.rb": schema % "",
    }
    edits = {
        "app/models/cart.rb": model % (macro, "work_out_total"),
        "db/schema.rb": schema % f'    t.integer "{column}"\n',
    }
    assert places(faults_after(files, edits)) == ["app/models/cart.rb:5"] * is_proved


def test_a_renamed_method_is_proved_though_another_type_has_its_name(faults_after):
    files = {"Cart.py": PY_CART, "Bill.py": PY_CART.replace("Cart", "Bill")}
    edits = {"Cart.py": PY_CART.replace("total", "amount")}
    assert places(faults_after(files | {"a.py": PY_USER % "cart.total(1)"}, edits)) == ["a.py:3"]
