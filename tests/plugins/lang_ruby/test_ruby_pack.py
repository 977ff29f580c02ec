"""Ruby's definitions and callers, as the graph's operations report them."""

import pytest

SHOP = """
module Shop
  module Stamps
    def stamp; end
  end

  # A cart.
  class Cart
    # mixed in
    include Stamps
    LIMIT = 3
    Line = Struct.new(:price) do
      def total = price
    end
    attr_reader :owner, :spare

    def initialize
      @spare = Cart.new
    end

    class << self
      def build(size: 1)
        # fresh
        new
      end
    end

    def pay!; end
    def note=(text); end
    alias settle pay!
    define_method(:drop) { "def ghost; end" }
  end
end

class Shop::Till; end
"""
RIVAL = "class Cart\n  def pay!; end\n  def stamp; end\n  def note=(text); end\nend\n"
PROJECT = {"lib/shop.rb": SHOP, "lib/rival.rb": RIVAL}


@pytest.mark.parametrize(
    ("name", "kind", "parent", "line", "signature"),
    [
        ("Stamps", "module", "Shop", 3, "module Stamps"),
        ("Cart", "class", "Shop", 8, "class Cart"),
        ("LIMIT", "constant", "Shop.Cart", 11, "LIMIT = 3"),
        ("total", "method", "Shop.Cart.Line", 13, "def total"),
        ("spare", "method", "Shop.Cart", 15, "attr_reader :owner, :spare"),
        ("build", "method", "Shop.Cart", 22, "def build(size: 1)"),
        ("note=", "method", "Shop.Cart", 29, "def note=(text)"),
        ("settle", "method", "Shop.Cart", 30, "alias settle pay!"),
        ("Till", "class", "Shop", 35, "class Shop::Till"),
    ],
)
def test_a_definition_has_its_kind_parent_line_and_signature(
    make_sandbox, name, kind, parent, line, signature
):
    [found] = make_sandbox({"shop.rb": SHOP}).call("find_symbol", name=name)["results"]
    assert (found["kind"], found["parentSymbol"]) == (kind, parent)
    assert (found["startLine"], found["signature"]) == (line, signature)


def test_a_class_is_read_with_its_comment_and_a_string_defines_nothing(make_sandbox):
    box = make_sandbox({"shop.rb": SHOP})
    assert "# A cart." in box.call("read_symbol", target="Cart")["source"]
    assert box.call("find_symbol", name="ghost")["results"] == []


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("def run = Shop::Cart.new.pay!", "pay!"),
        ("def run\n cart = ::Shop::Cart.build\n 2.times { cart&.pay! }\nend", "pay!"),
        ("def run = Shop::Cart.new.spare.stamp", "stamp"),
        ("def run = [Shop::Cart.new].each { |cart| cart.send(:pay!) }", "pay!"),
        ("def run\n Shop::Cart.new.note = 1\nend", "note="),
        ("module Shop\n def self.run = Cart.new.pay!\nend", "pay!"),
        ("class A\n def cart = @cart ||= Shop::Cart.new\n def run = cart.pay!\nend", "pay!"),
        ("class A < Shop::Cart\n def run = stamp\nend", "stamp"),
        ("class A < Shop::Cart\n def stamp = super\nend", "stamp"),
        ("class A < Shop::Cart\n before_save :stamp, if: :ready?\nend", "stamp"),
        ("class Shop::Cart\n def run = stamp\nend", "stamp"),
        ("class Shop::Till\n extend Shop::Stamps\nend\ndef run = Shop::Till.stamp", "stamp"),
    ],
)
def test_an_evident_receiver_names_one_method(callers, make_sandbox, code, name):
    box = make_sandbox({**PROJECT, "use.rb": code})
    found = box.call("find_references", target=f"shop.rb::{name}", kind="call")["results"]
    assert [row["certainty"] for row in found if row["relativePath"] == "use.rb"] == ["exact"]
    assert callers(box, f"rival.rb::{name}") == {}


def test_a_local_hides_a_method_unless_it_is_called_with_arguments(callers, make_sandbox):
    source = "def tax(a = 0); end\ndef hidden(tax) = tax\ndef called(tax) = tax(1)\n"
    assert callers(make_sandbox({"a.rb": source}), "tax") == {"called": "exact"}


def test_new_calls_initialize_and_include_inherits(callers, make_sandbox):
    box = make_sandbox(PROJECT)
    assert set(callers(box, "initialize")) == {"Shop.Cart.initialize", "Shop.Cart.build"}
    assert callers(box, "Stamps", "inherit") == {"Shop.Cart": "exact"}


@pytest.mark.parametrize("line", ["require 'shop'", "require_relative '../lib/shop.rb'"])
def test_require_imports_a_file(make_sandbox, line):
    box = make_sandbox({**PROJECT, "bin/run.rb": line})
    found = box.call("find_references", target="lib/shop.rb", kind="import")["results"]
    assert [row["relativePath"] for row in found] == ["bin/run.rb"]


@pytest.mark.parametrize(
    "line", ["before_action :other, if: :ready?", "rescue_from Error, with: :ready?"]
)
def test_a_symbol_in_a_callbacks_option_calls_its_method(make_sandbox, line):
    source = f"class A\n  {line}\n  render json: :ready?\n  def ready?\n  end\nend\n"
    found = make_sandbox({"a.rb": source}).call("find_references", target="ready?")["results"]
    assert [row["line"] for row in found] == [2]


@pytest.mark.parametrize("typed", ["x = ", "if x", "call(a,", "x.", "items.each do |x|"])
def test_half_typed_code_keeps_the_rest_of_its_file(callers, make_sandbox, typed):
    half = f"  def half\n    {typed}\n  end\n"
    source = f"class A\n  def first\n  end\n\n{half}\n  def last\n    first\n  end\nend\n"
    assert callers(make_sandbox({"a.rb": source}), "first") == {"A.last": "exact"}


@pytest.mark.parametrize("typed", ["def half(a,", "def half", "SIZES = [", "class B"])
def test_a_half_typed_definition_keeps_the_next(make_sandbox, typed):
    box = make_sandbox({"a.rb": f"class A\n  {typed}\n\n  def last\n  end\nend\n"})
    assert [row["parentSymbol"] for row in box.call("find_symbol", name="last")["results"]] == ["A"]


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("spec/cart_spec.rb", "bundle exec rspec spec/cart_spec.rb"),
        ("test/cart_test.rb", "ruby -Ilib -Itest -r./test/cart_test.rb -e ''"),
    ],
)
def test_impact_suggests_a_runner_that_fits_the_tests(make_sandbox, path, command):
    box = make_sandbox({**PROJECT, path: "it('builds') { Shop::Cart.build }"})
    assert box.call("analyze_impact", target="build")["testCommand"] == command
