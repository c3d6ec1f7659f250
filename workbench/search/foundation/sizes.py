"""How large a term can be, from how large its parts are."""

from __future__ import annotations

from collections.abc import Callable

from ...kernel.axioms.expectation import F, J, bounded_meaning
from ...kernel.axioms.extremes import attained, has_lower_bound, is_lower_bound, minimum
from ...kernel.axioms.logic import witness_of
from ...kernel.axioms.notation import (
    A,
    D,
    Y,
    absolute,
    bounded,
    c,
    carrier,
    exp,
    f,
    finite,
    n,
    total,
    u,
    x,
    z,
)
from ...kernel.axioms.real import exp_positive, power_increasing, power_of_negative, square_root
from ...kernel.axioms.sums import single_term, termwise
from ...kernel.build import conj, for_all_in, ge, inhabited, is_natural, le, ne
from ...kernel.sorts import BOOL
from ...kernel.terms import Num, Op, Term, Var, lam, op
from ...kernel.theorem import Theorem
from ..caching import lemma
from ..facts import at_terms
from .deriving import Proof, law
from .exponentials import exp_increasing
from .means import small_mean
from .sequences import PLACES, above_lower_bound, by_factors, g, inf, r, s, up_to

_PARTS, _SIZES = (Var("a"), Var("b")), (Var("c"), Var("d"))
_TEST = Var("p", BOOL)
# For each operation: how many of its arguments may vary, and its size from theirs and the fixed one.
_RULES: dict[str, tuple[int, Callable[[Term, Term], Term]]] = {
    "neg": (1, lambda c, _: c),
    "abs": (1, lambda c, _: c),
    **dict.fromkeys(("add", "sub", "min", "max", "ite"), (2, lambda c, d: c + d)),
    "mul": (2, lambda c, d: c * d),
    "exp": (1, lambda c, _: exp(c)),
    "sqrt": (1, lambda c, _: 1 + c),
    "div": (1, lambda c, fixed: c / absolute(fixed)),
    "pow": (1, lambda c, fixed: c**fixed),
}


@law(_PARTS[0])
def own_size() -> Theorem:
    return Proof().result(le(absolute(_PARTS[0]), absolute(_PARTS[0])))


def varying_arguments(term: Op) -> tuple[Term, ...] | None:
    """Those whose sizes bound that of the term. None if the operation has no rule."""
    numbers = term.args[term.name == "ite" :]
    return numbers[: _RULES[term.name][0]] if term.name in _RULES else None


def size_of_operation(term: Op, sizes: list[Term]) -> Theorem:
    values: dict[Var, Term] = dict(zip(_PARTS, term.args[term.name == "ite" :], strict=False))
    values |= dict(zip(_SIZES, sizes, strict=False))
    return at_terms(_operation(term.name), values | ({_TEST: term.args[0]} if term.name == "ite" else {}))


@lemma
def _operation(name: str) -> Theorem:
    (count, size), (u, v) = _RULES[name], _PARTS
    has_two = count == 2 or name in ("div", "pow")
    term = op(name, *[_TEST] * (name == "ite"), *_PARTS[: 1 + has_two])
    guards = {"div": [ne(v, 0)], "pow": [is_natural(v)], "sqrt": [ge(u, 0)]}.get(name, [])
    p = Proof(
        *(le(absolute(part), bound) for part, bound in zip(_PARTS[:count], _SIZES, strict=False)), *guards
    )
    if name == "exp":
        p.know(exp_positive(u), p.use(exp_increasing(u, _SIZES[0])))
    if name == "sqrt":
        p.use(square_root(u))
    if name == "pow":
        p.know(power_increasing(u, _SIZES[0], v), power_increasing(-u, _SIZES[0], v), power_of_negative(u, v))
    return p.result(le(absolute(term), size(_SIZES[0], _SIZES[1] if count == 2 else v)))


@law(A, f, g)
def small_sum() -> Theorem:
    p = Proof(finite(A), for_all_in(A, lambda x: le(absolute(f(x)), g(x))))
    for sign in (1, -1):
        p.use(termwise(A, Num(0), (Num(sign), Num(1)), (lam(x, f(x)), lam(x, g(x))), False))
    return p.result(le(absolute(total(A, f)), total(A, g)))


@law(A, f, c)
def small_entries() -> Theorem:
    squares = lam(x, f(x) ** 2)
    p = Proof(finite(A), le(op("sqrt", total(A, squares)), c))
    with p.fixing(u, A(u)) as member:
        member.use(single_term(A, squares, u))
        member.show(le(absolute(f(u)), c), square_root(total(A, squares)))
    return p.result()


@law(n, r, s)
def small_product() -> Theorem:
    each = for_all_in(PLACES, lambda i: le(absolute(r(i)), s(i)))
    return by_factors(each, le(absolute(up_to(n, r)), up_to(n, s)), r, s)


@law(A, f, c)
def small_infimum() -> Theorem:
    p = Proof(inhabited(A), for_all_in(A, lambda x: le(absolute(f(x)), c)))
    member = p.obtain(inhabited(A))
    p.at(p.assumptions[1], member)
    p.use(above_lower_bound(A, f, -c))
    p.at(is_lower_bound(inf(A, f), A, f), member)
    return p.result(conj(le(absolute(inf(A, f)), c), has_lower_bound(A, f)))


@law(A, f)
def least_is_attained() -> Theorem:
    """On a finite set, with the member at which it is."""
    p = Proof(finite(A), inhabited(A))
    p.use(attained(A, f))
    somewhere, lowest = p.use(minimum(A, f)).formula.children
    p.obtain(somewhere)
    return p.result(conj(somewhere.children[0](witness_of(somewhere)), lowest))


@law(A, f, g)
def small_least() -> Theorem:
    p, least = (
        Proof(finite(A), inhabited(A), for_all_in(A, lambda x: le(absolute(f(x)), g(x)))),
        op("least", A, lam(x, f(x))),
    )
    member = p.use(least_is_attained(A, f)).formula.children[0].children[0].children[1]
    p.at(p.assumptions[2], member)
    p.use(single_term(A, g, member))
    return p.result(le(absolute(least), total(A, g)))


@law(D, J, F)
def bounded_sum() -> Theorem:
    member = Var("x", Y)
    p = Proof(finite(J), for_all_in(J, lambda x: bounded(D, F(x))))
    meaning = bounded_meaning(D, F(member))
    some = meaning.formula.children[0].children[1]
    sizes = lam(member, witness_of(some))
    with p.fixing(z, carrier(D, z)) as outcome:
        with outcome.fixing(member, J(member)) as term:
            term.know(meaning)
            term.at(some.children[0](term.obtain(some)), z)
        outcome.use(small_sum(J, lam(member, F(member, z)), sizes))
    whole = lam(z, total(J, lam(member, F(member, z))))
    return p.result(bounded(D, whole), small_mean(D, whole, total(J, sizes)))
