"""Imports run one way, never in a circle, and nothing rests on `assert`."""

import ast
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# For a folder, the parts of the project that it may import besides itself. The longest match applies.
ALLOWED = {
    "regretless/terms": [],
    "regretless/kernel": ["terms"],
    "regretless/tactics": ["terms", "kernel", "patience"],
    "regretless/result.py": ["terms", "report"],  # the report only when a notebook displays a result
    "regretless/language": ["terms", "kernel", "tactics", "numeric", "errors", "patience"],
    "regretless/paper": ["terms", "errors"],
    "regretless/checking": [
        *("terms", "kernel", "tactics", "numeric", "errors", "patience", "language", "paper", "result", "report")
    ],
    "regretless/conformance": ["terms", "numeric", "errors", "language", "checking"],
    "regretless/simulation.py": ["terms", "numeric", "errors", "language", "checking", "conformance"],
    "numeric": ["terms", "errors", "patience"],
    "numeric/algorithms": [],
    "numeric/judge": ["terms"],  # it is trusted
    "report": ["terms", "result", "numeric.algorithms"],  # its plots are of real runs
    "theorems": ["", "language", "numeric.algorithms"],  # "" is the public API
    "theorems/foundations": ["", "language", "numeric.algorithms", "theorems", "terms.words"],  # it unfolds the words
}


@pytest.fixture(scope="module")
def sources():
    """The syntax tree of each file."""
    folders = ("regretless", "numeric", "report", "theorems")
    paths = {path.resolve().relative_to(ROOT) for folder in folders for path in (ROOT / folder).rglob("*.py")}
    return {path: ast.parse((ROOT / path).read_text(encoding="utf-8")) for path in sorted(paths)}


def inner_statements(node):
    return [child for child in ast.iter_child_nodes(node) if not isinstance(child, ast.expr)]


def statements(node):
    """No expression holds an import or an assertion, and they are most of a tree."""
    yield node
    for child in inner_statements(node):
        yield from statements(child)


def dotted(path):
    return ".".join(Path(path).with_suffix("").parts).removeprefix("regretless.")


def imports(path, tree):
    """What a file imports of ours, named from the top of the package."""
    for node in statements(tree):
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = f"regretless.{dotted(path)}".split(".")[: -node.level] if node.level else []
            names = [".".join([*base, *filter(None, [node.module]), alias.name]) for alias in node.names]
        else:
            continue
        for top, _, name in (name.partition(".") for name in names):
            if top in ("numeric", "report", "theorems"):
                yield f"{top} (not under regretless)"
            elif top == "regretless":
                yield name if name and any((ROOT / f).exists() for f in homes(name.split(".")[0])) else ""


def homes(name):
    return [f"regretless/{name}", f"regretless/{name}.py"]


def violations(path, tree):
    folder = max((folder for folder in ALLOWED if path.is_relative_to(folder)), key=len, default=None)
    if folder is None:
        return []
    allowed = [dotted(folder), *ALLOWED[folder]]
    return [name for name in imports(path, tree) if not any(f"{name}.".startswith(f"{part}.") for part in allowed)]


def test_imports_run_one_way(sources):
    found = {str(path): violations(path, tree) for path, tree in sources.items()}
    assert len(found) > 30
    assert {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("regretless/kernel/rules.py", "from regretless.tactics import prove"),
        ("regretless/kernel/rules.py", "from ..tactics import prove"),
        ("regretless/terms/term.py", "import regretless"),
        ("numeric/algorithms/ucb.py", "from regretless import terms"),
        ("theorems/md.py", "from regretless.kernel import cite"),
    ],
)
def test_a_backward_import_is_noticed(path, line):
    assert violations(Path(path), ast.parse(line))


def module_name(path):
    return f"regretless.{dotted(path)}".removesuffix(".__init__")


def needs(path, node, modules):
    """The modules that a file imports, inside functions too. Two things are let off.

    An object may ask a printer to display it. And within one folder, mutually recursive code may name each other's
    types.
    """
    if isinstance(node, ast.FunctionDef) and node.name in ("__repr__", "_repr_html_"):
        return set()
    if isinstance(node, ast.Import):
        return {alias.name for alias in node.names} & modules.keys()
    if isinstance(node, ast.ImportFrom):
        names = [f"{node.module}.{alias.name}" for alias in node.names]
        return {name if name in modules else node.module for name in names} & modules.keys()
    found = set().union(*(needs(path, child, modules) for child in inner_statements(node)))
    if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
        return {name for name in found if modules[name].parent != path.parent}
    return found


def circle(trees):
    modules = {module_name(path): path for path in trees}
    graph = {name: needs(path, trees[path], modules) - {name} for name, path in modules.items()}
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return error.args[1]
    return None


def test_no_imports_form_a_circle(sources):
    assert circle(sources) is None


@pytest.mark.parametrize("guard", ["", "def later():\n    ", "if TYPE_CHECKING:\n    "])
def test_a_circle_is_noticed_however_it_is_hidden(guard):
    back = f"{guard}from regretless.a.x import X"
    texts = {"regretless/a/x.py": "from regretless.b import y", "regretless/b/y.py": back}
    assert circle({Path(path): ast.parse(text) for path, text in texts.items()})


def test_no_check_in_the_source_vanishes_under_optimisation(sources):
    assert [
        f"{p}:{node.lineno}" for p, tree in sources.items() for node in statements(tree) if type(node) is ast.Assert
    ] == []
