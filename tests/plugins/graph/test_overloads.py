"""Which of several namesakes a call means: overloads, overrides, constructors and file scope.

A marker such as `#a` follows a definition, and `->a` a line that refers to it. `->a?` is `likely`.
"""

import re

import pytest

PROJECTS = {
    "java overloads": {
        "Saw.java": """
            class Tree {}
            class Oak extends Tree {}
            class Tool {
              void cut(boolean twice) {} // #flag
            }
            class Saw extends Tool {
              void cut() {} // #none
              void cut(int depth) {} // #number
              void cut(String name) {} // #text
              void cut(Tree tree) {} // #tree
              void cut(Oak oak) {} // #oak
              void cut(int depth, Tree... trees) {} // #many
              void use(Oak oak, Tree tree, long deep) {
                cut(); // ->none
                cut(3); // ->number
                cut("a" + deep); // ->text
                cut(deep > 1); // ->flag
                cut(oak); // ->oak
                cut(tree); // ->tree
                cut(1, oak, tree); // ->many
                cut(unknown(), oak); // ->many
              }
            }
        """
    },
    "unknown argument": {
        "Saw.cs": """
            class Saw {
              void Cut(int depth) {} // #number
              void Cut(string name, bool twice = false) {} // #text
              void Use(dynamic what) {
                Cut(what); // ->number? ->text?
                Cut(name: what); // ->text
              }
            }
        """
    },
    "an override has its base's parameters": {
        "Saw.cs": """
            class Tool<T> {
              public virtual void Cut(T what) {} // #base
            }
            class Saw : Tool<int> {
              public override void Cut(int what) {} // #override
              public void Cut(int what, int times) {} // #other
              void Use(Tool<int> tool) {
                tool.Cut(1); // ->base ->override?
                Cut(1); // ->override
              }
            }
        """
    },
    "constructors call each other": {
        "Saw.java": """
            class Tool {
              Tool() {} // #plain
              Tool(int size) {} // #sized
            }
            class Saw extends Tool {
              Saw(String name) { // #named
                super(1); // ->sized
              }
              Saw() { this("a"); } // ->named
            }
        """,
        "Axe.cs": """
            class Blade {
              public Blade(int size) {} // #blade
            }
            class Axe : Blade {
              Axe(int size) // #axe
                : base(size) {} // ->blade
              Axe() : this(1) {} // ->axe
            }
        """,
    },
    "anonymous classes and hiding fields": {
        "Saw.java": """
            interface Tool {
              void cut(); // #declared
            }
            class Base { Base() {}
              int size() { return 1; } // #size
            }
            class Shed extends Base {
              int size;
              Tool tool = new Tool() {
                public void cut() {} // #anonymous
              };
              void use(Base other) {
                tool.cut(); // ->declared ->anonymous?
                size(); // ->size
                other.size(); // ->size
              }
            }
        """
    },
    "go interfaces need signatures": {
        "a.go": """
            package a
            type Cutter interface {
                Cut(depth int) error // #declared
                Oil()
            }
            type Blade struct{}
            func (Blade) Cut(n int) error { return nil } // #promoted
            type Saw struct{ Blade }
            func (Saw) Oil() {}
            type Axe struct{}
            func (Axe) Cut(name string) error { return nil } // #parameter
            func (Axe) Oil() {}
            type Adze struct{}
            func (Adze) Cut(n int) {} // #result
            func (Adze) Oil() {}
            func use(c Cutter) { c.Cut(1) } // ->declared ->promoted?
        """
    },
    "c++ prototypes and file scope": {
        "saw.h": """
            namespace wood {
            struct Log {};
            void cut(Log log, int depth = 1); // #prototype
            }
        """,
        "saw.cc": """
            #include "saw.h"
            void wood::cut(Log log, int depth) {}
            namespace { struct Jig {
              void hold() {} // #own
            }; }
            void use(Jig jig) { jig.hold(); } // ->own
        """,
        "axe.cc": """
            #include "saw.h"
            namespace { struct Jig {
              void hold() {} // #namesake
            }; }
            void swing(wood::Log log) {
              wood::cut(log); // ->prototype
              cut(log); // ->prototype?
            }
        """,
    },
    "class and instance methods": {
        "saw.rb": """
            class Saw
              def self.cut # #class
                new.cut # ->instance
              end
              def cut # #instance
                self.class.cut # ->class
              end
            end
            Saw.cut # ->class
            Saw.new.cut # ->instance
        """,
        "axe.ts": """
            class Axe {
              static swing() {} // #static
              swing() {} // #own
            }
            Axe.swing() // ->static
            new Axe().swing() // ->own
        """,
    },
    "swift labels": {
        "Saw.swift": """
            struct Saw {
              func cut(name: String) {} // #name
              func cut(kind: String) {} // #kind
              func cut(_ name: String, then: () -> Void) {} // #trailing
            }
            func use(saw: Saw) {
              saw.cut(name: "a") // ->name
              saw.cut(kind: "a") // ->kind
              saw.cut("a") { } // ->trailing
            }
        """
    },
}


@pytest.mark.parametrize("name", PROJECTS)
def test_a_call_counts_only_for_what_it_may_run(project, name):
    sandbox, targets, expected = project(PROJECTS[name]), {}, {}
    for path, source in PROJECTS[name].items():
        for number, line in enumerate(source.split("\n")):
            targets |= dict.fromkeys(re.findall(r" #(\w+)$", line), f"{path}:{number}")
            for marker, doubt in re.findall(r" ->(\w+)(\??)", line):
                expected.setdefault(marker, set()).add(
                    (path, number, "likely" if doubt else "exact")
                )
    for marker, target in targets.items():
        results = sandbox.call("find_references", target=target, kind="call")["results"]
        found = {(row["relativePath"], row["line"], row["certainty"]) for row in results}
        assert found == expected.get(marker, set()), marker


def test_a_call_is_exact_for_a_name_whichever_of_its_overloads_it_means(project, callers):
    assert callers(project(PROJECTS["unknown argument"]), "Saw.Cut") == {"Saw.Use": "exact"}
