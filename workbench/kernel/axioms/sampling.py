"""Independent draws from one distribution.

Each axiom takes an event or a quantity of a single draw, and binds the sample itself.
So what it is given cannot depend on the sample: this is why none of them applies to a trained hypothesis.
"""

from ..axiom import Axiom
from ..build import conj, eq, for_all_in, ge, implies, integer_range, is_natural, le
from ..sorts import REAL, function_type
from ..terms import Var, lam
from .notation import A, D, X, bounded, carrier, exp, f, i, iid, m, mean, prob, t, total, z
from .probability import surely

S = Var("z", function_type(REAL, X))  # the sample; as any outcome, it is shown as z
_sampling, _places = iid(D, m), integer_range(1, m)
_sum = total(_places, lam(i, f(S(i))))

_can_occur = eq(carrier(_sampling, S), for_all_in(_places, lambda i: carrier(D, S(i))))
sample_carrier = Axiom("sample_carrier", [D, m, S], implies(is_natural(m), _can_occur))

_all_draws = prob(_sampling, lam(S, for_all_in(_places, lambda i: A(S(i)))))
independence = Axiom("independence", [D, m, A], implies(is_natural(m), eq(_all_draws, prob(D, A) ** m)))

_average = lam(S, _sum / m)
_unbiased = conj(bounded(_sampling, _average), eq(mean(_sampling, _average), mean(D, f)))
sample_mean = Axiom(
    "sample_mean", [D, m, f], implies(conj(is_natural(m), ge(m, 1), bounded(D, f)), _unbiased)
)

# A product of independent factors exp(f(draw)) has the product of their expectations.
_factors = eq(mean(_sampling, lam(S, exp(_sum))), mean(D, lam(z, exp(f(z)))) ** m)
independent_product = Axiom(
    "independent_product", [D, m, f], implies(conj(is_natural(m), bounded(D, f)), _factors)
)

_conditions = conj(is_natural(m), ge(m, 1), ge(t, 0), surely(D, lambda z: conj(le(0, f(z)), le(f(z), 1))))
_above, _below = (
    implies(_conditions, le(prob(_sampling, lam(S, ge(excess, t))), exp(-2 * m * t**2)))
    for excess in (_sum / m - mean(D, f), mean(D, f) - _sum / m)
)
hoeffding = Axiom("hoeffding", [D, m, f, t, True], _above, otherwise=([D, m, f, t, False], _below))
