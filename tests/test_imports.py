"""The import rules of docs/developing/code.md. Imports inside functions, and for type checking, count too."""

import ast
import builtins
from collections import Counter
from graphlib import TopologicalSorter

import pytest
from support.helpers import ROOT

from potboy import errors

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


def users_of(package):
    return {module for module, used in GRAPH.items() if any(within(name, package) for name in used)}


@pytest.mark.parametrize(
    ("package", "may_use"),
    [
        ("games", ()),
        ("vision", ()),
        ("hardware", ()),
        ("display", ("games",)),
        ("potboy", OURS),
    ],
)
def test_each_part_reaches_only_what_it_may(package, may_use):
    used = {module for module in reached_from(package) if within(module, *OURS, "training", "benchmarks", "torch")}
    assert {module for module in used if not within(module, package, *may_use)} == set()


@pytest.mark.parametrize("front_end", ["potboy.panel", "potboy.phones"])
def test_only_the_app_and_the_commands_import_a_front_end(front_end):
    assert {
        module for module in users_of(front_end) if not within(module, front_end, "potboy.app", "potboy.cli")
    } == set()


@pytest.mark.parametrize(
    ("package", "users"),
    [
        ("games.rules", ("games.rules", "display", "potboy")),
        ("potboy.cli", ("potboy.cli", "potboy.__main__")),
        ("potboy.app", ("potboy.app", "potboy.cli")),
        ("potboy.phones.server", ("potboy.phones.server",)),
        ("potboy.panel.panel", ("potboy.panel.controls", "potboy.panel.touching", "potboy.app", "potboy.cli")),
    ],
)
def test_each_part_is_imported_only_by_what_may(package, users):
    assert users_of(package) and {module for module in users_of(package) if not within(module, *users)} == set()


def test_play_knows_no_screen_and_no_device():
    assert not [
        name for name in reached_from("potboy.play") if within(name, "pygame", "potboy.views", "potboy.camera.worker")
    ]


def test_the_games_have_no_files_or_clock():
    assert not reached_from("games") & {"os", "sys", "time", "pathlib", "datetime", "io", "threading"}


def test_nothing_imports_in_a_circle():
    assert len(list(TopologicalSorter(GRAPH).static_order())) >= len(GRAPH) > 80  # raises, naming the circle


def test_no_game_touches_the_private_side_of_a_round():
    for module, tree in MODULES.items():
        if within(module, "games") and module != "games.engine.round":
            private = (node for node in ast.walk(tree) if isinstance(node, ast.Attribute) and node.attr.startswith("_"))
            assert not [ast.unparse(node) for node in private if ast.unparse(node.value).endswith("table")], module


CLASSES = [node for tree in MODULES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]


def test_every_error_of_ours_has_a_root_that_is_expected():
    built_in = {name for name in dir(builtins) if name.endswith(("Error", "Exception"))}
    roots = {node.name for node in CLASSES if built_in & set(map(ast.unparse, node.bases))}
    assert roots == {kind.__name__ for kind in errors.EXPECTED}


def test_no_two_classes_share_a_name():
    assert [name for name, count in Counter(node.name for node in CLASSES).items() if count > 1] == []
