"""The rules of the layout, read off the source."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SOURCES = sorted(path.relative_to(ROOT) for path in (ROOT / "workbench").rglob("*.py"))

# A module imports only from its own layer and those before it. The longest matching name counts.
LAYERS = [
    "kernel",
    "faults",
    "budget",
    "results",
    "runtime",
    "checking.channel checking.serving checking.processes checking.workers",
    "language",
    "algebra",
    "logic",
    "shattering",
    "probability",
    "proving",
    "checking",
    "derivation",
    "simulation",
    "exchange",
    "report",
    "certificates",
    "teaching",
    "cli",
    "__init__ __main__ api",
]
RANKS = {name: rank for rank, layer in enumerate(LAYERS) for name in layer.split()}
RUNS_TEXT = {"eval", "exec", "sympify", "parse_expr", "parse_latex", "lambdify"}


def rank(module):
    names = [name for name in RANKS if f"{module}.".startswith(f"{name}.")]
    return RANKS[max(names, key=len)] if names else len(LAYERS)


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
    if rank(module) == len(LAYERS):
        yield "has no place in LAYERS"
    for name, _ in imports:
        if rank(name) > rank(module):
            yield f"imports {name}, from a later layer"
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


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("kernel/new.py", "from ..budget import check_time"),
        ("kernel/rules/new.py", "def f():\n    import workbench.faults"),
        ("kernel/new.py", "assert x"),
        ("language/new.py", "from .. import algebra"),
        ("algebra/new.py", "from workbench import check"),
        ("algebra/new.py", "from ..checking.claim import check_claim"),
        ("algebra/new.py", "from ..kernel.theorem import _infer as infer"),
        ("algebra/new.py", "from ..kernel import theorem\ntheorem._infer()"),
        ("algebra/new.py", "term._nameless"),
        ("algebra/new.py", "from sympy import sympify as read"),
        ("algebra/new.py", "sympy.parse_expr(text)"),
        ("new/new.py", ""),
        ("cli/new.py", "eval(text)"),
        ("cli/new.py", "builtins.exec(text)"),
    ],
)
def test_each_kind_of_breach_is_noticed(path, text):
    assert list(breaches(Path("workbench", path), ast.parse(text)))
