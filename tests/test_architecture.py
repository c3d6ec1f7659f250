"""The rules of the layout, read off the source."""

import ast
from graphlib import TopologicalSorter
from importlib.util import resolve_name
from math import inf
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = sorted(path.relative_to(ROOT) for path in (ROOT / "workbench").rglob("*.py"))

# In each package, a part imports only parts on earlier lines.
LAYERS = {
    "": """
        kernel faults
        results
        runtime
        datafiles
        language
        search simulation
        checking
        classes derivation certificates
        exchange report
        teaching auditing
        live
        api
        cli
        __main__""",
    "language": """
        operators
        syntax
        model
        elaboration printing
        documents""",
    "search": """
        caching shapes sympy_terms
        solver
        facts approximation
        arithmetic
        counterexamples quantifiers
        sums shattering
        foundation
        probability series
        means
        methods
        steps frames
        series_refuting drawn_refuting optimum_refuting
        refuting outlines""",
}
RANKS = {
    package: {name: rank for rank, line in enumerate(lines.split("\n")) for name in line.split()}
    for package, lines in LAYERS.items()
}
RUNS_TEXT = {"eval", "exec", "sympify", "parse_expr", "parse_latex", "lambdify"}


def is_in_order(module, imported):
    own, other = module.split("."), imported.split(".")
    depth = next((n for n, pair in enumerate(zip(own, other, strict=False)) if len(set(pair)) > 1), None)
    ranks = None if depth is None else RANKS.get(".".join(own[:depth]))
    return ranks is None or ranks.get(other[depth], inf) < ranks.get(own[depth], 0)


def our_imports(path, tree):
    """(The full name below `workbench`, the local name) for each thing of ours that a module imports."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = ""
            if isinstance(node, ast.ImportFrom):
                prefix = (
                    resolve_name("." * node.level + (node.module or ""), ".".join(path.parent.parts)) + "."
                )
            for alias in node.names:
                package, _, name = (prefix + alias.name).partition(".")
                if package == "workbench" and name != "__version__":
                    yield name or "__init__", alias.asname or alias.name


def is_private(name):
    return name.startswith("_") and not name.endswith("__")


def names_defined(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
            yield node.id if isinstance(node, ast.Name) else node.attr


def parse(path):
    return ast.parse((ROOT / path).read_text(encoding="utf-8"))


KERNEL_PRIVATE = {
    name
    for path in SOURCES
    if "kernel" in path.parts
    for name in names_defined(parse(path))
    if is_private(name)
}


def breaches(path, tree):
    module = ".".join(path.with_suffix("").parts[1:])
    in_kernel = "kernel" in path.parts
    imports = list(our_imports(path, tree))
    from_kernel = {local for name, local in imports if name.split(".")[0] == "kernel"}
    own = set(names_defined(tree))
    for package, ranks in RANKS.items():
        if module.startswith(package) and module.removeprefix(f"{package}.").split(".")[0] not in {
            *ranks,
            "__init__",
        }:
            yield "has no place in LAYERS"
    for name, _ in imports:
        if module != "__init__" and not is_in_order(module, name):
            yield f"imports {name}, which is not of an earlier layer"
        if not in_kernel and name.startswith("kernel.") and any(map(is_private, name.split("."))):
            yield f"imports the private {name}"
    for node in ast.walk(tree):
        match node:
            case ast.Name(name) | ast.alias(name) if name in RUNS_TEXT:
                yield f"uses {name}"
            # A Z3 model's `eval` reads no text.
            case ast.Attribute(owner, name) if name in RUNS_TEXT and (
                name != "eval" or "model" not in ast.unparse(owner)
            ):
                yield f"uses {name}"
            case ast.Attribute(owner, name) if not in_kernel and name in KERNEL_PRIVATE:
                if name not in own or ast.unparse(owner) in from_kernel:
                    yield f"uses the kernel's private {name}"
            case ast.Assert() if in_kernel:
                yield "guards with assert"


@pytest.mark.parametrize("path", SOURCES, ids=str)
def test_the_source_keeps_the_rules(path):
    assert list(breaches(path, parse(path))) == []


def test_no_modules_import_each_other_in_a_circle():
    modules = {".".join(path.with_suffix("").parts[1:]).removesuffix(".__init__"): path for path in SOURCES}
    graph = {
        module: {
            name if name in modules else name.rpartition(".")[0] for name, _ in our_imports(path, parse(path))
        }
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("kernel/new.py", "from ..runtime.budget import check_time"),
        ("kernel/axioms/new.py", "def f():\n    import workbench.faults"),
        ("kernel/new.py", "assert x"),
        ("language/model/new.py", "from ... import search"),
        ("language/syntax/new.py", "from ..model import claims"),
        ("search/sums/new.py", "from ..shattering import findings"),
        ("search/new.py", ""),
        ("checking/new.py", "from workbench import check"),
        ("checking/new.py", "from ..teaching import grading"),
        ("checking/new.py", "from ..kernel.theorem import _infer as infer"),
        ("checking/new.py", "from ..kernel import theorem\ntheorem._infer()"),
        ("checking/new.py", "term._nameless"),
        ("checking/new.py", "from sympy import sympify as read"),
        ("checking/new.py", "sympy.parse_expr(text)"),
        ("new/new.py", ""),
        ("cli/new.py", "eval(text)"),
        ("cli/new.py", "builtins.exec(text)"),
    ],
)
def test_each_kind_of_breach_is_noticed(path, text):
    assert list(breaches(Path("workbench", path), ast.parse(text)))
