"""The circular and the hyperbolic functions. The search finds each axiom by its pattern."""

from __future__ import annotations

from ..axiom import Axiom
from ..build import conj, eq, gt, implies, is_integer, lt
from ..terms import op
from .notation import a, b, symbols

exp, sin, cos, sinh, cosh, tanh = symbols("exp", "sin", "cos", "sinh", "cosh", "tanh")
pi = op("pi")

_on_circle = eq(sin(a) ** 2 + cos(a) ** 2, 1)
pythagoras = Axiom("pythagoras", [sin(a)], _on_circle, otherwise=([cos(a)], _on_circle))
sine_odd = Axiom("sine_odd", [sin(-a)], eq(sin(-a), -sin(a)))
cosine_even = Axiom("cosine_even", [cos(-a)], eq(cos(-a), cos(a)))
sine_of_sum = Axiom(
    "sine_of_sum",
    [sin(a + b)],
    eq(sin(a + b), sin(a) * cos(b) + cos(a) * sin(b)),
    otherwise=([sin(a - b)], eq(sin(a - b), sin(a) * cos(b) - cos(a) * sin(b))),
)
cosine_of_sum = Axiom(
    "cosine_of_sum",
    [cos(a + b)],
    eq(cos(a + b), cos(a) * cos(b) - sin(a) * sin(b)),
    otherwise=([cos(a - b)], eq(cos(a - b), cos(a) * cos(b) + sin(a) * sin(b))),
)
sine_of_double = Axiom("sine_of_double", [sin(2 * a)], eq(sin(2 * a), 2 * sin(a) * cos(a)))
cosine_of_double = Axiom("cosine_of_double", [cos(2 * a)], eq(cos(2 * a), cos(a) ** 2 - sin(a) ** 2))
cosine_of_pi = Axiom("cosine_of_pi", [cos(pi)], eq(cos(pi), -1))

_positive = implies(conj(lt(0, a), lt(a, 1)), gt(sin(pi * a), 0))
sine_sign = Axiom("sine_sign", [a], conj(_positive, implies(conj(lt(1, a), lt(a, 2)), lt(sin(pi * a), 0))))
sine_period = Axiom("sine_period", [a, b], implies(is_integer((a - b) / 2), eq(sin(pi * a), sin(pi * b))))

sinh_definition = Axiom("sinh_definition", [sinh(a)], eq(sinh(a), (exp(a) - 1 / exp(a)) / 2))
cosh_definition = Axiom("cosh_definition", [cosh(a)], eq(cosh(a), (exp(a) + 1 / exp(a)) / 2))
tanh_definition = Axiom("tanh_definition", [tanh(a)], eq(tanh(a), sinh(a) / cosh(a)))
