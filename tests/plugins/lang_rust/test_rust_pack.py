"""Rust's definitions and callers."""

from kundun_lang_rust import load_parser

SOURCE = """\
//! Shapes.
/// Has four sides.
#[derive(Clone)]
pub struct Square<'a> { side: &'a f64 }
pub enum Turn { Left, By(u8) }
pub trait Shape { type Unit; const SIDES: u8; fn area(&self) -> f64; }
impl<'a> Shape for crate::Square<'a> {
    fn area(&self) -> f64 { let local = r#"fn ghost() {}"#; 1.0 }
}
static mut COUNT: u8 = 0;
pub type Id = u64;
macro_rules! twice { ($x:expr) => { fn made() {} } }
pub(crate) async unsafe fn draw() {}
mod tests { fn works() {} }
"""
DEFINED = """
    4 struct Square, 4 field Square.side, 5 enum Turn, 5 case Turn.Left, 5 case Turn.By,
    6 trait Shape, 6 type Shape.Unit, 6 constant Shape.SIDES, 6 method Shape.area,
    8 method Square.area, 10 variable COUNT, 11 type Id, 12 macro twice, 13 function draw,
    14 namespace tests, 14 function tests.works
"""
PROJECT = {
    "Cargo.toml": '[package]\nname = "corner-shop"\n',
    "src/lib.rs": """
        pub mod shop;
        mod hotel;
        mod uses;
        pub use shop::cart::Cart;
        pub mod money { pub fn round() {} }
        pub trait Pay { fn pay(&self); }
    """,
    "src/shop/mod.rs": "pub mod cart;\nmod billing;\npub fn tax() {}\n",
    "src/shop/cart.rs": """
        pub struct Cart;
        impl Cart {
            pub fn open() -> Result<Self, Error> { super::tax(); Ok(Self) }
            pub fn total(&self) -> u8 { 1 }
        }
        fn helper() {}
        mod tests { use super::*; fn inner() { super::helper(); Cart::open(); } }
    """,
    "src/shop/billing.rs": """
        impl crate::Pay for super::cart::Cart { fn pay(&self) { self.total(); } }
    """,
    "src/hotel.rs": "pub struct Cart;\nimpl Cart { pub fn total(&self) {} }\npub fn tax() {}\n",
    "src/uses.rs": """
        use crate::{hotel::{self, Cart as Trolley}, money::round, Cart, Pay};
        struct Till { cart: Option<Box<Cart>> }
        impl Till { fn field(&self) { self.cart.as_ref().unwrap().total(); } }
        fn tried() { let cart = Cart::open()?; cart.total(); }
        fn in_macro(cart: &Cart) { assert_eq!(cart.total(), 1); }
        fn each(carts: &[Cart]) { for cart in carts.iter() { cart.total(); } }
        fn aliased(hotel: Trolley) { hotel.total(); hotel::tax(); }
        fn bounded<P>(one: P) where P: Pay { one.pay(); }
        fn dynamic(one: Box<dyn Pay>) { run(|| one.pay()); }
        fn inline() { round(); crate::shop::tax(); }
        fn shadowed() { let round = || 1; round(); }
    """,
    "tests/outside.rs": "use corner_shop::Cart;\nfn outside() { Cart::open(); }\n",
}
CALLERS = {
    "src/shop/cart.rs::total": "Cart.pay Till.field each in_macro tried",
    "src/hotel.rs::total": "aliased",
    "Cart.open": "outside tests.inner tried",
    "Cart.pay": "bounded dynamic",
    "src/shop/mod.rs::tax": "Cart.open inline",
    "src/hotel.rs::tax": "aliased",
    "helper": "tests.inner",
    "round": "inline",
}


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("lib.rs", SOURCE).symbols
    found = ", ".join(
        f"{symbol.start_line} {symbol.kind} {symbol.qualified_name}" for symbol in symbols
    )
    assert found.split() == DEFINED.split()


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS


def test_a_crate_is_found_however_its_manifest_is_written(callers, make_sandbox):
    sandbox = make_sandbox(
        {
            "Cargo.toml": "[workspace.dependencies]\nwood = { package = 'my-wood', path = 'a' }",
            "a/Cargo.toml": "[package] # ours\nname = 'my-wood'\n[lib]\npath = 'root/wood.rs'",
            "a/root/wood.rs": "pub fn fell() {}",
            "b/Cargo.toml": "[package]\nname = ",
            "b/src/main.rs": "use wood::fell;\nfn main() { fell(); }",
        }
    )
    assert callers(sandbox, "wood.rs::fell") == {"main": "exact"}
