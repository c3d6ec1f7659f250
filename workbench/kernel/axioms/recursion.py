"""Sequences that are defined by recursion, and finite products."""

from ..axiom import Axiom
from ..build import conj, eq, ge, gt, implies, integer_range, is_integer, le
from ..sorts import REAL, function_type
from ..terms import Var
from .notation import X, a, b, symbols, t, u

rec, product = symbols("rec", "prod")

F = Var("F", function_type(REAL, X, X))
_from_the_start = conj(is_integer(a), is_integer(t), ge(t, a))
_next = implies(_from_the_start, eq(rec(a, u, F, t + 1), F(t, rec(a, u, F, t))))
recursion = Axiom("recursion", [a, u, F, t], conj(eq(rec(a, u, F, a), u), _next))

h = Var("h", function_type(REAL, REAL))
_all, _earlier = product(integer_range(a, b), h), product(integer_range(a, b - 1), h)
_last = implies(conj(is_integer(b), le(a, b)), eq(_all, _earlier * h(b)))
last_factor = Axiom("last_factor", [a, b, h], conj(implies(gt(a, b), eq(_all, 1)), _last))
