"""The uniform distribution on a finite set, seen through a function."""

from ..axiom import Axiom
from ..build import anything, conj, eq, implies, indicator, inhabited, integer_range, is_natural, some_in
from ..sorts import BOOL, REAL, Type, function_type, set_type
from ..terms import Var, lam, op
from .notation import A, Y, card, carrier, finite, g, i, iid, m, prob, total, x

_uniform, _drawable = op("uniform", A, g), conj(finite(A), inhabited(A))

B = Var("B", set_type(Y))
_share = total(A, lam(x, indicator(B(g(x))))) / card(A)
uniform_probability = Axiom(
    "uniform_probability", [A, g, B], implies(_drawable, eq(prob(_uniform, B), _share))
)

v = Var("v", Y)
_images = eq(carrier(_uniform, v), some_in(A, lambda x: eq(v, g(x))))
uniform_carrier = Axiom("uniform_carrier", [A, g, v], implies(_drawable, _images))

# Independent draws, each passed through h, are independent draws of its value.
W = Type("W")
h, z = Var("h", function_type(Y, W)), Var("z", function_type(REAL, Y))
F = Var("F", function_type(function_type(REAL, W), BOOL))
_passed = lam(i, op("ite", integer_range(1, m)(i), h(z(i)), anything(W)))
_same = eq(prob(iid(op("uniform", A, lam(x, h(g(x)))), m), F), prob(iid(_uniform, m), lam(z, F(_passed))))
mapped_draws = Axiom("mapped_draws", [A, g, h, m, F], implies(conj(_drawable, is_natural(m)), _same))
