"""A certificate with one node changed, and the statement that it then establishes."""

import json

from workbench.certificates.reading import Certificate, Heading
from workbench.certificates.replay import Replay
from workbench.certificates.writing import certificate_text
from workbench.faults import InputError
from workbench.kernel.sorts import KernelError
from workbench.kernel.verdict import Proved
from workbench.language.printing.plain_text import to_text
from workbench.runtime.budget import OutOfTime
from workbench.search.counterexamples.describing import describe

ALIKE = [
    ["lt", "le", "gt", "ge", "eq", "ne"],
    ["add", "sub", "mul", "div", "pow", "min", "max"],
    ["exp", "log", "sqrt", "abs", "ceil", "floor", "neg"],
    ["and", "or", "implies"],
    ["x", "y", "n"],
    ["0", "1", "2", "3", "-1"],
]


def tampered(outcome, rng):
    """Nodes are shared, so a changed number or operator changes the statement and its proof alike."""
    data = json.loads(certificate_text(outcome, {}))
    nodes, edits = data["nodes"], []
    rewire = rng.random() < 0.3
    for position, node in enumerate(nodes):
        for index, part in enumerate(node[1:], 1):
            if rewire and type(part) is int:
                others = [other for other in range(position) if nodes[other][0] == nodes[part][0]]
            else:
                others = [] if rewire else next((words for words in ALIKE if part in words), [])
            edits += [(node, index, other) for other in others if other != part]
    node, index, other = rng.choice(edits)
    node[index] = other
    return Certificate(Heading("case"), data["evidence"], nodes)


def replayed(certificate):
    """The claim as text, its verdict and its counterexample."""
    try:
        verdict = Replay(certificate, {}).verdict
    except (InputError, KernelError, OutOfTime):
        return "", "rejected", None
    statement = verdict.statement
    lines = [f"  assume {to_text(formula)}\n" for formula in statement.assumptions]
    text = f"claim case\n{''.join(lines)}  show {to_text(statement.conclusion)}\n"
    if isinstance(verdict, Proved):
        return text, verdict.verdict, None
    return text, "refuted", describe(verdict)
