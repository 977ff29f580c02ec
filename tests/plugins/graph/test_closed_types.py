"""Which types can prove that a member is missing."""

import pytest

from kundun_graph.cache import graph_of
from kundun_graph.resolution.closed import is_closed, lacks

FILES = {
    "a.py": """
        import library
        class Plain:
            def __init__(self):
                self.total = 0
        class Child(Plain): pass
        class Dynamic:
            def __getattr__(self, name): pass
        class Heir(Dynamic): pass
        class Outside(library.Base): pass
    """,
    "a.ts": """
        interface Listed { total: number }
        interface Indexed { [name: string]: number }
        type Mapped = { [K in Keys]: number }
        type Keyed = Record<string, Listed>
        type Inline = Listed | { other: number }
    """,
}


@pytest.fixture
def ask(project):
    opened = project(FILES).project
    with opened.scope(), graph_of(opened) as graph:
        yield lambda question, name, *more: question(
            graph, graph.definitions(graph.index.locate(name)[0])[0], *more
        )


def test_a_type_is_closed_if_all_its_members_are_written_in_the_project(ask):
    names = ["Plain", "Child", "Dynamic", "Heir", "Outside"]
    names += ["Listed", "Indexed", "Mapped", "Keyed", "Inline"]

    assert [name for name in names if ask(is_closed, name)] == ["Plain", "Child", "Listed"]


def test_only_a_closed_type_lacks_a_member(ask):
    assert ask(lacks, "Child", "amount")
    assert not ask(lacks, "Child", "total")
    assert not ask(lacks, "Heir", "amount")
