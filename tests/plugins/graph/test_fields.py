"""Every use of a field. In each project the lines that end in `USE` are the target's references."""

import pytest

PYTHON = """
    from dataclasses import dataclass
    @dataclass
    class Order:
        total: int = 0
        @classmethod
        def free(cls):
            return cls(total=0)  # USE
    class Rush(Order):
        pass
    class Invoice:
        def __init__(self, total):
            self.total = total
    class Gift(Order):
        def __init__(self, total):
            pass
    def use(order: Order, invoice: Invoice):
        Order(total=1)  # USE
        Rush(total=1)  # USE
        Invoice(total=1)
        Gift(total=1)
        Unknown(total=1)
        order.total += 1  # USE
        invoice.total = 2
        match order:
            case Order(total=0):  # USE
                pass
"""
PYTHON_ATTRIBUTE = """
    class Order:
        def __init__(self, total):
            self.total, self.count = total, 0  # USE
        def clear(self):
            self.total = 0  # USE
    class Rush(Order):
        def double(self):
            self.total = 2  # USE
    class Invoice:
        def __init__(self):
            self.total = 0
    def use(order: Order, rush: Rush, invoice: Invoice):
        Order(total=1)
        print(order.total)  # USE
        print(rush.total)  # USE
        print(invoice.total)
"""
PYTHON_CASE = """
    from enum import Enum
    class Order(Enum):
        total = 1
        other = 2
    def use(state):
        match state:
            case Order.total:  # USE
                pass
            case Order.other | Order.total:  # USE
                pass
"""
TYPESCRIPT = """
    interface Order { total: number }
    interface Invoice { total: number }
    interface Cart { last: Order; all: Order[]; byId: Record<string, Order> }
    class Shop { constructor(first: Order) {} pay(id: string, ...orders: Order[]) {} }
    function Row({ total }: Order & { key: string }) { return null } // USE
    const Cell: React.FC<Order> = ({ total }) => null; // USE
    const one: Order = { total: 1 }; // USE
    const other: Invoice = { total: 1 };
    function use(shop: Shop, cart: Cart, invoice: Invoice, total: number): Order {
      new Shop({ total }); // USE
      shop.pay('a', one, { total: 2 }); // USE
      cart.all.push({ total: 2 }); // USE
      cart.last = { total: 2 }; // USE
      cart = { all: [{ total: 1 }] }; // USE
      cart = { byId: { first: { total: 1 } } }; // USE
      const { last: { total: sum = 0 } } = cart; // USE
      const { total: owed } = invoice;
      cart.all.forEach(({ total }) => total); // USE
      for (const { total } of cart.all) {} // USE
      cart.last['total']; // USE
      library({ total: 1 });
      const rows = <Row total={1} />; // USE
      const cells = <Cell total={1} />; // USE
      const plain = <div total={1} />;
      const many: Order[] = [1].map((n) => ({ total: n })); // USE
      return total ? { total } : one; // USE
    }
    function inline(row: { total: number }) { const { total } = row; }
"""
TYPESCRIPT_CONSTANT = """
    const Order = { total: 1, other: 2 } as const;
    const Invoice = { total: 1 };
    function use() {
      Order.total; // USE
      const { total } = Order; // USE
      Invoice.total;
    }
"""
TYPESCRIPT_STATIC = """
    class Order {
      total = 1;
      static total = 2;
    }
    function use(order: Order) {
      order.total; // USE
      Order.total;
    }
"""
JAVASCRIPT = """
    class Order {
      constructor() { this.total = 0; } // USE
    }
    class Invoice { constructor() { this.total = 0; } }
    new Order().total; // USE
    new Invoice().total;
"""
GO = """
    package shop
    type Order struct { total int }
    type Invoice struct { total int }
    type Orders map[string]*Order
    func use(any interface{}) {
        _ = Order{total: 1} // USE
        _ = []*Order{{total: 1}} // USE
        _ = Orders{"a": {total: 1}} // USE
        _ = [][]Order{{{total: 1}}} // USE
        _ = []Invoice{{total: 1}}
        _ = []struct{ total int }{{total: 1}}
        switch held := any.(type) {
        case *Order:
            print(held.total) // USE
        case *Invoice:
            print(held.total)
        }
    }
"""
JAVA = """
    interface Priced { int total(); }
    class Order implements Priced {
      int total;
      public int total() { return 0; }
      void clear() { total = 0; } // USE
      void hide(int total) { total = 0; }
      int ask(Priced other) { return other.total(); }
    }
"""
JAVA_CASE = """
    enum Order { total }
    enum Invoice { total }
    class Use {
      void use(Order order, Invoice invoice) {
        switch (order) { case total: break; } // USE
        switch (order) { case total -> {} } // USE
        switch (invoice) { case total: break; }
      }
    }
"""
PHP = """
    <?php
    class Order {
        public function __construct(public int $total) {}
    }
    class Invoice { public $total; public function __construct($total) {} }
    function run(Order $order) {
        new Order(total: 1); // USE
        new Invoice(total: 1);
        $order->total = 1; // USE
    }
"""
CASES = [
    ("a.py", PYTHON, "Order.total"),
    ("a.py", PYTHON_ATTRIBUTE, "Order.total"),
    ("a.py", PYTHON_CASE, "Order.total"),
    ("a.tsx", TYPESCRIPT, "Order.total"),
    ("a.ts", TYPESCRIPT_CONSTANT, "Order.total"),
    ("a.ts", TYPESCRIPT_STATIC, "a.ts:2"),
    ("a.js", JAVASCRIPT, "Order.total"),
    ("a.go", GO, "Order.total"),
    ("A.java", JAVA, "A.java:3"),
    ("A.java", JAVA_CASE, "Order.total"),
    ("a.php", PHP, "a.php::Order.total"),
]


def marked(source):
    lines = source.lstrip("\n").split("\n")
    return [number for number, line in enumerate(lines, 1) if line.endswith("USE")]


@pytest.mark.parametrize(("path", "source", "target"), CASES, ids=[case[0] for case in CASES])
def test_a_field_has_all_its_uses_and_no_others(project, path, source, target):
    found = project({path: source}).call("find_references", target=target)["results"]

    assert sorted({use["line"] for use in found}) == marked(source)
