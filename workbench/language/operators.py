"""How each operator is written, printed and estimated. What it means is in `kernel/functions.py`."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from ..kernel.functions import FUNCTIONS

# Precedence, from the loosest to the tightest.
IFF, IMPLIES, OR, AND, NOT, COMPARISON, RANGE, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)


class Operator(NamedTuple):
    spellings: str  # separated by spaces; the first is printed, and those with a backslash are LaTeX's
    latex: str  # a sign, a function's name, or a layout with `…` for each argument
    level: int
    sympy: str  # the name of its twin, since SymPy is slow to load
    # A function that serves floats, arrays and balls alike, or the name of one in `math`, NumPy and Arb.
    approximate: Callable[..., Any] | str = ""
    signs: frozenset[int] = frozenset()  # those of `left - right` at which a comparison holds
    transcendental: bool = False
    oscillates: bool = False  # so that a class built with it may have an infinite VC dimension
    reserved: bool = True  # if not, its name is a variable's wherever no argument follows

    @property
    def text(self) -> str:
        return self.spellings.partition(" ")[0]


def _comparison(spellings: str, latex: str, name: str, *signs: int) -> Operator:
    return Operator(spellings, latex, COMPARISON, name.title(), getattr(operator, name), frozenset(signs))


def _transcendental(name: str, spellings: str = "", **columns: Any) -> Operator:
    """A function that has one name everywhere. It is not reserved, so no claim loses a variable to it."""
    row = Operator(f"{name} {spellings}", f"\\{name}", ATOM, name, name, transcendental=True, reserved=False)
    return row._replace(**columns)


# By the kernel's name.
OPERATORS = {
    "implies": Operator(
        r"implies => ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow", r"\implies", IMPLIES, "Implies"
    ),
    "or": Operator(r"or ∨ \lor \vee", r"\lor", OR, "Or"),
    "and": Operator(r"and ∧ \land \wedge", r"\land", AND, "And"),
    "not": Operator(r"not ¬ \lnot \neg", r"\lnot", NOT, "Not"),
    "eq": _comparison("= ==", "=", "eq", 0),
    "ne": _comparison(r"!= ≠ \ne \neq", r"\ne", "ne", -1, 1),
    "lt": _comparison(r"< \lt", "<", "lt", -1),
    "le": _comparison(r"<= ≤ ⩽ ≦ \le \leq \leqslant \leqq", r"\le", "le", -1, 0),
    "gt": _comparison(r"> \gt", ">", "gt", 1),
    "ge": _comparison(r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq", r"\ge", "ge", 0, 1),
    "add": Operator("+", "+", SUM, "", operator.add),
    "sub": Operator("- − – ‐ ‑ ‒ －", "-", SUM, "", operator.sub),
    "mul": Operator(r"* · ⋅ × ∗ ∙ \cdot \times \ast", r"\cdot", PRODUCT, "", operator.mul),
    "div": Operator(r"/ ÷ ∕ ⁄ \div", r"\frac{…}{…}", PRODUCT, "", operator.truediv),
    "neg": Operator("-", "-", SIGN, "", operator.neg),
    "pow": Operator("^ **", "^", POWER, "Pow"),
    "exp": _transcendental("exp", reserved=True),
    "log": _transcendental("log", "ln log_e", reserved=True),
    "log2": _transcendental("log2", "log_2", latex=r"\log_{2}", sympy="", reserved=True),
    "log10": _transcendental("log10", "log_10", latex=r"\log_{10}", sympy="", reserved=True),
    "sqrt": Operator("sqrt √", r"\sqrt{…}", ATOM, "sqrt", "sqrt"),
    "sin": _transcendental("sin", oscillates=True, reserved=True),
    "cos": _transcendental("cos", oscillates=True),
    "sinh": _transcendental("sinh"),
    "cosh": _transcendental("cosh"),
    "tanh": _transcendental("tanh"),
    "abs": Operator("abs", "|…|", ATOM, "Abs", abs),
    "ceil": Operator("ceil", r"\lceil …\rceil", ATOM, "ceiling", "ceil", oscillates=True),
    "floor": Operator("floor", r"\lfloor …\rfloor", ATOM, "floor", "floor", oscillates=True),
    "min": Operator("min", r"\min", ATOM, "Min"),
    "max": Operator("max", r"\max", ATOM, "Max"),
    "binom": Operator("binom", r"\binom{…}{…}", ATOM, "binomial"),
}
NAMED = {name: row for name, row in OPERATORS.items() if row.level == ATOM}
UNARY_OPERATORS = {name: row for name, row in NAMED.items() if FUNCTIONS[name].arity == 1}
INFIX = {name: row for name, row in OPERATORS.items() if row.level not in (NOT, SIGN, ATOM)}
CONNECTIVES = tuple(name for name, row in OPERATORS.items() if row.level < COMPARISON)
TRANSCENDENTAL = frozenset(name for name, row in OPERATORS.items() if row.transcendental)
FIELD_OPERATIONS = ("neg", "add", "sub", "mul", "div")
LOG_BASES = {"log2": 2, "log10": 10}
LOGS = ("log", *LOG_BASES)
# The other spellings of each sign, in plain text and in LaTeX.
SPELLINGS = {
    spelling: row.text
    for row in OPERATORS.values()
    if row.level < ATOM
    for spelling in row.spellings.split()[1:]
}

SIGNS_OF = {name: row.signs for name, row in OPERATORS.items() if row.signs}
RELATION_WITH = {signs: name for name, signs in SIGNS_OF.items()}
OPPOSITE = {name: RELATION_WITH[frozenset((-1, 0, 1)) - signs] for name, signs in SIGNS_OF.items()}
# With the sides exchanged.
CONVERSE = {name: RELATION_WITH[frozenset(-sign for sign in signs)] for name, signs in SIGNS_OF.items()}
ORDERS = tuple(name for name in SIGNS_OF if CONVERSE[name] != name)
