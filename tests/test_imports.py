"""The import rules of docs/code.md. Imports inside functions, and those made only for type checking, count too."""

import ast
import builtins
from graphlib import TopologicalSorter

import pytest
from support.helpers import ROOT

OURS = ("games", "vision", "hardware", "display", "potboy")
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_text())
    for package in OURS
    for path in (ROOT / package).rglob("*.py")
}


def imports(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "imports are absolute"
            yield from (
                name if (name := f"{node.module}.{alias.name}") in MODULES else node.module for alias in node.names
            )


GRAPH = {module: set(imports(tree)) for module, tree in MODULES.items()}


def within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def reached_from(package):
    reached, waiting = set(), [module for module in GRAPH if within(module, package)]
    assert waiting, package
    while waiting:
        fresh = GRAPH.get(waiting.pop(), set()) - reached
        reached |= fresh
        waiting += fresh
    return reached


@pytest.mark.parametrize(
    ("package", "may_use"),
    [
        ("potboy.errors", ()),
        ("games", ()),
        ("vision", ()),
        ("hardware", ()),
        ("display", ("games",)),
        ("potboy.session", ("games", "potboy.store")),
        ("potboy", OURS),
    ],
)
def test_each_part_reaches_only_what_it_may(package, may_use):
    used = {module for module in reached_from(package) if within(module, *OURS, "training", "benchmarks", "torch")}
    assert {module for module in used if not within(module, package, "potboy.errors", *may_use)} == set()


def test_the_games_have_no_files_or_clock():
    assert not reached_from("games") & {"os", "sys", "time", "pathlib", "datetime", "io", "threading"}


def test_only_the_panel_and_what_runs_it_know_of_the_panel():
    users = {module for module, used in GRAPH.items() if any(within(name, "potboy.panel") for name in used)}
    assert {module for module in users if not within(module, "potboy.panel", "potboy.loop", "potboy.commands")} == set()


def test_nothing_imports_in_a_circle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) >= len(GRAPH) > 80  # raises, naming the circle


def test_no_game_touches_the_private_side_of_a_round():
    for module, tree in MODULES.items():
        if within(module, "games") and module != "games.round":
            private = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.attr.startswith("_"))
            assert not [ast.unparse(node) for node in private if ast.unparse(node.value).endswith("table")], module


def test_every_error_of_ours_has_the_one_root():
    bases = {
        node.name: {ast.unparse(base) for base in node.bases}
        for tree in MODULES.values()
        for node in ast.walk(tree)
        if isinstance(node, ast.ClassDef)
    }
    strays = {name for name, of in bases.items() if "PotboyError" not in of and of & set(dir(builtins)) - {"object"}}
    assert {name for name in strays if any(base.endswith(("Error", "Exception")) for base in bases[name])} == {
        "PotboyError"
    }
