"""What the words about classes mean, for any class. The oracles decide the same words for a given one."""

from ..axiom import Axiom
from ..build import conj, disj, eq, exists, for_all_in, forall, image, implies, intersection, is_natural, le
from ..sorts import set_type
from ..terms import Var, lam
from .notation import X, card, finite, n, symbols

shatters, labelings, vc, vc_finite, growth = symbols("shatters", "labelings", "vc", "vc_finite", "growth")
H, d = Var("H", set_type(set_type(X))), Var("d")
T, L, h, g = (Var(name, set_type(X)) for name in "TLhx")

_agrees = exists(g, conj(H(g), for_all_in(T, lambda x: eq(g(x), L(x)), g)))
shatters_meaning = Axiom("shatters_meaning", [H, T], eq(shatters(H, T), conj(finite(T), forall(L, _agrees))))

_traces = image(H, lam(h, intersection(T, h)))
labelings_meaning = Axiom("labelings_meaning", [H, T], implies(finite(T), eq(labelings(H, T), card(_traces))))

# The VC dimension is the size of a largest shattered set, or 0 if there is none.
_bounds = lam(d, forall(T, implies(shatters(H, T), le(card(T), d))))
_is_met = disj(eq(vc(H), 0), exists(T, conj(shatters(H, T), eq(card(T), vc(H)))))
_largest = implies(vc_finite(H), conj(is_natural(vc(H)), _bounds(vc(H)), _is_met))
vc_meaning = Axiom("vc_meaning", [H], conj(_largest, implies(exists(d, _bounds(d)), vc_finite(H))))

_fits = conj(finite(T), le(card(T), n))
_at_most = forall(T, implies(_fits, le(labelings(H, T), growth(H, n))))
_attained = exists(T, conj(_fits, eq(labelings(H, T), growth(H, n))))
growth_meaning = Axiom("growth_meaning", [H, n], implies(is_natural(n), conj(_at_most, _attained)))
