"""Checked formulas as the steps that a derivation shows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from ..kernel.terms import Op, Term
from ..language.model.claims import Chain
from ..language.operators import OPERATORS
from ..language.printing.latex_printing import to_latex
from ..language.printing.plain_text import to_text
from .isolating import Reason
from .result import DerivationStep
from .sentences import escaped

Printers = tuple[Callable[[Term], str], Callable[[Term], str]]  # for text and for LaTeX

_RULES = {
    "union_bound": "union bound",
    "hoeffding": "Hoeffding's inequality",
    "markov": "Markov's inequality",
    "chebyshev": "Chebyshev's inequality",
}


def shown_step(
    formula: Term, reason: Reason, continues: bool = False, printers: Printers = (to_text, to_latex)
) -> DerivationStep:
    (left, right), (plain, typeset) = formula.children, printers
    name = formula.name if isinstance(formula, Op) else ""
    sign = OPERATORS[name].latex if OPERATORS[name].signs else rf"\quad\text{{{name}}}\quad"
    text = plain(left), OPERATORS[name].text, plain(right)
    latex = typeset(left), sign, typeset(right)
    if isinstance(reason, str):
        return DerivationStep(reason, escaped(reason), text, latex, continues)
    words, term = reason
    latex_reason = f"{escaped(words)} ${typeset(term)}$"
    return DerivationStep(f"{words} {plain(term)}", latex_reason, text, latex, continues)


def shown_chain(
    chain: Chain,
    is_joined: bool = True,
    printers: Printers = (to_text, to_latex),
    unseen: Collection[str] = (),
) -> Iterator[DerivationStep]:
    """`unseen` are the names of steps that are not shown, and so would tell the reader nothing."""
    for index, link in enumerate(chain.links):
        names = [_RULES.get(by.name, by.name) for by in link.by if by.name not in unseen]
        yield shown_step(
            link.formula.term, ", ".join(names) or "arithmetic", is_joined and index > 0, printers
        )
