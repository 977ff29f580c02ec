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
PYTHON_COPY = """
    class Order(NamedTuple):
        total: int
    def use(order: Order, text: str):
        replace(order, total=1)  # USE
        order._replace(total=1)  # USE
        replace(text, total=1)
        order["total"]
"""
PYTHON_DICTIONARY = """
    class Order(TypedDict):
        total: int
    def use(order: Order, other: dict) -> Order:
        order["total"]  # USE
        other["total"]
        made: Order = {"total": 1}  # USE
        loose = {"total": 1}
        return {"total": 1}  # USE
"""
TYPESCRIPT_STORE = """
    import { create } from 'zustand';
    interface Order { total: number; clear: () => void }
    interface Invoice { total: number }
    const useOrder = create<Order>()((set) => ({
      total: 0, // USE
      clear: () => set({ total: 0 }), // USE
      add: () => set((state) => ({
        total: 1, // USE
      })),
    }));
    function Page(...all: Order[]) {
      const sum = useOrder((state) => state.total); // USE
      const { total } = useOrder(); // USE
      useOrder.getState().total; // USE
      const [order, setOrder] = useState<Order>({ total: 0 }); // USE
      setOrder({ total: 1 }); // USE
      all.map((one) => one.total); // USE
    }
"""
LOMBOK = """
    import lombok.Builder;
    @Builder class Order { int count; int total; }
    @Builder class Invoice { int count; int total; }
    class Use {
      void use() {
        Order.builder().count(1).total(2); // USE
        Order.builder().count(1).build().getTotal(); // USE
        Invoice.builder().count(1).total(2);
      }
    }
"""
JAVA_INHERITED = """
    class Order { int total; }
    class Rush extends Order {
      int total() { return total; } // USE
      int twice() { return total() * 2; }
    }
"""
CSHARP = """
    record Order(int total);
    record Invoice(int total);
    class Cart { public Order Last; public List<Order> All; }
    class Use {
      void Pay(Order order) {}
      Order Run(Order order, Invoice invoice) {
        new Order(total: 1); // USE
        new Order { total = 1 }; // USE
        Order made = new() { total = 1 }; // USE
        Invoice other = new() { total = 1 };
        Pay(new() { total = 1 }); // USE
        new Cart { Last = { total = 1 } }; // USE
        new Cart { All = { new() { total = 1 } } }; // USE
        var copy = order with { total = 1 }; // USE
        var row = new { total = 1 };
        if (order is { total: 1 }) {} // USE
        if (invoice is Invoice { total: 1 }) {}
        var size = order switch { { total: 1 } => 1 }; // USE
        return new() { total = 1 }; // USE
      }
    }
"""
KOTLIN = """
    data class Order(var total: Int) {
        fun clear() { total = 0 } // USE
    }
    data class Invoice(val total: Int)
    fun pay(total: Int) {}
    fun use(order: Order, invoice: Invoice) {
        Order(total = 1) // USE
        order.copy(total = 1) // USE
        invoice.copy(total = 1)
        pay(total = 1)
    }
"""
SWIFT = """
    struct Order {
        var total: Int
        mutating func clear() { total = 0 } // USE
    }
    struct Invoice { var total: Int }
    func use() {
        Order(total: 1) // USE
        Invoice(total: 1)
        let path = \\Order.total // USE
    }
"""
SWIFT_CASE = """
    enum Order { case total, other }
    enum Invoice { case total }
    func use(order: Order, invoice: Invoice) {
        let first: Order = .total // USE
        if order == .total {} // USE
        if invoice == .total {}
        switch order {
        case .other, .total: break // USE
        }
    }
"""
RUST = """
    struct Order { total: u32 }
    struct Invoice { total: u32 }
    impl Order { fn free() -> Self { Self { total: 0 } } } // USE
    fn run(order: Order, total: u32) {
        Order { total }; // USE
        Invoice { total: 1 };
        let Order { total: sum } = order; // USE
        let Order { total } = order; // USE
    }
"""
C = """
    struct Order { int total; };
    struct Invoice { int total; struct Order last; };
    void use(void) {
        struct Order one = {.total = 1}; // USE
        struct Order all[] = {{.total = 1}}; // USE
        struct Invoice own = {.total = 1};
        struct Invoice nested = {.last = {.total = 1}}; // USE
        struct Invoice dotted = {.last.total = 1}; // USE
    }
"""
RUBY = """
    class Order
      def initialize = @total = 0 # USE
      def double = @total * 2 # USE
    end
    class Rush < Order
      def raise! = @total += 1 # USE
    end
    class Invoice
      def initialize = @total = 0
    end
"""
RUBY_STRUCT = """
    Order = Struct.new(:total, keyword_init: true)
    Invoice = Struct.new(:total)
    Order.new(total: 1) # USE
    Order.new.total # USE
    Invoice.new(total: 1)
"""
PYTHON_NARROWED = """
    class Order:
        total = 0
    class Invoice:
        total = 0
    def use(thing):
        if isinstance(thing, Order):
            found = thing
            thing.total  # USE
        elif isinstance(thing, Invoice):
            thing.total
        thing.total
        found.total  # USE
        isinstance(thing, Order) and thing.total  # USE
        return thing.total if isinstance(thing, Order) else 0  # USE
"""
TYPESCRIPT_NARROWED = """
    class Order { total = 0 }
    class Invoice { total = 0 }
    function use(thing) {
      if (thing instanceof Order) { thing.total } // USE
      else { thing.total }
      return thing instanceof Order && thing.total; // USE
    }
"""
PHP_NARROWED = """
    <?php
    class Order { public $total; }
    class Invoice { public $total; }
    function run($thing) {
        if ($thing instanceof Order) { $thing->total; } // USE
        elseif ($thing instanceof Invoice) { $thing->total; }
        $thing->total;
    }
"""
TYPESCRIPT_MISSING = """
    interface Order { total: number }
    interface Invoice { amount: number }
    const sum = (order: Order) => order.total; // USE
    const wrong = (invoice: Invoice) => invoice.total;
"""
PYTHON_CHAIN = """
    class Order:
        def total(self): ...
        sum = amount = total  # USE
"""
TYPESCRIPT_UNION = """
    interface Gift { kind: "gift"; total: number; note: string }
    interface Order { kind: "order"; total: number }
    type Sale = Gift | Order;
    type Entry = Sale | null;
    function book(entry: Entry, gift: Gift) {
      entry.total;  // USE
      gift.total;
      book({ kind: "order", total: 1 }, gift);  // USE
    }
"""
TYPESCRIPT_NESTED = """
    export const Shop = { limits: { Order: { total: 1 }, Gift: { total: 2 } } } as const;
    Shop.limits.Order.total;  // USE
    Shop.limits.Gift.total;
"""
TYPESCRIPT_GUARD = """
    class Order { total = 0 }
    class Gift { total = 0 }
    function sum(all: unknown[]) {
      for (const one of all) {
        if (!(one instanceof Order)) continue;
        one.total;  // USE
      }
    }
"""
GO_EMBEDDED = """
    package shop
    type Order struct{}
    type Rush struct{ *Order }  // USE
    func use(rush Rush) {
        _ = rush.Order  // USE
        _ = Rush{Order: nil}  // USE
    }
"""
PHP_NARROWED = """
    <?php
    class Sale {}
    class Order extends Sale { public $total; }
    class Gift extends Sale { public $total; }
    class Till {
        /** @param Gift $one */
        function other(Sale $one) { $one->total; }
        function guarded($one) {
            if ($one) {
                if (! $one instanceof Order) { return; }
                $one->total;  // USE
            }
            $one->total;
        }
        function either($one) {
            return ! ($one instanceof Order) || $one->total;  // USE
        }
        function asserted($one) {
            assert($one instanceof Order);
            $one->total;  // USE
        }
        /** @param Order $one */
        function documented(Sale $one) {
            $one->total;  // USE
        }
    }
"""
PHP_FACTORY = """
    <?php
    class Order {
        private $total;
        function __construct() { $this->total = 1; }
        static function total() {}
    }
    Order::total();  // USE
"""
CSHARP_EQUALS = """
    class Order {
        public bool Equals(Order other) => Equals(1, 2);
        bool Same(Order other) => Equals(other);  // USE
    }
"""
CASES = [
    ("a.py", PYTHON_CHAIN, "Order.total"),
    ("a.ts", TYPESCRIPT_UNION, "Order.total"),
    ("a.ts", TYPESCRIPT_NESTED, "Order.total"),
    ("a.ts", TYPESCRIPT_GUARD, "Order.total"),
    ("a.go", GO_EMBEDDED, "Order"),
    ("a.php", PHP_NARROWED, "Order.total"),
    ("a.php", PHP_FACTORY, "a.php:5"),
    ("A.cs", CSHARP_EQUALS, "Order.Equals"),
    ("a.ts", TYPESCRIPT_MISSING, "Order.total"),
    ("a.py", PYTHON_NARROWED, "Order.total"),
    ("a.ts", TYPESCRIPT_NARROWED, "Order.total"),
    ("a.php", PHP_NARROWED, "Order.total"),
    ("a.py", PYTHON_COPY, "Order.total"),
    ("a.py", PYTHON_DICTIONARY, "Order.total"),
    ("a.ts", TYPESCRIPT_STORE, "Order.total"),
    ("A.java", LOMBOK, "Order.total"),
    ("A.java", JAVA_INHERITED, "Order.total"),
    ("a.cs", CSHARP, "Order.total"),
    ("a.kt", KOTLIN, "Order.total"),
    ("a.swift", SWIFT, "Order.total"),
    ("a.swift", SWIFT_CASE, "Order.total"),
    ("a.rs", RUST, "Order.total"),
    ("a.c", C, "Order.total"),
    ("a.rb", RUBY, "Order.@total"),
    ("a.rb", RUBY_STRUCT, "Order.total"),
    ("a.py", PYTHON, "Order.total"),
    ("a.py", PYTHON_ATTRIBUTE, "Order.total"),
    ("a.py", PYTHON_CASE, "Order.total"),
    ("a.tsx", TYPESCRIPT, "Order.total"),
    ("a.ts", TYPESCRIPT_CONSTANT, "Order.total"),
    ("a.ts", TYPESCRIPT_CONSTANT.replace("as const", "as const satisfies Sums"), "Order.total"),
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
