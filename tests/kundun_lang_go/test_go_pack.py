"""Go's definitions and callers, as the graph's operations report them."""

import pytest

STORE = """package store

import "sync"

// Ledger keeps entries.
type Ledger[T any] struct {
	sync.Mutex
	Audit
	entries, drafts []*Entry
}

type (
	// Saver can save.
	Saver interface {
		Save(force bool) error
	}
	Entry   struct{ Amount int }
	Audit   struct{}
	Entries []*Entry
	Record  = Entry
	Level   int
)

const (
	Low Level = iota
	High
)

const Min, Max = 1, 9

var Shared, _ = Open()

var sample = `
func Ghost() {}
`

func Open() (*Ledger[int], error) { return &Ledger[int]{}, nil }

func (l *Ledger[T]) Save(force bool) error {
	var scratch struct{ hidden int }
	for _, entry := range l.entries {
		entry.Post()
	}
	return nil
}

func (e *Entry) Post()    {}
func (Audit) Trail()      {}
func (l Level) Describe() {}
"""
RIVALS = """package rival

type Other struct{}

func (Other) Post()     {}
func (Other) Trail()    {}
func (Other) Describe() {}
func Open()             {}
"""
PROJECT = {
    "go.mod": "module shop.invalid/m\n",
    "store/store.go": STORE,
    "rival/rival.go": RIVALS,
}


@pytest.mark.parametrize(
    ("name", "kind", "parent", "line", "signature"),
    [
        ("Ledger", "struct", None, 6, "type Ledger[T any] struct"),
        ("drafts", "field", "Ledger", 9, "entries, drafts []*Entry"),
        ("Saver", "interface", None, 14, "type Saver interface"),
        ("Record", "type", None, 20, "type Record = Entry"),
        ("High", "constant", None, 26, "const High"),
        ("Max", "constant", None, 29, "const Min, Max = 1, 9"),
        ("Shared", "variable", None, 31, "var Shared, _ = Open()"),
        ("Trail", "method", "Audit", 48, "func (Audit) Trail()"),
    ],
)
def test_a_definition_has_its_kind_parent_line_and_signature(
    make_sandbox, name, kind, parent, line, signature
):
    [found] = make_sandbox({"store.go": STORE}).call("find_symbol", name=name)["results"]
    assert (found["kind"], found.get("parentSymbol")) == (kind, parent)
    assert (found["startLine"], found["signature"]) == (line, signature)


def test_strings_locals_and_blanks_define_nothing(make_sandbox):
    box = make_sandbox(PROJECT)
    names = ("Ghost", "scratch", "hidden", "_")
    assert [name for name in names if box.call("find_symbol", name=name)["results"]] == []


def test_reading_a_grouped_type_brings_its_comment(make_sandbox):
    assert "Saver can save." in make_sandbox(PROJECT).call("read_symbol", target="Saver")["source"]


@pytest.mark.parametrize(
    ("code", "target"),
    [
        ("func use(e *store.Entry) { e.Post() }", "Entry.Post"),
        ("func use(all ...store.Entry) { all[0].Post() }", "Entry.Post"),
        ("func use(all store.Entries) { for _, e := range all { e.Post() } }", "Entry.Post"),
        ("func use(m map[string]*store.Entry) { e, ok := m[``]; e.Post() }", "Entry.Post"),
        ("func use(r store.Record) { go func() { r.Post() }() }", "Entry.Post"),
        ("func use() { e := new(store.Entry); defer e.Post() }", "Entry.Post"),
        ("func use() { n, e := 1, &store.Entry{}; e.Post() }", "Entry.Post"),
        ("func use() { var e store.Entry; e.Post() }", "Entry.Post"),
        ("func use(v any) { v.(*store.Entry).Post() }", "Entry.Post"),
        ("func use(v any) { switch e := v.(type) {\ncase *store.Entry: e.Post() } }", "Entry.Post"),
        ("func use(c chan store.Entry) { e := <-c; e.Post() }", "Entry.Post"),
        ("func use() { l, err := store.Open(); l.Trail() }", "Audit.Trail"),
        ("func use() { store.Shared.Audit.Trail() }", "Audit.Trail"),
        ("func use() { store.High.Describe() }", "Level.Describe"),
        ("func use() { store.Level(2).Describe() }", "Level.Describe"),
    ],
)
def test_an_evident_receiver_names_one_method(callers, make_sandbox, code, target):
    user = f'package app\nimport "shop.invalid/m/store"\n{code}\n'
    box = make_sandbox({**PROJECT, "app/app.go": user})
    assert callers(box, target)["use"] == "exact"
    assert callers(box, "Other." + target.partition(".")[2]) == {}


def test_a_call_through_an_interface_likely_reaches_what_implements_it(callers, make_sandbox):
    box = make_sandbox(
        {**PROJECT, "store/use.go": "package store\nfunc use(s Saver) { s.Save(true) }"}
    )
    assert callers(box, "Saver.Save") == {"use": "exact"}
    assert callers(box, "Ledger.Save") == {"use": "likely"}


def test_embedding_inherits_and_a_literal_uses_its_fields(callers, make_sandbox):
    box = make_sandbox({**PROJECT, "store/use.go": "package store\nvar one = Entry{Amount: 1}"})
    assert callers(box, "Audit", "inherit") == {"Ledger": "exact"}
    assert callers(box, "Entry.Amount", "use") == {"one": "exact"}


@pytest.mark.parametrize(
    ("manifests", "spec", "call"),
    [
        ({"go.mod": "// shop\r\nmodule a.invalid/m // main\r\n"}, '"a.invalid/m/lib"', "lib.Run"),
        ({"go.mod": "module a.invalid/m\n"}, 'other "a.invalid/m/lib"', "other.Run"),
        ({"go.mod": "module a.invalid/m\n"}, '. "a.invalid/m/lib"', "Run"),
        (
            {"app/go.mod": "module a.invalid/app\n", "lib/go.mod": "module b.invalid/go-lib/v2\n"},
            '"b.invalid/go-lib/v2"',
            "lib.Run",
        ),
        (
            {"app/go.mod": "module app\nreplace (\n\tc.invalid/lib v1.0.0 => ../lib\n)\n"},
            '"c.invalid/lib"',
            "lib.Run",
        ),
        (
            {"go.work": "replace c.invalid/lib => ./lib\n", "app/go.mod": "module app\n"},
            '"c.invalid/lib"',
            "lib.Run",
        ),
        ({}, '"d.invalid/owner/repo/lib"', "lib.Run"),
    ],
)
def test_an_import_finds_its_package(callers, make_sandbox, manifests, spec, call):
    files = {
        "lib/lib.go": "package lib\nfunc Run() {}\n",
        "app/app.go": f"package app\nimport {spec}\nfunc use() {{ {call}() }}\n",
    }
    assert callers(make_sandbox(files | manifests), "Run") == {"use": "exact"}


@pytest.mark.parametrize("manifests", [{}, {"go.mod": "module a.invalid/m\n"}])
def test_the_standard_library_is_not_a_folder_of_the_same_name(callers, make_sandbox, manifests):
    files = {
        "json/json.go": "package json\nfunc Marshal() {}\n",
        "app.go": 'package app\nimport "encoding/json"\nfunc use() { json.Marshal() }\n',
    }
    assert callers(make_sandbox(files | manifests), "Marshal") == {}


@pytest.mark.parametrize("typed", ["x := ", "if x {", "call(a,", "x.", 's := "open'])
def test_half_typed_code_keeps_the_rest_of_its_file(callers, make_sandbox, typed):
    half = f"func half() {{\n\t{typed}\n}}\n"
    source = f"package a\nfunc first() {{}}\n{half}\nfunc last() {{\n\tfirst()\n}}\n"
    assert callers(make_sandbox({"a.go": source}), "first") == {"last": "exact"}


@pytest.mark.parametrize("typed", ["var x =", "func half(", "type T struct {"])
def test_a_half_typed_declaration_keeps_the_next(callers, make_sandbox, typed):
    source = f"package a\nfunc first() {{}}\n\n{typed}\n\nfunc last() {{ first() }}\n"
    assert callers(make_sandbox({"a.go": source}), "first") == {"last": "exact"}


def test_impact_suggests_testing_the_package(make_sandbox):
    test = "package store\nfunc TestOpen(t *testing.T) { Open() }\n"
    box = make_sandbox({**PROJECT, "store/store_test.go": test})
    assert box.call("analyze_impact", target="store.go::Open")["testCommand"] == "go test ./store"
