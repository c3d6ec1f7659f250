"""What `given` means: the learning setting as variables, definitions and assumptions."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache, lru_cache

from ...kernel.build import (
    conj,
    conjuncts,
    eq,
    exists,
    forall,
    ge,
    implies,
    indicator,
    integer_range,
    is_countable,
    is_natural,
    le,
    ne,
    spine,
)
from ...kernel.sorts import (
    BOOL,
    REAL,
    Type,
    distribution_type,
    function_type,
    match_type,
    pair_type,
    set_type,
)
from ...kernel.terms import Def, Op, Term, Var, lam, op, replace, retype, subterms

POINT = Type("X")
HYPOTHESIS = set_type(POINT)
EXAMPLE = pair_type(POINT, BOOL)
SAMPLE = function_type(REAL, EXAMPLE)

# A variable is its name and its type, so a user's number called D or S is not one of these.
D = Var("D", distribution_type(EXAMPLE))
M = Var("m")
H = Var("H", set_type(HYPOTHESIS))
S = Var("S", SAMPLE)
# The rule behind `erm` has a name that no claim can declare, so a user's learner is never taken for it.
LEARNER = Var("erm", function_type(REAL, SAMPLE, HYPOTHESIS))
TARGET = Var("f", HYPOTHESIS)
BEST = Var("best", HYPOTHESIS)
# Under another loss than 0/1, a claim cannot look into hypotheses and examples, so they may code anything.
LOSS = Var("loss", function_type(HYPOTHESIS, EXAMPLE, REAL))
SETTING_VARIABLES = (D, M, H, LEARNER, TARGET, BEST, LOSS)
# What a formula may leave unwritten, in the order in which a definition takes them.
HIDDEN = {"D": D, "H": H, "m": M, "S": S, "f": TARGET}

SAMPLING = op("iid", D, M)
ERM = LEARNER(M, S)

_h, _z, _i = Var("h", HYPOTHESIS), Var("z", EXAMPLE), Var("i")


def errs(hypothesis: Term, example: Term) -> Term:
    return ne(hypothesis(op("fst", example)), op("snd", example))


_mistakes = op("sum", integer_range(1, M), lam(_i, indicator(errs(_h, S(_i)))))
RISK = Def("R", lam(D, lam(_h, op("prob", D, lam(_z, errs(_h, _z))))))
TRAINING_ERROR = Def("Rhat", lam(M, lam(S, lam(_h, _mistakes / M))))
ZERO_ONE = Def("loss", lam(_h, lam(_z, indicator(errs(_h, _z)))))
_losses = op("sum", integer_range(1, M), lam(_i, LOSS(_h, S(_i))))
LOSS_RISK = Def("R", lam(LOSS, lam(D, lam(_h, op("mean", D, lam(_z, LOSS(_h, _z)))))))
LOSS_TRAINING_ERROR = Def("Rhat", lam(LOSS, lam(M, lam(S, lam(_h, _losses / M)))))
COUNTABLE = Def("countable", lam(H, is_countable(H)))


def risk(hypothesis: Term) -> Term:
    return RISK(D, hypothesis)


def training_error(hypothesis: Term) -> Term:
    """It mentions the free variable S, which `probability` and `expectation` bind."""
    return TRAINING_ERROR(M, S, hypothesis)


def probability(event: Term) -> Term:
    return op("prob", SAMPLING, lam(S, event))


def expectation(quantity: Term) -> Term:
    return op("mean", SAMPLING, lam(S, quantity))


_fits_best = forall(_h, implies(H(_h), le(training_error(ERM), training_error(_h))))
IS_ERM_RULE = forall(S, implies(op("carrier", SAMPLING, S), conj(H(ERM), _fits_best)))
IS_BEST = conj(H(BEST), forall(_h, implies(H(_h), le(risk(BEST), risk(_h)))))
ANY_LOSS = {RISK: LOSS_RISK(LOSS), TRAINING_ERROR: LOSS_TRAINING_ERROR(LOSS)}
IS_LOSS_ERM_RULE, IS_LOSS_BEST = replace(IS_ERM_RULE, ANY_LOSS), replace(IS_BEST, ANY_LOSS)
TARGET_LABELS = forall(_z, implies(op("carrier", D, _z), eq(TARGET(op("fst", _z)), op("snd", _z))))


def on(point: Type, term: Term) -> Term:
    """A term of the setting, for points of this type."""
    return term if point == POINT else retype(term, {POINT: point})


def point_of(kind: Type) -> Type | None:
    """The type of points, from that of a hypothesis, a class, a sample or a distribution of examples."""
    for pattern in (H.type, SAMPLE, D.type, LEARNER.type, LOSS.type, HYPOTHESIS):
        found: dict[Type, Type] = {}
        if match_type(pattern, kind, found):
            return found[POINT]
    return None


def has_probability(formula: Term) -> bool:
    return any(isinstance(part, Op) and part.name == "prob" for part in subterms(formula))


def is_use_of(definition: Def, term: Term) -> bool:
    """Whether the term is R or Rhat with all its arguments, for points of any type."""
    head, arguments = spine(term)
    if not isinstance(head, Def) or head.name != definition.name or term.type != REAL or not arguments:
        return False
    kind = arguments[-1].type
    return kind.name == "Fun" and head == on(kind.args[0], definition)


@dataclass(frozen=True)
class Setting:
    finite: bool = False
    realizable: bool = False
    point: Type = POINT
    has_class: bool = True  # False for `given X`, which has a distribution and a sample but no H
    countable: bool = False
    loss: Term | None = None  # the set of its values, if it is not the 0/1 loss

    @property
    def assumptions(self) -> tuple[Term, ...]:
        """With any loss, only a finite class need have a member of least training error."""
        erm, best = (IS_ERM_RULE, IS_BEST) if self.loss is None else (IS_LOSS_ERM_RULE, IS_LOSS_BEST)
        parts = (
            is_natural(M),
            ge(M, 1),
            *(() if self.loss is None else (forall(_h, forall(_z, self.loss(LOSS(_h, _z)))),)),
            *((exists(_h, H(_h)),) if self.has_class else ()),
            *((erm,) if self.has_class and (self.loss is None or self.finite) else ()),
            *((op("finite", H), best) if self.finite else ()),
            *((COUNTABLE(H),) if self.countable else ()),
            *((H(TARGET), TARGET_LABELS) if self.realizable else ()),
        )
        return tuple(on(self.point, part) for part in parts)


@cache
def _given(point: Type) -> frozenset[Term]:
    wholes = (*Setting(True, True, point).assumptions, on(point, IS_LOSS_ERM_RULE), on(point, IS_LOSS_BEST))
    return frozenset(part for whole in wholes for part in conjuncts(whole))


@lru_cache(maxsize=4096)
def is_given(formula: Term) -> bool:
    """Whether the formula is one of the setting's own assumptions."""
    points = filter(None, (point_of(variable.type) for variable in formula.free))
    return any(formula in _given(point) for point in (POINT, *points))
