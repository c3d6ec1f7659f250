"""A distribution function takes every value, or jumps over it."""

from ..axiom import Axiom
from ..build import conj, exists, gt, implies, le, lt
from ..terms import lam, op
from .notation import A, D, c, f, prob, t, z

# An event of more than a given mass c has at most that mass below some t, and at least that up to t.
_conditions = conj(op("measurable", A), op("measurable", f), gt(c, 0), gt(prob(D, A), c))
_below, _up_to = (prob(D, lam(z, conj(A(z), compare(f(z), t)))) for compare in (lt, le))
quantile = Axiom(
    "quantile", [D, A, f, c], implies(_conditions, exists(t, conj(le(_below, c), le(c, _up_to))))
)
