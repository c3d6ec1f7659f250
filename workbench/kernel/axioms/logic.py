"""Quantifiers, equality, definitions and calculation."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import conj, eq, forall, implies, is_natural, negate, open_function, unfolded
from ..evaluate import decide
from ..sorts import REAL, KernelError, set_type
from ..terms import Op, Term, Var, lam, op, replace, subterms
from ..theorem import rule
from ..worlds import World
from .notation import Y, g, n, u, x

h, v, P = Var("h", g.type), Var("v", Y), Var("P", set_type(REAL))

extensionality = Axiom("extensionality", [g, h], eq(eq(g, h), forall(x, eq(g(x), h(x)))))

_pair = op("pair", u, v)
pairing = Axiom("pairing", [u, v], conj(eq(op("fst", _pair), u), eq(op("snd", _pair), v)))

_step = forall(n, implies(conj(is_natural(n), P(n)), P(n + 1)))
induction = Axiom("induction", [P], implies(conj(P(0), _step), forall(n, implies(is_natural(n), P(n)))))


def _predicate(quantified: Term) -> tuple[bool, Term]:
    if not isinstance(quantified, Op) or quantified.name not in ("forall", "exists"):
        raise KernelError("expected a formula that starts with a quantifier")
    return quantified.name == "forall", quantified.args[0]


def witness_of(quantified: Term) -> Term:
    """An example for `exists` or a counterexample to `forall`, if there is one."""
    universal, predicate = _predicate(quantified)
    x, body = open_function(predicate)
    return op("choose", lam(x, negate(body)) if universal else predicate)


@rule
def instance(quantified: Term, value: Term) -> Term:
    """What holds for all holds for any value; what holds for a value holds for some."""
    universal, predicate = _predicate(quantified)
    return implies(quantified, predicate(value)) if universal else implies(predicate(value), quantified)


@rule
def witness(quantified: Term) -> Term:
    """A quantified formula is as true as its instance at its witness."""
    return eq(quantified, _predicate(quantified)[1](witness_of(quantified)))


@rule
def rewrite(term: Term, olds: tuple[Term, ...], news: tuple[Term, ...]) -> Term:
    """Equals may be put for equals, under binders too."""
    pairs = list(zip(olds, news, strict=True))
    return implies(conj(*(eq(old, new) for old, new in pairs)), eq(term, replace(term, dict(pairs))))


@rule
def definition(term: Term) -> Term:
    """A defined name, with or without arguments, equals its body."""
    meaning = unfolded(term)
    if meaning is None:
        raise KernelError("the term does not start with a defined name")
    return eq(term, meaning)


@rule
def calculation(formula: Term) -> Term:
    """A formula that exact or ball arithmetic finds true without the value of any variable."""
    truth = decide(formula, World())
    if truth is None and any(isinstance(part, Op) and part.name == "coin" for part in subterms(formula)):
        truth = decide(formula, World(ordered=True))  # the event may look at the order of the draws
    if truth is not True:
        raise KernelError("calculation does not show this formula")
    return formula
