"""Plain logic and algebra: how a proof's last statement must give the claim.

Of exp, log, powers and roots only identities are used here, and nothing of probability. Otherwise a proof
of something else would pass whenever the workbench could prove the claim by itself.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import product
from math import isclose

from ...kernel.axioms.logic import calculation
from ...kernel.axioms.real import exp_positive
from ...kernel.build import conj, eq, gt, le, rational
from ...kernel.evaluate import decide
from ...kernel.smt import Theory, conclude
from ...kernel.sorts import BINDERS, REAL
from ...kernel.terms import Op, Term, op, subterms
from ...kernel.theorem import Theorem
from ...kernel.worlds import World
from ...runtime.budget import check_time
from ..arithmetic.prover import normal_form, prove
from ..arithmetic.ranges import is_curved
from ..arithmetic.relevance import leaves_of, literals, parts, relevant
from ..arithmetic.sample_points import estimate, sample_points
from ..facts import Facts, all_proved, as_stated, first, introduce, successes, with_facts
from ..probability.comparing import Comparer
from ..probability.events import probabilities
from ..probability.setting_lemmas import size_facts
from ..quantifiers.closing import close
from ..quantifiers.instances import after_one_round
from ..shapes import is_comparison, is_op, uses
from ..sums.termwise import aggregates, compared
from .written_out import has_definitions, through_definitions

_POLYNOMIAL = ("add", "sub", "mul", "div", "neg", "ite")
_THEORIES: tuple[Theory, ...] = ("linear", "real", "mixed")
_MOST_IDENTITIES = 24
_AGREEING = 0.8  # at the other points the numbers may be so far apart that rounding spoils them


def plainly(goal: Term, facts: Facts, with_identities: bool = True) -> Theorem | None:
    if (theorem := introduce(goal, facts, as_stated)) is not None:
        return theorem
    if has_definitions(goal, facts) and (theorem := close(goal, facts, size_facts, "linear")) is not None:
        return theorem
    settle = partial(_settle, with_identities)
    return through_definitions(goal, facts, lambda plain, known: introduce(plain, known, settle))


def _settle(with_identities: bool, goal: Term, facts: Facts) -> Theorem | None:
    if (theorem := close(goal, facts, size_facts, "linear")) is not None:
        return theorem
    known = after_one_round(goal, facts, size_facts)
    known = with_facts(known, _respelled_binders(goal, known, facts))
    for own, other in _similar_terms(goal, known):
        check_time()
        proofs = all_proved(conclude(equation, known, "real") for equation in map(eq, own.args, other.args))
        if proofs is not None and (same := conclude(eq(own, other), proofs)) is not None:
            known += (same,)
    theorem = first(conclude(goal, known, theory) for theory in _THEORIES[1:])
    if theorem is None and with_identities and (identities := _identities(goal, known)):
        return first(conclude(goal, (*known, *identities), theory) for theory in _THEORIES)
    return theorem


def _identities(goal: Term, facts: Facts) -> list[Theorem]:
    """Equations between parts with exp, log, powers or roots, and which of them are plainly positive."""
    stated = [literal for fact in facts for literal in literals(fact.formula) if is_comparison(literal)]
    terms = list(dict.fromkeys(part for formula in (goal, *reversed(stated)) for part in parts(formula)))
    curved = [term for term in terms if term.type == REAL and any(map(_is_curved, parts(term)))]
    plain = tuple(fact for fact in facts if not any(map(_is_curved, parts(fact.formula))))
    context = relevant(conj(goal, *stated), [literal for fact in plain for literal in literals(fact.formula)])
    points = sample_points(context, leaves_of((*context, *curved)))

    def seem_equal(a: Term, b: Term) -> bool:
        pairs = [(estimate(a, point), estimate(b, point)) for point in points]
        agreeing = sum(
            x is None or y is None or x == y or isclose(x, y, rel_tol=1e-6, abs_tol=1e-9) for x, y in pairs
        )
        return agreeing >= _AGREEING * len(pairs)

    found = [exp_positive(term.args[0]) for term in curved if is_op(term, "exp")]
    constants = (term for term in curved if not term.free and _is_curved(term))
    found += (calculation(gt(term, 0)) for term in constants if decide(gt(term, 0), World()))
    forms = [
        (term, form)
        for term in filter(_is_curved, curved)
        for form in (normal_form(term, plain), _split(term))
    ]
    equations = [eq(term, form) for term, form in forms if form != term]
    own = [term for term in terms if term.type == REAL and term in parts(goal)]
    equations += [eq(a, b) for a, b in product(own, curved) if a != b and points and seem_equal(a, b)]
    return found + list(
        successes(prove(equation, facts, "quick") for equation in equations[:_MOST_IDENTITIES])
    )


def _split(term: Term) -> Term:
    """A root, power or exponential as a product or a quotient of simpler ones."""
    match term:
        case Op("sqrt" | "pow" as name, (Op("mul" | "div" as joint, factors), *power)):
            return op(joint, *(_split(op(name, factor, *power)) for factor in factors))
        case Op("exp" | "pow" as name, (*base, Op("add" | "sub" as joint, exponents))):
            return op(
                "mul" if joint == "add" else "div", *(_split(op(name, *base, part)) for part in exponents)
            )
        case Op("exp" | "pow" as name, (*base, Op("neg", (exponent,)))):
            return 1 / _split(op(name, *base, exponent))
    return term


def _is_curved(term: Term) -> bool:
    return is_curved(term) or is_op(term, "e")


def _respelled_binders(goal: Term, known: Facts, facts: Facts) -> Iterator[Theorem]:
    stated = [fact.formula for fact in known]
    context = tuple(fact for fact in facts if not uses(("prob", "sum", "mean"), fact.formula))
    comparer = Comparer(context, plainly, may_include=False)
    for own, other in product(probabilities(goal), probabilities(*stated)):
        if own != other and own.args[0] == other.args[0]:
            yield from successes(
                comparer.at_most(*a.args, b.args[1]) for a, b in ((own, other), (other, own))
            )
    for own, other in product(aggregates(goal), aggregates(*stated)):
        if own != other and own.args[0] == other.args[0]:
            for comparison in (le(own, other), le(other, own)):
                yield from next(compared(comparison, context, plainly), ())


def _similar_terms(goal: Term, facts: Facts) -> list[tuple[Op, Op]]:
    """Pairs such as exp(-a*b) and exp(-b*a), inner ones first."""

    def functions(*formulas: Term) -> list[Op]:
        return [
            part
            for part in subterms(*formulas, under_binders=False)
            if isinstance(part, Op)
            and part.name not in (*_POLYNOMIAL, *BINDERS)
            and all(term.type == REAL for term in (part, *part.args))
            and rational(part) is None
        ]

    pairs = product(functions(goal), functions(*(fact.formula for fact in facts)))
    alike = [(own, other) for own, other in pairs if own.name == other.name and own != other]
    return sorted(alike, key=lambda pair: pair[0].size)
