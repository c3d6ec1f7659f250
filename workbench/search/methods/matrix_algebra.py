"""A step about matrices: the kernel multiplies them out, and arithmetic does the rest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from ...kernel.axioms.inverses import has_inverse, inverse_meaning
from ...kernel.axioms.sums import range_size
from ...kernel.build import as_range, ge
from ...kernel.oracles.matrices import as_equation, matrix_algebra
from ...kernel.smt import conclude
from ...kernel.sorts import MATRIX, REAL, KernelError
from ...kernel.terms import Op, Term, Var, op, subterms
from ...kernel.theorem import Theorem, detach, discharge, instantiate
from ...language.model import matrices
from ...language.model.matrices import has_matrices, matrix_use
from ...runtime.budget import check_time
from ..arithmetic.prover import prove
from ..caching import lemma
from ..facts import Facts, across, apply, as_stated, assuming, introduce, split, successes, sure, with_facts
from ..shapes import is_op, uses
from ..sums.simplifying import rewritten, squares
from ..sums.termwise import compared
from .method import Search
from .written_out import through_definitions

_N, _A, _B = Var("n"), Var("A", MATRIX), Var("B", MATRIX)
# How many equations the kernel works through, and whether it may divide by a coefficient.
_ATTEMPTS = ((60, False), (60, True), (400, False), (400, True))


def by_matrices(goal: Term, facts: Facts, search: Search) -> Theorem | None:
    if not has_matrices(goal) and not (uses(["sum"], goal) or _is_told(goal, facts)):
        return None
    if not any(map(has_matrices, (goal, *(fact.formula for fact in facts)))):
        return None
    return introduce(goal, search.with_lemmas(goal, facts, spell=False), _part)


def _is_told(goal: Term, facts: Facts) -> bool:
    """Whether it speaks of vectors or numbers of which a fact about matrices speaks too."""
    return any(has_matrices(fact.formula) and goal.free & fact.formula.free for fact in facts)


def _part(goal: Term, facts: Facts) -> Theorem | None:
    if is_op(goal, "invertible"):
        return _invertible(goal, facts)
    known = _with_inverses(facts, goal)
    theorem = through_definitions(goal, known, _in_normal_form)
    if theorem is None and (formulas := list(_inverses_as_sums(goal, facts))):
        return through_definitions(goal, with_facts(known, formulas), _in_normal_form)
    return theorem


def _inverses_as_sums(goal: Term, facts: Facts) -> Iterator[Theorem]:
    """That an inverse is a sum which stands beside it, as in the formula of Sherman and Morrison."""
    parts = [part for part in subterms(goal) if not part.loose and part.type == MATRIX]
    sums = [part for part in parts if matrix_use(part)[0] in ("matrix_plus", "matrix_minus")]
    for inverse in (part for part in parts if is_op(part, "inverse") and part.args[1] in sums):
        size, matrix = inverse.args
        for other in (one for one in sums if uses(["inverse"], one) and inverse not in subterms(one)):
            law = instantiate(_only_inverse(), {_N: size, _A: matrix, _B: other})
            known = _with_inverses(tuple(f for f in facts if f.formula.children != inverse.args), other)
            undoes = through_definitions(law.formula.children[0].children[1], known, _in_normal_form)
            if (
                undoes is not None
                and (stated := as_stated(op("invertible", size, matrix), facts)) is not None
            ):
                yield detach(law, stated, undoes)


@lemma
def _only_inverse() -> Theorem:
    undoes = matrices.SAME(_N, _N, matrices.PRODUCT(_N, _A, _B), matrices.IDENTITY(_N))
    given = op("invertible", _N, _A), undoes
    goal, facts = matrices.SAME(_N, _N, op("inverse", _N, _A), _B), _with_inverses(assuming((), *given))
    return discharge(sure(through_definitions(goal, facts, _in_normal_form)), *given)


def _with_inverses(facts: Facts, *terms: Term) -> Facts:
    """And what the inverses in these terms mean, the innermost first."""
    stated = (detach(inverse_meaning(*f.formula.args), f) for f in facts if is_op(f.formula, "invertible"))
    facts = with_facts(facts, list(stated))
    inverses = [part for part in subterms(*terms) if is_op(part, "inverse") and not part.loose]
    for inverse in sorted(inverses, key=lambda part: part.size):
        if as_stated(op("invertible", *inverse.args), facts) is None:
            for found in successes([_invertible(inverse, facts)]):
                facts = with_facts(facts, (found, detach(inverse_meaning(*inverse.args), found)))
    return facts


def _invertible(subject: Op, facts: Facts) -> Theorem | None:
    size, matrix = subject.args
    stated = [fact.formula.args for fact in facts if is_op(fact.formula, "invertible")]
    others = (op("inverse", *args) for args in stated if args[0] == size)
    known = _with_inverses(facts, matrix)
    for guess in dict.fromkeys((_inverse_by_form(size, matrix, facts), *others)):
        law = has_inverse(size, matrix, guess)
        if (theorem := apply(law, known, partial(through_definitions, prove=_in_normal_form))) is not None:
            return theorem
    return None


def _inverse_by_form(size: Term, matrix: Term, facts: Facts) -> Term:
    """A guess. One that is not said to be invertible may be orthogonal."""
    if as_stated(op("invertible", size, matrix), facts) is not None:
        return op("inverse", size, matrix)
    inverse = partial(_inverse_by_form, size, facts=facts)
    match matrix_use(matrix):
        case "inverse", (_, inner):
            return inner
        case "transposed", (inner,):
            return matrices.TRANSPOSED(inverse(inner))
        case "matrix_product", (_, left, right):
            return matrices.PRODUCT(size, inverse(right), inverse(left))
        case "matrix_opposite", (inner,):
            return matrices.ARITHMETIC["neg"](inverse(inner))
        case "matrix_times", (factor, inner):
            return matrices.ARITHMETIC["div"](inverse(inner), factor)
        case "matrix_over", (inner, divisor):
            return matrices.ARITHMETIC["mul"](divisor, inverse(inner))
    return matrices.TRANSPOSED(matrix)


def _in_normal_form(goal: Term, facts: Facts) -> Theorem | None:
    equations = tuple(fact.formula for fact in facts if as_equation(fact.formula) is not None)
    plain = tuple(fact for fact in facts if not is_op(fact.formula, "forall", "invertible"))
    sums = _whole_sums(goal, *(fact.formula for fact in plain))
    subjects, tried = (*sums, *[goal] * (as_equation(goal) is not None)), set[Term]()
    for effort, may_divide in _ATTEMPTS if subjects else ():
        check_time()
        with suppress(KernelError):
            law = matrix_algebra(subjects, equations, effort, may_divide)
            if law.formula not in tried and (theorem := _with_law(goal, law, facts, plain)) is not None:
                return theorem
            tried.add(law.formula)
    return None


def _whole_sums(*formulas: Term) -> list[Term]:
    return [part for part in subterms(*formulas) if is_op(part, "sum") and not part.loose]


def _with_law(goal: Term, law: Theorem, facts: Facts, plain: Facts) -> Theorem | None:
    found = apply(law, facts, partial(_guard, plain))
    if found is None:
        return None
    results = list(split(found))
    values = [one for one in results if is_op(one.formula, "eq") and one.formula.args[0].type == REAL]
    sums = [one.formula.children[0] for one in values]
    known = with_facts(plain, (sign for total in sums for sign in _signs(total)))
    known = with_facts((), (across(rewritten(fact.formula, values), fact, forwards=True) for fact in known))

    def by_arithmetic(formula: Term, _: Facts) -> Theorem | None:
        step = rewritten(formula, values)
        theorem = _calculated(step.formula.children[1], known)
        return None if theorem is None else across(step, theorem, forwards=False)

    return by_arithmetic(goal, ()) if len(results) == len(values) else apply(results[-1], (), by_arithmetic)


def _signs(total: Term) -> Iterator[Theorem]:
    """That a sum of squares, or of such sums, is not negative."""
    yield from squares(total, ())
    if is_op(inner := total.children[1].children[0], "sum") and is_op(inner.args[1].children[0], "pow"):
        ends = as_range(total.children[0])
        finite = with_facts((), [range_size(*ends)] if ends else [])
        for terms in compared(ge(total, 0), finite, lambda part, _: _calculated(part, _signs_in(part))):
            yield from successes([conclude(ge(total, 0), terms)])


def _signs_in(formula: Term) -> Facts:
    return with_facts((), (sign for total in uses(["sum"], formula) for sign in squares(total, ())))


def _guard(plain: Facts, guard: Term, facts: Facts) -> Theorem | None:
    stated = as_stated(guard, facts)
    return _calculated(guard, plain) if stated is None else stated


def _calculated(goal: Term, facts: Facts) -> Theorem | None:
    counts = (part for part in subterms(goal, *(fact.formula for fact in facts)) if isinstance(part, Op))
    sizes = [range_size(*ends) for c in counts if c.name == "card" and (ends := as_range(c.args[0]))]
    known = with_facts(facts, sizes)
    theorem = conclude(goal, known)
    return prove(goal, known, "quick") if theorem is None else theorem
