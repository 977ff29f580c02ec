"""Subtypes at any depth, and what `impact` and `unused` make of them."""

import pytest

JAVA = """
    interface Shape { int area(); int unheard(); }
    abstract class Flat implements Shape {}
    class Square extends Flat {
      @Override public int area() { return 1; }
      @Override public int unheard() { return 1; }
    }
    class Other { int area() { return 2; } }
    class Use {
      Shape made = new Flat() {
        public int area() { return 0; }
      };
      public static void main(String[] given) { new Square().area(); new Other(); }
    }
"""
GO = """
    package shapes
    import "io"
    type Shape interface { io.Closer; Sides() (short, long int) }
    type Square struct{}
    type Open struct{}
    type Tile struct{ Square }
    type Framed struct{ Open; io.ReadCloser }
    type Odd struct{ io.Closer }
    func (Square) Sides() (int, int) { return 1, 1 }
    func (Square) Close() error { return nil }
    func (Open) Sides() (int, int) { return 1, 1 }
    func (Odd) Sides() int { return 1 }
"""
TYPESCRIPT = """
    interface Shape { area(): number }
    class Flat implements Shape { area() { return 1 } }
    class Square extends Flat {}
    const dot: Shape = { area() { return 0 } }
    class Other { area() { return 2 } }
"""


@pytest.mark.parametrize(
    ("path", "source", "target", "lines"),
    [
        ("A.java", JAVA, "Shape", [2, 3, 9]),
        ("A.java", JAVA, "Shape.area", [4, 10]),
        ("a.go", GO, "Shape", [4, 6, 7]),
        ("a.go", GO, "Shape.Sides", [9, 11]),
        ("a.ts", TYPESCRIPT, "Shape", [2, 3, 4]),
    ],
    ids=["java", "java method", "go", "go method", "typescript"],
)
def test_implementers_are_found_at_any_depth(project, path, source, target, lines):
    found = project({path: source}).call("find_references", target=target, kind="inherit")

    assert sorted(site["line"] for site in found["results"]) == lines


def test_the_impact_of_a_method_holds_its_implementations(project):
    impact = project({"a.go": GO}).call("analyze_impact", target="Shape.Sides")

    assert "Square.Sides" in [caller["symbol"] for caller in impact["callers"]]


def test_a_method_that_is_only_implemented_is_unused(project):
    unused = project({"A.java": JAVA}).call("find_unused", public=True)

    assert [row["symbol"] for row in unused["results"]] == ["Shape.unheard", "Square.unheard"]
