"""Which definition a call means."""

import pytest

CART = """
export interface Payable { pay(): void }
export class Cart implements Payable {
  next?: Cart;
  lines: Cart[] = [];
  static async open(): Promise<Cart> { return load(); }
  pay() {}
}
export const shared = new Cart();
export const make = () => new Cart();
export type Basket = Cart | null;
export class Rival { pay() {} }
"""


@pytest.mark.parametrize(
    "code",
    [
        "function run(cart?: Cart) { cart?.next!.pay(); }",
        "function run(cart: Basket) { setTimeout(() => cart.pay()); }",
        "async function run() { const cart = await Cart.open(); cart.pay(); }",
        "function run() { make().pay(); }",
        "function run() { shared.lines.forEach(line => line.pay()); }",
        "function run(all: Map<string, Cart>) { all.get('a').pay(); }",
        "function run(all: readonly Cart[]) { for (const one of all) one.pay(); }",
        "function run(value: unknown) { (value as Cart).pay(); }",
        "interface Props { cart: Cart }\nfunction run({ cart }: Props) { cart.pay(); }",
        "function run({ cart }: { cart: Cart }) { cart.pay(); }",
        "function run() { const { next } = shared; next.pay(); }",
        "/** @param {Cart} cart */\nfunction run(cart) { cart.pay(); }",
        "/** @returns {Cart} */\nfunction get() {}\nfunction run() { get().pay(); }",
        "function run() { Cart.prototype.pay.call(shared); }",
        "class A { constructor(private cart: Cart) {} run() { this.cart.pay(); } }",
        "class A { private cart = inject(Cart); run() { this.cart.pay(); } }",
        "class A { constructor() { this.cart = new Cart(); } run() { this.cart.pay(); } }",
        "class A extends Cart { pay() {} run() { super.pay(); } }",
    ],
)
def test_an_evident_receiver_names_one_method(callers, code):
    files = {
        "cart.ts": CART,
        "use.ts": f"import {{ Cart, Basket, shared, make }} from './cart';\n{code}",
    }
    assert list(callers(files, "Cart.pay").values()) == ["exact"]
    assert callers(files, "Rival.pay") == {}


def test_a_call_through_an_interface_likely_reaches_what_implements_it(callers):
    code = "const cash: Payable = { pay() {} };\nfunction run(p: Payable) { p.pay(); }"
    files = {"cart.ts": CART + code}
    assert callers(files, "Cart.pay") == callers(files, "cash.pay") == {"run": "likely"}
    assert callers(files, "Payable", "inherit")["Cart"] == "exact"


@pytest.mark.parametrize(
    ("library", "taken", "call"),
    [
        ("export function save() {}", "import { save as keep } from './lib'", "keep()"),
        ("export function save() {}", "import * as lib from './lib'", "lib.save()"),
        ("export default function save() {}", "import keep from './lib'", "keep()"),
        ("const save = () => {}; export default save", "import keep from './lib'", "keep()"),
        ("function save() {} export default memo(save)", "import Keep from './lib'", "<Keep />"),
        ("function save() {} export { save as keep }", "import { keep } from './lib'", "keep()"),
        ("export default { save() {} }", "import api from './lib'", "api.save()"),
        ("function save() {} export default { save }", "import api from './lib'", "api.save()"),
        (
            "function save() {} export const api = { put: save }",
            "import { api } from './lib'",
            "api.put()",
        ),
        ("export default new (class Db { save() {} })()", "import db from './lib'", "db.save()"),
        ("export function save() {}", "", "const { save } = await import('./lib'); save()"),
        ("exports.save = () => {}", "const { save: keep } = require('./lib')", "keep()"),
        ("exports.save = () => {}", "var keep = require('./lib').save", "keep()"),
        ("exports.save = () => {}", "", "require('./lib').save()"),
        ("module.exports = { save() {} }", "const lib = require('./lib')", "lib.save()"),
        (
            "function save() {} module.exports = { put: save }",
            "const l = require('./lib')",
            "l.put()",
        ),
        ("module.exports = function save() {}", "const keep = require('./lib')", "keep()"),
        (
            "var app = exports = module.exports = {}; app.save = function () {}",
            "var app = require('./lib')",
            "app.save()",
        ),
        (
            "function Db() {} Db.prototype.save = function () {}; module.exports = Db",
            "var Store = require('./lib')",
            "new Store().save()",
        ),
    ],
)
def test_a_function_is_found_however_it_is_exported(callers, library, taken, call):
    files = {
        "lib.js": library,
        "rival.js": "export class Rival { save() {} }",
        "use.js": f"{taken};\nasync function run() {{ {call}; }}",
    }
    assert callers(files, "lib.js::save") == {"run": "exact"}


@pytest.mark.parametrize(
    ("barrel", "call"),
    [
        ("export * from './lib'", "all.save()"),
        ("export * as inner from './lib'", "all.inner.save()"),
        ("export { save as put } from './lib'", "all.put()"),
        ("import { save } from './lib'; export { save as put }", "all.put()"),
        ("module.exports = require('./lib')", "all.save()"),
        ("module.exports = { ...require('./lib') }", "all.save()"),
        ("exports.inner = require('./lib')", "all.inner.save()"),
    ],
)
def test_a_function_is_found_through_a_barrel(callers, barrel, call):
    files = {
        "db/lib.ts": "export function save() {}",
        "db/index.js": barrel,
        "use.ts": f"import * as all from './db';\nfunction run() {{ {call}; }}",
    }
    assert callers(files, "save") == {"run": "exact"}


def test_a_tag_calls_its_component_and_an_html_tag_does_not(callers):
    files = {
        "ui.jsx": "export const Chip = () => <b />;\nexport function table() {}",
        "page.tsx": """
            import * as Ui from './ui';
            import { table } from './ui';
            export const Page = () => <table><Ui.Chip>x</Ui.Chip></table>;
        """,
    }
    assert callers(files, "Chip") == {"Page": "exact"}
    assert callers(files, "Chip", "use") == callers(files, "table") == {}


def test_a_parameter_hides_a_function_and_a_key_does_not(callers):
    source = """
        function save() {}
        function hidden(save) { save(); }
        const api = { save: () => save() };
        register({ save() { save(); } });
    """
    assert set(callers({"a.js": source}, "a.js:2")) == {"api.save", "save"}


def test_this_in_a_constructor_function_has_its_prototype(callers):
    source = "function View() { this.render(); }\nView.prototype.render = function () {};"
    assert callers({"a.js": source}, "render") == {"View": "exact"}


def test_a_component_script_calls_a_module_and_its_own_methods(callers):
    script = """
        import { save } from '@/db';
        export default defineComponent({
          mounted() { this.submit(); },
          methods: { submit() { save(); } },
        });
    """
    files = {"src/db.ts": "export function save() {}", "src/Form.vue": f"<script>{script}</script>"}
    assert callers(files, "save") == {"default.submit": "exact"}
    assert callers(files, "submit") == {"default.mounted": "exact"}
