"""Types that reach a receiver through generics, lambdas, tuples and libraries, in each language.

In every project `Oak` and `Elm` both have `fell`, and each function of `reaches` calls Oak's.
"""

import pytest

JAVA = """
    import java.util.*;
    class Oak { void fell() {} }
    class Elm { void fell() {} }
    interface Visitor<T> { void visit(T tree); }
    class Yard<T> { T tallest; T first() { return null; } void walk(Visitor<T> visitor) {} }
    class Grove extends Yard<Oak> { void inherited() { tallest.fell(); } }
    class Row extends ArrayList<Oak> {}
    class Use {
      static <A> A pick(List<A> all) { return null; }
      static <A> A make(Class<A> kind) { return null; }
      void generic(Yard<Oak> yard) { yard.first().fell(); }
      void subclass(Grove grove) { grove.first().fell(); }
      void library(Row row) { row.get(0).fell(); }
      void inferred(List<Oak> all) { pick(all).fell(); }
      void token() { make(Oak.class).fell(); }
      void streamed(Set<Oak> all) { all.stream().sorted().forEach(t -> t.fell()); }
      void visited(Grove grove) { grove.walk(t -> t.fell()); }
      void entries(Map<Elm, Oak> map) { for (var e : map.entrySet()) e.getValue().fell(); }
      void keys(Map<Oak, Elm> map) { for (var t : map.keySet()) t.fell(); }
      void created() { var all = new ArrayList<Oak>(); all.get(0).fell(); }
    }
"""
CSHARP = """
    class Oak { public void fell() {} }
    class Elm { public void fell() {} }
    class Yard {
        public Oak this[int n] => null; public T Get<T>() => default; public Elm Get() => null;
    }
    static class Picking { public static T Pick<T>(this IEnumerable<T> all) => default; }
    class Use {
      (Elm, Oak) Both() => default;
      void Each(Action<Oak> act) {}
      void Query(Expression<Func<Oak, bool>> test) {}
      void queried() { Query(t => t.fell()); }
      void stated(Yard yard) { yard.Get<Oak>().fell(); }
      void indexed(Yard yard) { yard[0].fell(); }
      void extended(List<Oak> all) { all.Pick().fell(); }
      void linq(List<Oak> all) { all.Where(t => true).ToList().ForEach(t => t.fell()); }
      void passed() { Each(t => t.fell()); }
      void unpacked() { var (_, tree) = Both(); tree.fell(); }
      void entries(Dictionary<Elm, Oak> map) { foreach (var pair in map) pair.Value.fell(); }
    }
"""
TYPESCRIPT = """
    class Oak { fell() {} }
    class Elm { fell() {} }
    class Box<T> { constructor(public held: T) {} async open(): Promise<T> { return this.held } }
    class Crate extends Box<Oak> {}
    type Handler = (tree: Oak) => void;
    function same<T>(value: T): T { return value }
    function make<T>(kind: new () => T): T { return new kind() }
    function each(handler: Handler) {}
    async function subclass(crate: Crate) { (await crate.open()).fell() }
    function promised(crate: Crate) { crate.open().then(t => t.fell()) }
    function through(oak: Oak) { same(oak).fell() }
    function made() { make(Oak).fell() }
    function constructed() { new Box(new Oak()).held.fell() }
    function aliased() { each(t => t.fell()) }
    function mapped() { const map = new Map<Elm, Oak>(); for (const [, t] of map) t.fell() }
    function unpacked(pair: [Elm, Oak]) { const [, t] = pair; t.fell() }
    function inline({ tree: t }: { tree: Oak; other: Elm }) { t.fell() }
    async function disposed(all: Oak[]) { for await (using t of all) t.fell() }
"""
GO = """
    package wood
    type Oak struct{}
    func (*Oak) fell() {}
    type Elm struct{}
    func (*Elm) fell() {}
    type Box[T any] struct{ held T }
    func both() (*Elm, *Oak) { return nil, nil }
    func first[T any](all []T) T { return all[0] }
    func second() { _, t := both(); t.fell() }
    func looked(m map[string]*Oak) { if t, ok := m["a"]; ok { t.fell() } }
    func keys(m map[*Oak]*Elm) { for t := range m { t.fell() } }
    func table() { for _, c := range []struct{ a *Elm; b *Oak }{} { c.b.fell() } }
    func generic(box Box[*Oak]) { box.held.fell() }
    func inferred(all []*Oak) { first(all).fell() }
    func returned(next func() *Oak) { next().fell() }
"""
CPP = """
    struct Oak { void fell(); };
    struct Elm { void fell(); };
    template <typename T> struct Handle { T* operator->(); T& get(); struct Part { Oak* root; }; };
    struct Yard { Oak* const tallest GUARDED_BY(lock); Oak row[3]; };
    void generic(Handle<Oak> handle) { handle.get().fell(); }
    void nested(Handle<Elm>::Part part) { part.root->fell(); }
    void guarded(Yard yard) { yard.tallest->fell(); }
    void element(Yard yard) { yard.row[0].fell(); }
    void entries(std::map<Elm, Oak> map) { for (auto& [key, tree] : map) tree.fell(); }
    void iterated(std::map<Elm, Oak>::iterator at) { at->second.fell(); }
    void arrow(Handle<Oak> handle) { handle->fell(); }
"""
RUST = """
    struct Oak; impl Oak { fn fell(&self) {} }
    struct Elm; impl Elm { fn fell(&self) {} }
    struct Yard<T> { held: T }
    impl<T> Yard<T> { fn first(&self) -> &T { &self.held } }
    fn both() -> (Elm, Oak) { todo!() }
    fn each(act: impl Fn(&Oak)) {}
    fn generic(yard: Yard<Oak>) { yard.first().fell(); }
    fn closure(all: Vec<Oak>) { all.iter().for_each(|t| t.fell()); }
    fn passed() { each(|t| t.fell()); }
    fn unpacked() { let (_, t) = both(); t.fell(); }
    fn counted(all: &[Oak]) { for (n, t) in all.iter().enumerate() { t.fell(); } }
"""
PYTHON = """
    class Oak:
        def fell(self): ...
    class Elm:
        def fell(self): ...
    class Yard(Generic[K, T]):
        def first(self) -> T: ...
        def __iter__(self) -> Iterator[K]: ...
    class Grove(Yard[Elm, Oak]): ...
    def both() -> tuple[Elm, Oak]: ...
    def subclass(grove: Grove): grove.first().fell()
    def looped(yard: Yard[Oak, Elm]): [t.fell() for t in yard]
    O = TypeVar("O", bound=Oak)
    def pair(): return Elm(), Oak()
    def bounded(tree: O): tree.fell()
    def ordered(oaks: list[Oak]): sorted(oaks)[0].fell()
    def first(oaks: set[Oak]): next(iter(oaks)).fell()
    def counted(oaks: list[Oak]): [t.fell() for _, t in enumerate(oaks)]
    def zipped(elms: list[Elm], oaks: list[Oak]): {t.fell() for (_, t) in zip(elms, oaks)}
    def copied(tree: Oak): copy.deepcopy(tree).fell()
    def returned():
        _, tree = pair()
        tree.fell()
    def asserted(tree):
        assert isinstance(tree, Oak)
        tree.fell()
    def guarded(tree):
        if not isinstance(tree, Oak):
            raise TypeError
        tree.fell()
    def matched(value):
        match value:
            case Oak() as tree: tree.fell()
    def unpacked():
        _, tree = both()
        tree.fell()
    def entries(trees: dict[Elm, Oak]):
        for _, tree in trees.items(): tree.fell()
    def keys(trees: dict[Oak, Elm]):
        for tree in trees: tree.fell()
"""
PHP = f"""
    <?php
    class Oak {{ function fell() {{}} function trim(): static {{}} }}
    class Elm {{ function fell() {{}} }}
    class Yard {{
        function plant(Oak $oak) {{ $this->all[] = $oak; }}
        function appended() {{ foreach ($this->all as $tree) $tree->fell(); }}
        function chained(Oak $oak) {{ $oak{"->trim()" * 60}->fell(); }}
    }}
"""


@pytest.mark.parametrize(
    ("path", "source", "reaches"),
    [
        ("Use.java", JAVA, "inherited generic subclass library inferred token streamed "
                           "visited entries keys created"),
        ("Use.cs", CSHARP, "queried stated indexed extended linq passed unpacked entries"),
        ("use.ts", TYPESCRIPT, "subclass promised through made constructed aliased "
                               "mapped unpacked inline disposed"),
        ("use.go", GO, "second looked keys table generic inferred returned"),
        ("use.cpp", CPP, "generic nested guarded element entries iterated arrow"),
        ("use.rs", RUST, "generic closure passed unpacked counted"),
        ("use.py", PYTHON, "subclass looped unpacked entries keys bounded ordered first counted "
                           "zipped copied returned asserted guarded matched"),
        ("use.php", PHP, "appended chained"),
    ],
    ids=lambda value: value if "." in value[:9] else "",
)  # fmt: skip
def test_a_type_is_carried_to_its_receiver(project, callers, path, source, reaches):
    sandbox = project({path: source})
    found = {name.rpartition(".")[2]: sure for name, sure in callers(sandbox, "Oak.fell").items()}
    assert found == dict.fromkeys(reaches.split(), "exact")
    assert callers(sandbox, "Elm.fell", possible=True) == {}


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (
            "a.go",
            'package a\nimport "database/sql"\ntype Oak struct{}\nfunc (Oak) Rollback() {}\n'
            "func use(db *sql.DB) { tx, _ := db.Begin(); tx.Rollback() }",
        ),
        (
            "a.ts",
            "import { connect } from 'pg'\nclass Oak { Rollback() {} }\n"
            "function use() { connect().Rollback() }",
        ),
        (
            "a.py",
            "import sqlite3\nclass Oak:\n  def Rollback(self): ...\n"
            "def use(): sqlite3.connect('a').Rollback()",
        ),
    ],
    ids=["go", "ts", "python"],
)
def test_what_a_library_returns_is_not_guessed_from_a_method_name(project, callers, path, source):
    sandbox = project({path: source})
    assert callers(sandbox, "Oak.Rollback") == {}
    assert callers(sandbox, "Oak.Rollback", possible=True) == {"use": "possible"}


def test_a_library_likely_gives_back_the_type_that_it_was_given(project, callers):
    source = """
        import org.springframework.data.jpa.repository.JpaRepository;
        class Oak { void fell() {} }
        class Elm { void fell() {} }
        interface Oaks extends JpaRepository<Oak, Long> {}
        class Use {
          void found(Oaks oaks) { oaks.findById(1).orElseThrow().fell(); }
          void mocked() { Mockito.mock(Oak.class).fell(); }
          void held(ThreadLocal<Oak> own) { own.get().fell(); }
        }
    """
    sandbox = project({"Use.java": source})
    assert callers(sandbox, "Oak.fell") == dict.fromkeys(
        ["Use.found", "Use.mocked", "Use.held"], "likely"
    )
    assert callers(sandbox, "Elm.fell") == {}


def test_recursive_generics_alias_loops_and_huge_chains_end(project, callers):
    link = ".twice()\n"
    source = f"""
        type A = B; type B = A;
        class Pair<L, R> {{ twice(): Pair<Pair<L, R>, Pair<L, R>> {{}} fell() {{}} }}
        class Loop<T> extends Loop<Loop<T>> {{}}
        function bound<T extends U, U extends T>(t: T) {{ t.fell() }}
        function looping(a: A, loop: Loop<A>) {{ a.other(); loop.more().other() }}
        function doubled(pair: Pair<A, B>) {{ pair{link * 100}.fell() }}
        function endless(pair: Pair<A, B>) {{ pair{link * 10_000}.fell() }}
    """
    assert callers(project({"a.ts": source}), "Pair.fell") == {
        "doubled": "exact",
        "bound": "likely",
        "endless": "likely",
    }
