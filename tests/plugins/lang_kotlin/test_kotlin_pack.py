"""Kotlin's definitions and callers, also to and from Java."""

import pytest

from kundun_lang_kotlin import load_parser

SOURCE = """\
package wood
/** A stand of trees. */
@Entity
data class Yard<T : Tree>(val tallest: T, size: Int = 1) : Plot(size), Fenced {
    constructor() : this(Oak())
    companion object { const val LIMIT = 3; fun empty() = Yard<Oak>() }
    val area: Int get() = 2
    override fun <R> walk(visit: (T) -> R) { val local = "class Ghost" }
}
fun interface Fenced { fun lock() }
enum class Kind { OLD { override fun mark() {} }, YOUNG }
object Registry
typealias Oaks = List<Oak>
private fun Yard<Oak>.audit() {}
val season = 1
"""
DEFINED = """
    4 class Yard, 4 field Yard.tallest, 4 field Yard.size, 5 constructor Yard.Yard,
    6 constant Yard.LIMIT, 6 method Yard.empty, 7 field Yard.area, 8 method Yard.walk,
    10 interface Fenced, 10 method Fenced.lock, 11 enum Kind, 11 case Kind.OLD,
    11 method Kind.OLD.mark, 11 case Kind.YOUNG, 12 object Registry, 13 type Oaks,
    14 method Yard.audit, 15 variable season
"""
PROJECT = {
    "wood/Oak.kt": """
        package wood
        class Oak(val age: Int) {
            fun fell() {}
            companion object {
                fun plant() = Oak(0)
            }
        }
        fun Oak.clear() = fell()
        fun String.toOak(): Oak = Oak(1)
        fun each(visit: (Oak) -> Unit) {}
        fun survey() {}
    """,
    "wood/Elm.java": """
        package wood;
        public class Elm {
          public void fell() {}
          public Oak getNeighbour() { return null; }
          int fromJava(Oak oak) {
            Oak.Companion.plant().fell(); OakKt.survey(); return oak.getAge();
          }
        }
    """,
    "app/Use.kt": """
        package app
        import wood.*
        import wood.Oak as Tree
        class Use(private val oak: Oak?, val all: List<Tree>) {
            val later by lazy { Oak.plant() }
            fun safe() { oak?.fell() }
            fun implicit() { all.filter { true }.forEach { it.fell() } }
            fun named() { oak?.let { tree -> tree.fell() } }
            fun passed() { each { it.fell() } }
            fun applied() { Oak(1).apply { fell() } }
            fun delegated() { later.fell() }
            fun extended() { "a".toOak().also { }.fell(); oak!!.clear() }
            fun entries(map: Map<Elm, Oak>) { for ((_, tree) in map) tree.fell() }
            fun property(elm: Elm) { elm.neighbour.fell() }
            fun variadic(vararg trees: Oak) { for (tree in trees) tree.fell() }
            fun toJava(elm: Elm) { elm.fell() }
            fun shadowed(survey: () -> Unit) { survey() }
        }
        class Wood(vararg val trees: Oak) {
            fun stored() { trees[0].fell() }
        }
    """,
}
CALLERS = {
    "Oak.fell": "Elm.fromJava Oak.clear Use.applied Use.delegated Use.entries Use.extended "
    "Use.implicit Use.named Use.passed Use.property Use.safe Use.variadic Wood.stored",
    "Elm.fell": "Use.toJava",
    "clear": "Use.extended",
    "toOak": "Use.extended",
    "age": "Elm.fromJava",
    "survey": "Elm.fromJava",
}


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("Yard.kt", SOURCE).symbols
    found = ", ".join(f"{s.start_line} {s.kind} {s.qualified_name}" for s in symbols)
    assert found.split() == DEFINED.split()
    assert symbols[0].doc == "A stand of trees."


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS


def test_impact_finds_tests_in_any_source_set(make_sandbox):
    check = "package wood\nclass Planting {\n @Test fun plants() { Oak.plant() }\n}\n"
    sandbox = make_sandbox(
        {**PROJECT, "src/androidTest/Planting.kt": check, "build.gradle.kts": "a"}
    )
    reply = sandbox.call("analyze_impact", target="plant")
    assert reply["testCommand"] == "gradle test --tests Planting"


@pytest.mark.parametrize(
    ("build", "command"),
    [
        ("pom.xml", "mvn test -Dtest=PayTest"),
        ("settings.gradle", "gradle test --tests PayTest"),
        ("settings.gradle.kts", "gradle test --tests PayTest"),
    ],
)
@pytest.mark.parametrize(
    "test",
    [
        {"src/test/PayTest.kt": "class PayTest {\n fun testPay() { Till().pay() }\n}\n"},
        {"src/test/PayTest.java": "class PayTest { void testPay() { new Till().pay(); } }"},
    ],
)
def test_kotlin_and_java_tests_run_with_either_build_tool(make_sandbox, test, build, command):
    sandbox = make_sandbox({"Till.kt": "class Till {\n fun pay() {}\n}\n", build: "a", **test})
    assert sandbox.call("analyze_impact", target="pay")["testCommand"] == command
