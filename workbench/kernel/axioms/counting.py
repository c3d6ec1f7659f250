"""Counting finite sets."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import (
    conj,
    eq,
    for_all_in,
    image,
    implies,
    integer_range,
    intersection,
    is_natural,
    is_subset,
    le,
    listed_set,
    subsets,
    union,
)
from ..sorts import Type
from ..terms import Num, Term, lam
from ..theorem import rule
from .notation import A, B, binom, card, finite, g, i, k, n, total


def _no_larger(members: Term, size: Term) -> Term:
    return conj(finite(members), le(card(members), size))


subset_size = Axiom("subset_size", [B, A], implies(conj(finite(A), is_subset(B, A)), _no_larger(B, card(A))))

_either, _both = union(A, B), intersection(A, B)
_counted = conj(finite(_either), finite(_both), eq(card(A) + card(B), card(_either) + card(_both)))
union_size = Axiom("union_size", [A, B], implies(conj(finite(A), finite(B)), _counted))

_one_to_one = for_all_in(A, lambda x: for_all_in(A, lambda y: implies(eq(g(x), g(y)), eq(x, y)), x))
_as_large = implies(_one_to_one, eq(card(image(A, g)), card(A)))
image_size = Axiom(
    "image_size", [A, g], implies(finite(A), conj(_no_larger(image(A, g), card(A)), _as_large))
)

_power_set = conj(finite(subsets(A)), eq(card(subsets(A)), Num(2) ** card(A)))
number_of_subsets = Axiom("number_of_subsets", [A], implies(finite(A), _power_set))

# Of at most n things, at most binom(n, i) sets of i can be chosen. This adds that up for i <= k.
_small = lam(B, conj(is_subset(B, A), le(card(B), k)))
_few = _no_larger(_small, total(integer_range(0, k), lam(i, binom(n, i))))
small_subsets = Axiom("small_subsets", [A, n, k], implies(conj(_no_larger(A, n), is_natural(n)), _few))


@rule
def listed_size(kind: Type, members: tuple[Term, ...]) -> Term:
    """A list of n things has at most n different ones."""
    return _no_larger(listed_set(kind, members), Num(len(members)))
