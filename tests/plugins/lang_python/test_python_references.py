SCOPES = """
tree = None

def comprehension(pairs): return [tree for _, tree in pairs]
def nested(pairs): return {tree for _, (_, tree) in pairs}
def opened(pair):
    with pair as (_, tree): return tree
def listed(pair):
    [_, tree] = pair
    return tree
def captured(value):
    match value:
        case [_, tree]: return tree
def captured_rest(value):
    match value:
        case [*tree]: return tree
def captured_keyword(value):
    match value:
        case Yard(tallest=tree): return tree
def reads(): return tree

@cache
def assigns():
    global tree
    if tree is None:
        tree = plant(tree=1).tree
    return tree
"""
UNTYPED = """
T = TypeVar("T")

class Oak:
    def fell(self): ...

class Yard:
    def __init__(self, rows=None):
        self.rows = rows or []
        self.by_name = {}
    def in_list(self): self.rows[0].fell()
    def in_dictionary(self): self.by_name["a"].fell()
    def generic(self, tree: T): tree.fell()
    def fluent(self: T) -> T: self.in_list()
"""


def test_a_name_that_a_function_binds_is_the_modules_only_if_it_is_global(make_sandbox):
    reply = make_sandbox({"a.py": SCOPES}).call("find_references", target="a.py::tree")
    found = [(row["symbol"], row["line"]) for row in reply["results"]]
    assert found == [("reads", 20), *(("assigns", line) for line in (24, 25, 26, 27))]


def test_a_type_variable_and_the_elements_of_a_literal_may_be_anything(make_sandbox, callers):
    sandbox = make_sandbox({"a.py": UNTYPED})
    expected = ["Yard.in_list", "Yard.in_dictionary", "Yard.generic"]
    assert callers(sandbox, "Oak.fell") == dict.fromkeys(expected, "likely")
    assert callers(sandbox, "Yard.in_list") == {"Yard.fluent": "exact"}
