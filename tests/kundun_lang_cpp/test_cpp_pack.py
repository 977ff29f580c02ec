"""The definitions and callers of C and C++, with the preprocessor in the way."""

import pytest

from kundun_lang_cpp import load_parser

SOURCE = """\
#ifndef PUMP_H
#define PUMP_H
#define TWICE(x) add(x, /* again
  */ x)
LIB_BEGIN_NAMESPACE
namespace plant::core {
class LIB_API Valve;
/// Moves water.
template <typename T, LIB_ENABLE_IF(is_fluid<T>::value)>
class Plant_API Pump final : public Part<T> {
  Q_OBJECT
  Q_PROPERTY(int rate READ rate)
 public slots:
  LIB_CONSTEXPR Pump(int n = {}) : Part<T>(n) {}
  ~Pump() override;
  virtual const Valve *&valve() const LIB_NOEXCEPT = 0;
  bool operator == (const Pump &other) const;
  explicit operator bool() const { return true; }
  enum Mode { FAST };
  enum class Colour { Red };
  static constexpr int kLimit = 3;
  std::unique_ptr<Valve> inlet GUARDED_BY(lock);
  void (*on_stop)(int code);
};
template <typename T> Pump<T>::~Pump() { Valve spare(size); }
}
LIB_END_NAMESPACE
typedef struct node { COMMON_FIELDS } node_t;
typedef int (*handler)(int signal);
const char *note = R"(void ghost() {})"; // void phantom() {}
#if 0
void retired() {}
#endif
PUBLIC(char *) describe(void) { return 0; }
DWORD WINAPI worker(LPVOID argument) { return 0; }
TEST(Pumps, Prime) { }
class PlantExport Tank { };
int Tank::count = 0;
static void (*steps[2])(int) = { fill, drain };
#endif
"""
DEFINED = """
    3 macro TWICE, 10 class Pump, 14 constructor Pump.Pump, 15 method Pump.~Pump,
    16 method Pump.valve, 17 method Pump.operator==, 18 method Pump.operator bool,
    19 enum Pump.Mode, 19 case Pump.FAST, 20 enum Pump.Colour, 20 case Pump.Colour.Red,
    21 constant Pump.kLimit, 22 field Pump.inlet, 23 field Pump.on_stop, 25 method Pump.~Pump,
    28 type node_t, 28 struct node, 29 type handler, 30 variable note, 34 function describe,
    35 function worker, 36 function Pumps.Prime_Test, 37 class Tank, 38 field Tank.count,
    39 variable steps
"""
PROJECT = {
    "include/plant/valve.h": """
        namespace plant {
        struct Part { virtual void service() = 0; };
        class Valve : public Part {
         public:
          Valve(int size);
          void shut();
          void service() override;
          static Valve &shared();
        };
        struct Door { void shut(); void service(); };
        using ValvePtr = std::shared_ptr<Valve>;
        int pressure();
        }
        namespace office { int pressure(); }
    """,
    "src/valve.cpp": """
        #include "plant/valve.h"
        using namespace plant;
        Valve::Valve(int size) {}
        void Valve::shut() {}
        void Valve::service() { shut(); }
        void Door::shut() {}
        int plant::pressure() { return 1; }
    """,
    "src/uses.cpp": """
        #include <plant/valve.h>
        namespace p = plant;
        using plant::Valve;
        void on_stack(int n) { Valve one(n); one.shut(); }
        void owned() { auto one = std::make_unique<Valve>(1); one->shut(); }
        void aliased(plant::ValvePtr one) { one->shut(); }
        void chained() { p::Valve::shared().shut(); }
        void each(std::vector<Valve *> &all) { for (auto *one : all) one->shut(); }
        void cast(void *raw) { static_cast<plant::Door *>(raw)->shut(); }
        void in_lambda() { run([](plant::Door &door) { door.shut(); }); }
        void through_base(plant::Part &part) { part.service(); }
        namespace plant { int gauge() { return pressure(); } }
        #define MEASURE() plant::pressure()
        int desk() { return office::pressure(); }
    """,
    "c/log.h": "void log_line(const char *text);\n#define WARN(text) log_line(text)\n",
    "c/log.c": "static void flush(void) {}\nvoid log_line(const char *text) { flush(); }\n",
    "c/main.c": """
        #include "log.h"
        static void flush(void) {}
        int main(void) { WARN("x"); flush(); return 0; }
        void relay(void (*log_line)(const char *)) { log_line("x"); }
    """,
}
CALLERS = {
    "Valve.shut": "Valve.service aliased chained each on_stack owned",
    "Door.shut": "cast in_lambda",
    "Valve.Valve": "on_stack owned",
    "Valve.service": "through_base",
    "Door.service": "",
    "src/valve.cpp::pressure": "MEASURE gauge",
    "log_line": "WARN",
    "WARN": "main",
    "c/log.c::flush": "log_line",
    "c/main.c::flush": "main",
}
SPLIT = """\
#ifdef _WIN32
int open_handle(const short *path) { widen();
#else
int open_descriptor(const char *path) { narrow();
#endif
#if STRICT
  if (check(path) && path[0]) {
#else
  if (path) {
#endif
    return 1;
  }
  return 0;
}
int after(void) { return 0; }
"""


@pytest.mark.parametrize("path", ["a.c", "a.cpp"])
def test_a_split_ifdef_gives_both_heads_and_keeps_the_rest(path):
    facts = load_parser().extract(path, SPLIT)
    spans = [(symbol.name, symbol.start_line, symbol.end_line) for symbol in facts.symbols]
    assert spans == [("open_handle", 2, 14), ("open_descriptor", 4, 14), ("after", 15, 15)]
    calls = {reference.name: facts.symbols[reference.owner].name for reference in facts.references}
    assert calls == {"widen": "open_handle", "narrow": "open_descriptor", "check": "open_handle"}


def test_reading_gives_the_template_head_and_prefers_a_definition(make_sandbox):
    sandbox = make_sandbox({**PROJECT, "pump.hpp": SOURCE})
    assert sandbox.call("read_symbol", target="Pump")["source"].startswith("/// Moves water.\ntemp")
    assert sandbox.call("read_symbol", target="Valve::shut")["relativePath"] == "src/valve.cpp"


def test_an_include_finds_its_header_under_any_folder(make_sandbox):
    found = make_sandbox(PROJECT).call("find_references", target="valve.h", kind="import")
    assert {row["relativePath"] for row in found["results"]} == {"src/valve.cpp", "src/uses.cpp"}


def test_definitions_have_their_kinds_owners_and_lines():
    symbols = load_parser().extract("pump.hpp", SOURCE).symbols
    found = ", ".join(
        f"{symbol.start_line} {symbol.kind} {symbol.qualified_name}" for symbol in symbols
    )
    assert found.split() == DEFINED.split()


def test_calls_reach_what_they_name_and_no_namesake(callers, make_sandbox):
    sandbox = make_sandbox(PROJECT)
    assert {target: " ".join(sorted(callers(sandbox, target))) for target in CALLERS} == CALLERS
