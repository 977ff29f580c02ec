"""Swift's definitions and callers."""

import pytest

from kundun_lang_swift import load_parser

SOURCE = """\
import Foundation
/// A stand of trees.
@MainActor public final class Yard<T: Tree>: Plot, Fenced {
    let tallest: T, size = 1
    var area: Int { 2 }
    init(tallest: T) { let local = "class Ghost" }
    deinit {}
    subscript(row: Int) -> T { tallest }
    static func empty() -> Yard { fatalError() }
}
protocol Fenced { var gates: Int { get }; func lock() }
enum Kind { case old, young(Int) }
struct Plot {}
extension Plot: Fenced { func lock() {} }
typealias Oaks = [Oak]
let season = 1
"""
DEFINED = """
    3 class Yard, 4 field Yard.tallest, 4 field Yard.size, 5 property Yard.area,
    6 constructor Yard.init, 7 method Yard.deinit, 8 method Yard.subscript, 9 method Yard.empty,
    11 interface Fenced, 11 property Fenced.gates, 11 method Fenced.lock, 12 enum Kind,
    12 case Kind.old, 12 case Kind.young, 13 struct Plot, 14 method Plot.lock, 15 type Oaks,
    16 constant season
"""
PROJECT = {
    "Sources/Trees.swift": """
        protocol Tree { func fell() }
        struct Oak {
            init(age: Int) {}
            static func plant() -> Self { Oak(age: 0) }
        }
        struct Elm { func fell() {} }
        private func tidy() {}
    """,
    "Sources/Oak+Tree.swift": """
        extension Oak: Tree { func fell() {} }
        extension String { func toOak() -> Oak { fatalError() } }
        func each(_ visit: @escaping (Oak) -> Void) {}
    """,
    "Sources/Use.swift": """
        final class Use {
            var oak: Oak?
            let all: [Oak] = [], byName: [String: Oak] = [:]
            func abstract(tree: any Tree) { tree.fell() }
            func safe() { oak?.fell() }
            func guarded() { guard let tree = self.oak else { return }; tree.fell() }
            func shorthand() { all.filter { _ in true }.forEach { $0.fell() } }
            func passed() { each { tree in tree.fell() } }
            func indexed() { all[0].fell() }
            func entries() { for (_, tree) in byName { tree.fell() } }
            func planted() async throws { try await Oak.plant().fell() }
            func extended() { "a".toOak().fell(); tidy() }
            func variadic(_ trees: Oak...) { for tree in trees { tree.fell() } }
            func other() { Elm().fell() }
        }
    """,
}
CALLERS = {
    "Oak.fell": "Use.abstract Use.entries Use.extended Use.guarded Use.indexed Use.passed "
    "Use.planted Use.safe Use.shorthand Use.variadic",
    "Elm.fell": "Use.other",
    "Oak.init": "Oak.plant",
    "toOak": "Use.extended",
    "tidy": "",
}


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("Yard.swift", SOURCE).symbols
    found = ", ".join(f"{s.start_line} {s.kind} {s.qualified_name}" for s in symbols)
    assert found.split() == DEFINED.split()
    assert symbols[0].doc == "A stand of trees."


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS


def test_impact_finds_tests_in_a_test_target(make_sandbox):
    check = "final class Planting { func testPlants() { Oak.plant() } }"
    sandbox = make_sandbox(
        {**PROJECT, "WoodTests/Planting.swift": check, "Package.swift": "let a = 1"}
    )
    reply = sandbox.call("analyze_impact", target="plant")
    assert reply["testCommand"] == "swift test --filter Planting"


@pytest.mark.parametrize(
    "statement",
    [
        "switch shape { case let .box(size, known: (depth, _)): draw(size, depth) }",
        "switch shape { case var Shape.box(size, depth?): draw(size, depth) }",
        "switch shape { case let (.box(size), depth): draw(size, depth) }",
        "if case let .box(size, depth) = shape { draw(size, depth) }",
        "guard case let .box(size, depth) = shape else { return }; draw(size, depth)",
        "while case let .box(size, depth) = shape { draw(size, depth) }",
        "for case let .box(size, depth) in shape { draw(size, depth) }",
        "do { try shape } catch let Shape.box(size, depth) { draw(size, depth) }",
    ],
)
def test_case_let_binds_the_names_in_its_brackets(statement):
    uses = load_parser().extract("a.swift", f"func f() {{ {statement} }}").references
    assert {use.name for use in uses} - {"Shape"} == {"shape", "box", "draw"}
    assert all(use.receiver for use in uses if use.name == "box")


def test_a_name_in_a_case_without_let_is_compared_and_not_bound():
    source = "func f() { guard let a = b, case .box(limit) = a else { return } }"
    assert "limit" in {use.name for use in load_parser().extract("a.swift", source).references}
