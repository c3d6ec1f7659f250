"""Found proofs as steps, and as text in the claim language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from ...faults import Place
from ...kernel.build import TRUE, forall, implies
from ...kernel.terms import Op, Term, Var
from ...language.model.claims import Chain, Fix, Formula, Have, Link, Reference, Step, Suppose
from ...language.operators import OPERATORS, ORDERS
from ...language.printing.plain_text import to_text


@dataclass
class Writer:
    place: Place
    taken: set[str] = field(default_factory=set)

    def name(self, stem: str) -> str:
        options = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(self.taken) + 2))
        name = next(option for option in options if option not in self.taken)
        self.taken.add(name)
        return name

    def formula(self, term: Term) -> Formula:
        return Formula(term, self.place)

    def by(self, names: Iterable[str]) -> tuple[Reference, ...]:
        return tuple(Reference(name, (), self.place) for name in names)

    def link(self, term: Term, names: Iterable[str] = ()) -> Link:
        return Link(self.formula(term), self.by(names))

    def step(self, term: Term, names: Iterable[str]) -> Have:
        """A formula that begins with a quantifier reads best with a name."""
        is_comparison = isinstance(term, Op) and term.name in (*ORDERS, "eq")
        return Have(None if is_comparison else self.name("goal"), self.formula(term), self.by(names))


def proof_text(steps: Sequence[Step]) -> str:
    return "\n".join(["proof", *_indented(steps)])


def _indented(steps: Sequence[Step]) -> list[str]:
    return [f"  {line}" for step in steps for line in _lines(step)]


def _lines(step: Step) -> Iterator[str]:
    match step:
        case Fix((variable,), condition):
            yield f"fix {_declaration(variable, condition.term)}"
        case Suppose(condition):
            yield f"suppose {to_text(condition.term)}"
        case Have(name, formula, by, proof):
            yield _label(name) + to_text(formula.term) + _reasons(by)
            yield from _indented(proof or ())
        case Chain((link,), name):
            yield _label(name) + to_text(link.formula.term) + _reasons(link.by)
        case Chain(links, name):
            yield _label(name) + to_text(links[0].formula.term.children[0])
            for link in links:
                if isinstance(relation := link.formula.term, Op):
                    yield f"  {OPERATORS[relation.name].text} {to_text(relation.args[1])}{_reasons(link.by)}"


def _declaration(variable: Var, condition: Term) -> str:
    """What stands between `forall` and its colon."""
    text = to_text(forall(variable, TRUE if condition == TRUE else implies(condition, TRUE)))
    return text.removeprefix("forall ").removesuffix(": true").removesuffix(" implies true")


def _label(name: str | None) -> str:
    return f"have {name}: " if name else ""


def _reasons(by: Sequence[Reference]) -> str:
    return f"  by {', '.join(reference.name for reference in by)}" if by else ""
