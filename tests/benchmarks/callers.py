"""Compare each function's callers with the calls that a test run makes or a compiler resolves.

    python tests/benchmarks/callers.py python FOLDER -- python -m pytest -q
    python tests/benchmarks/callers.py go FOLDER

The command runs in FOLDER, under Python 3.12 or later, and must import the code from there.
Go needs `go` 1.23 or later.

A call is a line and the function or class of the project that it reached.

recall:     of the calls that are written with that function's name, the share that is listed.
            Calls through a variable, a parameter or another name are counted apart.
precision:  of the listed lines on which a call of that name ran, or was resolved, the share that
            reached that function. Lines that never ran are not judged. So a call that could have
            reached an override, and did not in this run, counts as wrong. In Go, a call through
            an interface is judged only for the interface's own method.
"""

import argparse
import ast
import inspect
import json
import os
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from kundun.api import Caller, Host, to_json

CERTAINTIES = {"exact": {"exact"}, "likely": {"likely"}, "both": {"exact", "likely"}}


class Function(NamedTuple):
    path: str
    line: int
    name: str


class Call(NamedTuple):
    """`name` is as written, and `reached` is None for what is not defined in the project."""

    path: str
    line: int
    name: str
    reached: Function | None
    is_dynamic: bool = False


class Link(NamedTuple):
    """A function, and a line that calls it."""

    function: Function
    path: str
    line: int


def record(folder, log):
    """Log each call in a folder's code. This runs in the tested process, with nothing around it."""
    import json
    import sys
    import types

    seen = set()

    def definition_of(called):
        called = called.__func__ if type(called) is types.MethodType else called
        if issubclass(type(called), type):
            module = sys.modules.get(called.__module__)
            return getattr(module, "__file__", None), called.__qualname__
        while "__wrapped__" in (own := attributes_of(called)):
            called = own["__wrapped__"]
        if type(called) is types.FunctionType:
            return called.__code__.co_filename, called.__code__.co_qualname
        return None, ""

    def attributes_of(value):
        try:
            return object.__getattribute__(value, "__dict__")  # runs none of the project's code
        except AttributeError:
            return {}

    def on_call(code, offset, called, first_argument):
        if not code.co_filename.startswith(folder):
            return sys.monitoring.DISABLE
        definition = definition_of(called)
        if (key := (code.co_filename, code, offset, definition)) not in seen:
            seen.add(key)
            first_line, end_line, _, end_column = list(code.co_positions())[offset // 2]
            site = [code.co_filename, first_line, end_line, end_column]
            with open(log, "a", encoding="utf-8") as file:
                print(json.dumps([site, *definition]), file=file)
        return None

    tool = 4  # the ids below belong to debuggers, coverage and profilers
    sys.monitoring.use_tool_id(tool, "callers")
    sys.monitoring.register_callback(tool, sys.monitoring.events.CALL, on_call)
    sys.monitoring.set_events(tool, sys.monitoring.events.CALL)


def definitions_in(node, prefix=""):
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            yield prefix + child.name, child
            yield from definitions_in(child, f"{prefix}{child.name}.")
        else:
            yield from definitions_in(child, prefix)


def called_names(tree):
    """Yield each call's span in the bytecode, with the line and the name of what it calls."""
    for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        name = getattr(call.func, "attr", None) or getattr(call.func, "id", "")
        line = call.func.end_lineno
        for first_line in (call.lineno, line):  # a method's call starts at its name
            yield (first_line, call.end_lineno, call.end_col_offset), line, name


def python_calls(folder, command, scratch):
    log = scratch / "calls.jsonl"
    start = f"{inspect.getsource(record)}\nrecord({str(folder)!r}, {str(log)!r})\n"
    (scratch / "sitecustomize.py").write_text(start, "utf-8")
    search_path = os.pathsep.join(map(str, (scratch, folder, folder / "src")))
    subprocess.run(command, cwd=folder, env={**os.environ, "PYTHONPATH": search_path}, check=False)
    rows = [json.loads(line) for line in log.read_text("utf-8").splitlines()]
    functions, sites = {}, {}
    for file in folder.rglob("*.py"):
        try:
            tree = ast.parse(file.read_bytes())
        except SyntaxError:  # a test's sample
            continue
        path = file.relative_to(folder).as_posix()
        for qualified_name, node in definitions_in(tree):
            functions[str(file), qualified_name] = Function(path, node.lineno, node.name)
        for span, line, name in called_names(tree):
            sites[str(file), *span] = path, line, name
    return {
        Call(*sites[tuple(site)], functions.get((home, name.replace("<locals>.", ""))))
        for site, home, name in rows
        if tuple(site) in sites
    }


GO_PROGRAM = """package main

import ("encoding/json"; "go/ast"; "go/build"; "go/importer"; "go/parser"; "go/token"; "go/types")
import ("os"; "path/filepath")

func main() {
	files, out := token.NewFileSet(), json.NewEncoder(os.Stdout)
	sources := importer.ForCompiler(files, "source", nil)
	config := types.Config{Importer: sources, Error: func(error) {}}
	for _, folder := range os.Args[1:] {
		found, _ := build.ImportDir(folder, 0)
		own := append(found.GoFiles, found.TestGoFiles...)
		for _, names := range [][]string{own, found.XTestGoFiles} {
			var trees []*ast.File
			for _, name := range names {
				tree, _ := parser.ParseFile(files, filepath.Join(folder, name), nil, 0)
				trees = append(trees, tree)
			}
			info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
			config.Check(folder, files, trees, info)
			for _, tree := range trees {
				for node := range ast.Preorder(tree) {
					if call, ok := node.(*ast.CallExpr); ok {
						report(out, files, info, call.Fun)
					}
				}
			}
		}
	}
}

func report(out *json.Encoder, files *token.FileSet, info *types.Info, called ast.Expr) {
	switch called := called.(type) {
	case *ast.SelectorExpr:
		report(out, files, info, called.Sel)
	case *ast.IndexExpr:
		report(out, files, info, called.X)
	case *ast.IndexListExpr:
		report(out, files, info, called.X)
	case *ast.Ident:
		site, home, isDynamic := files.Position(called.Pos()), token.Position{}, false
		if function, ok := info.Uses[called].(*types.Func); ok {
			receiver := function.Signature().Recv()
			home = files.Position(function.Pos())
			isDynamic = receiver != nil && types.IsInterface(receiver.Type())
		}
		name := called.Name
		out.Encode([]any{site.Filename, site.Line, name, home.Filename, home.Line, isDynamic})
	}
}
"""


def go_calls(folder, scratch):
    def run(*command):
        return subprocess.check_output(command, cwd=folder, encoding="utf-8").splitlines()

    def path_of(file):
        return Path(file).relative_to(folder).as_posix()

    def call_of(file, line, name, home, home_line, is_dynamic):
        is_own = Path(home).is_relative_to(folder)
        reached = Function(path_of(home), home_line, name) if is_own else None
        return Call(path_of(file), line, name, reached, is_dynamic)

    program, built = scratch / "calls.go", scratch / "calls.exe"
    program.write_text(GO_PROGRAM, "utf-8")
    subprocess.run(["go", "build", "-o", built, program], cwd=scratch, check=True)
    packages = run("go", "list", "-f", "{{.Dir}}", "./...")
    return {call_of(*json.loads(row)) for row in run(built, *packages)}


def listed_callers(folder, functions):
    """Return the certainty of each caller that Kundun lists."""
    project, listed = Host(named_root=folder).project(), {}
    for function in functions:
        offset, target = 0, f"{function.path}:{function.line}"
        while offset is not None:
            arguments = {"target": target, "kind": "call", "offset": offset}
            outcome = project.dispatch("find_references", arguments, Caller(transport="cli"))
            reply = json.loads(to_json(outcome.reply))
            for result in reply["results"]:
                caller = Link(function, result["relativePath"], result["line"])
                listed[caller] = result["certainty"]
            offset = reply.get("nextOffset")
    return listed


def share(part, whole):
    return f"{len(part) / len(whole):.3f} of {len(whole):,}" if whole else "none"


def measure(folder, calls, shows_faults):
    own = [call for call in calls if call.reached]
    made = {Link(call.reached, call.path, call.line) for call in own}
    named = {
        Link(call.reached, call.path, call.line) for call in own if call.name == call.reached.name
    }
    known = {(call.path, call.line, call.name) for call in calls if not call.is_dynamic}
    functions = sorted({call.reached for call in own})
    listed = listed_callers(folder, functions)
    judged = {
        caller
        for caller in listed
        if caller in made or (caller.path, caller.line, caller.function.name) in known
    }
    print(f"{folder.name}: {len(functions):,} functions and classes were called")
    for title, certainties in CERTAINTIES.items():
        chosen = {caller for caller in judged if listed[caller] in certainties}
        recall, precision = share(named & chosen, named), share(made & chosen, chosen)
        print(f"  {title:6}  recall {recall}, precision {precision}")
    print(f"  by another name: recall {share((made - named) & judged, made - named)}")
    if shows_faults:
        for caller in sorted((named - judged) | (judged - made)):
            fault = f"wrong {listed[caller]}" if caller in listed else "missed"
            path, line, name = caller.function
            print(f"{fault}: {name} ({path}:{line}) at {caller.path}:{caller.line}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--faults", action="store_true", help="list each missed and wrong caller")
    parser.add_argument("language", choices=("python", "go"))
    parser.add_argument("folder", type=lambda text: Path(text).resolve())
    parser.add_argument("command", nargs="*", help="what runs a Python project's tests")
    given = parser.parse_args()
    if given.language == "python" and not given.command:
        parser.error("give the command that runs the tests, after `--`")
    with tempfile.TemporaryDirectory() as scratch:
        if given.language == "go":
            calls = go_calls(given.folder, Path(scratch))
        else:
            calls = python_calls(given.folder, given.command, Path(scratch))
    measure(given.folder, calls, given.faults)
