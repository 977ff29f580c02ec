"""C#'s definitions and callers."""

from kundun_lang_csharp import load_parser

SOURCE = '''\
namespace Shop.Tills;
public record struct Coin(int Cents);
public delegate void Sold(Coin coin);
/// <summary>Takes money.</summary>
[Serializable]
public class Till<T>(IRepo repo)
#if MODERN
    : IAsyncDisposable
#else
    : IDisposable
#endif
{
    const int Low = 1, High = 9;
    string note = """class Ghost { }""" + @"
#if class Phantom { }";
    public event Sold Rang;
    public int this[int slot] => slot;
    public static Till<T> operator +(Till<T> a, Coin b) => a;
    ~Till() { }
#if MODERN
    public async Task CloseAsync() {
#else
    public void Close() {
#endif
        int Count() => 1;
    }
    #region Don't touch
    enum Mode { Open }
    #endregion
}
'''
DEFINED = """
    2 record Coin, 2 property Coin.Cents, 3 delegate Sold, 6 class Till, 6 field Till.repo,
    13 constant Till.Low, 13 constant Till.High, 14 field Till.note, 16 event Till.Rang,
    17 property Till.this, 18 method Till.operator+, 19 method Till.~Till,
    21 method Till.CloseAsync, 23 method Till.Close, 25 function Till.CloseAsync.Count,
    28 enum Till.Mode, 28 case Till.Mode.Open
"""
PROJECT = {
    "Cart.cs": """
        namespace Shop.Carts {
            public interface IPayable { void Pay(); }
            public class Basket { protected void Touch() { } public virtual void Fill() { } }
            public partial class Cart : Basket, IPayable {
                public Cart() { }
                public void Pay() { Touch(); Audit(); }
                public override void Fill() { base.Fill(); }
            }
            public static class Maths { public static int Round() => 1; }
            public static class Extras { public static Cart Emptied(this Cart cart) => cart; }
        }
        namespace Hotel { public class Cart {
            public void Pay() { }
        } }
    """,
    "Cart.Audit.cs": "namespace Shop.Carts; partial class Cart { void Audit() { } }",
    "Uses.cs": """
        using Shop.Carts;
        using static Shop.Carts.Maths;
        using Trolley = Hotel.Cart;
        class U(Cart given) {
            Cart Cart { get; }
            List<Cart> all;
            Task<Cart> Load() => null;
            void Primary() => given.Pay();
            void Property() => Cart?.Pay();
            void Made() { Cart one = new(); one.Pay(); }
            async Task Awaited() { var one = await Load().ConfigureAwait(false); one.Pay(); }
            void Each() { foreach (var one in all) one.Pay(); }
            void Matched(object o) { if (o is Cart one) one.Pay(); }
            void Extended() => given?.Emptied().Pay();
            void Bounded<P>(P one) where P : IPayable => one.Pay();
            void Aliased(Trolley one) => Run(() => one.Pay());
            void Qualified() => new global::Hotel.Cart().Pay();
            int Total => Round();
        }
    """,
}
CALLERS = {
    "Cart.cs:7": "U.Awaited U.Bounded U.Each U.Extended U.Made U.Matched U.Primary U.Property",
    "Cart.cs:14": "U.Aliased U.Qualified",
    "IPayable.Pay": "U.Bounded",
    "Cart.cs:6": "U.Made",
    "Touch": "Cart.Pay",
    "Audit": "Cart.Pay",
    "Basket.Fill": "Cart.Fill",
    "Emptied": "U.Extended",
    "Round": "U.Total",
}


def test_a_signature_leaves_out_attributes_and_directives():
    till = load_parser().extract("Till.cs", SOURCE).symbols[3]
    assert till.signature == "public class Till<T>(IRepo repo) : IAsyncDisposable"
    assert (till.first_line, till.doc, till.namespace) == (4, "Takes money.", "Shop.Tills")


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("Till.cs", SOURCE).symbols
    found = ", ".join(
        f"{symbol.start_line} {symbol.kind} {symbol.qualified_name}" for symbol in symbols
    )
    assert found.split() == DEFINED.split()


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS
