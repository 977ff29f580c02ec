"""Java's definitions and callers."""

from kundun_lang_java import load_parser

SOURCE = '''\
package shop;
/** Holds lines. */
@Entity(name = "cart")
public sealed class Cart<T extends Item> extends Basket implements Priced {
  public static final int LIMIT = 3;
  String note = """
      class Ghost {}""", label;
  record Line(int count) { Line { } }
  enum Mode { FAST { void go() {} }, SLOW }
  @interface Audited { String by(); }
  interface Priced { int ZERO = 0; int price(); }
  Cart() { int local = 1; }
  <U> U[] start() { new Thread() { public void run() {} }; }
}
'''
DEFINED = """
    4 class Cart, 5 constant Cart.LIMIT, 6 field Cart.note, 7 field Cart.label, 8 record Cart.Line,
    8 property Cart.Line.count, 8 constructor Cart.Line.Line, 9 enum Cart.Mode,
    9 case Cart.Mode.FAST, 9 method Cart.Mode.FAST.go, 9 case Cart.Mode.SLOW,
    10 interface Cart.Audited, 10 method Cart.Audited.by, 11 interface Cart.Priced,
    11 constant Cart.Priced.ZERO, 11 method Cart.Priced.price, 12 constructor Cart.Cart,
    13 method Cart.start, 13 method Cart.start.run
"""
PROJECT = {
    "shop/Payable.java": "package shop; public interface Payable { void pay(); }",
    "shop/Card.java": """
        package shop;
        public class Card implements Payable {
          public Card() {}
          public void pay() { int limit = 1; limit(); }
          int limit() { return 1; }
          public static Card issue() { return new Card(); }
          class Chip { void read() { Card.this.limit(); } }
        }
    """,
    "shop/Wallet.java": "package shop; public record Wallet(Card card) {}",
    "hotel/Card.java": "package hotel; public class Card { public void pay() {} }",
    "app/U.java": """
        package app;
        import shop.*;
        import static shop.Card.issue;
        class U {
          private List<Card> cards;
          void imported() { var one = issue(); one.pay(); }
          void each() { for (var one : cards) one.pay(); }
          void referred() { cards.forEach(Card::pay); }
          void matched(Object o) { if (o instanceof Card one) one.pay(); }
          void accessed(Wallet wallet) { wallet.card().pay(); }
          void listed() { cards.get(0).pay(); }
          <P extends Payable> void bounded(P one) { one.pay(); }
          void qualified() { run(() -> new hotel.Card().pay()); }
        }
    """,
}
CALLERS = {
    "shop/Card.java::pay": "U.accessed U.bounded U.each U.imported U.listed U.matched U.referred",
    "hotel/Card.java::pay": "U.qualified",
    "Payable.pay": "U.bounded",
    "limit": "Card.Chip.read Card.pay",
    "issue": "U.imported",
    "Card.Card": "Card.issue",
}


def test_impact_suggests_the_build_tool_of_the_project(make_sandbox):
    test = "package shop; class CardTest { @Test void issues() { Card.issue(); } }"
    sandbox = make_sandbox({**PROJECT, "src/test/java/shop/CardTest.java": test, "pom.xml": "<a/>"})
    assert (
        sandbox.call("analyze_impact", target="issue")["testCommand"] == "mvn test -Dtest=CardTest"
    )


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("Cart.java", SOURCE).symbols
    found = ", ".join(
        f"{symbol.start_line} {symbol.kind} {symbol.qualified_name}" for symbol in symbols
    )
    assert found.split() == DEFINED.split()


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS


def test_a_class_literal_has_none_of_the_members_of_its_class(callers, make_sandbox):
    source = """
        class Oak { String getName() { return ""; } }
        class Use {
          void literal() { Oak.class.getName(); }
          void held() { var kind = Oak.class; kind.getName(); }
          void instance(Oak oak) { oak.getName(); }
        }
    """
    assert list(callers(make_sandbox({"Oak.java": source}), "Oak.getName")) == ["Use.instance"]
